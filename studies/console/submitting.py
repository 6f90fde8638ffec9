"""A console form that is sent twice acts once, and both requests get the first one's answer.

Django masks the CSRF token anew for every page, so two requests with the same token and fields are one form sent twice.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core import signing
from django.core.files import locks
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.crypto import salted_hmac

from studies.console.access import RESEARCHERS_PATHS
from studies.console.uploads import is_too_large

Handler = Callable[[HttpRequest], HttpResponseBase]

TOKEN = "csrfmiddlewaretoken"
MEMORY = timedelta(seconds=30)
DOUBLE_CLICK = timedelta(seconds=3)


def is_console_form(request: HttpRequest) -> bool:
    """Not htmx's requests, which only preview."""
    return (
        request.method == "POST"
        and request.path_info.startswith(RESEARCHERS_PATHS)
        and "HX-Request" not in request.headers
    )


def act_once(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_guarded = is_console_form(request) and request.user.is_authenticated and not is_too_large(request)
        if not (is_guarded and TOKEN in request.POST):
            return get_response(request)
        _folder().mkdir(mode=0o700, exist_ok=True)
        # A file, since the two requests may reach different workers, and its lock dies with its holder.
        with (_folder() / _fingerprint(request)).open("a+b", buffering=0) as record:
            locks.lock(record, locks.LOCK_EX)
            record.seek(0)
            if earlier := _unpacked(record.read()):
                return earlier
            response = get_response(request)
            if isinstance(response, HttpResponse) and response.status_code < 400:
                with suppress(OSError):  # the form has acted, so a full disk must not make its answer “Not saved”
                    record.truncate(0)
                    record.write(_packed(response))
            return response

    return middleware


def forget_answers(now: datetime) -> None:
    for path in _folder().glob("*"):
        with path.open("rb") as record:
            is_over = locks.lock(record, locks.LOCK_EX | locks.LOCK_NB)
        if is_over and path.stat().st_mtime < (now - MEMORY).timestamp():
            path.unlink()


def _folder() -> Path:
    return Path(settings.HOME, "answered")


def _fingerprint(request: HttpRequest) -> str:
    files = [(name, file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    sent = (request.user.pk, request.get_full_path(), list(request.POST.lists()), files)
    return salted_hmac("form", repr(sent), algorithm="sha256").hexdigest()


def _packed(response: HttpResponse) -> bytes:
    cookies = response.cookies.output(header="")  # they carry the message that says what was done
    answer = (response.content.decode("latin-1"), response.status_code, dict(response.headers), cookies)
    return signing.dumps(answer, salt=__name__, compress=True).encode()


def _unpacked(stored: bytes) -> HttpResponse | None:
    try:
        content, status, headers, cookies = signing.loads(stored.decode(), salt=__name__, max_age=MEMORY)
        # A download leaves its page in place, so only a double click repeats it. A later click asks for a new one.
        if "Content-Disposition" in headers:
            signing.loads(stored.decode(), salt=__name__, max_age=DOUBLE_CLICK)
    except signing.BadSignature:  # empty, expired or cut short
        return None
    response = HttpResponse(content.encode("latin-1"), status=status, headers=headers)
    for cookie in cookies.splitlines():
        response.cookies.load(cookie)
    return response
