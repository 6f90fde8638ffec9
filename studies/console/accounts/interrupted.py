"""A form that is sent after its session has ended. It travels with the sign-in page, and the server stores nothing."""

from typing import NamedTuple

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import is_valid_path, reverse

from studies.console.access import RESEARCHERS_PATHS
from studies.console.accounts.forms import SignInForm
from studies.console.submitting import TOKEN, Handler, is_console_form
from studies.participation.pages.errors import without_cookie


class HeldForm(NamedTuple):
    action: str
    fields: list[tuple[str, str]]
    files: list[str]  # their names, since a page cannot carry a file

    @classmethod
    def of(cls, request: HttpRequest) -> "HeldForm | None":
        """A password is never written back into a page."""
        if TOKEN not in request.POST or any("password" in name for name in request.POST):
            return None
        fields = [(name, value) for name, values in request.POST.lists() if name != TOKEN for value in values]
        files = [str(file.name) for name in request.FILES for file in request.FILES.getlist(name)]
        return cls(request.get_full_path(), fields, files)

    @classmethod
    def carried_by(cls, request: HttpRequest) -> "HeldForm | None":
        try:
            return cls(*signing.loads(request.POST.get("held", ""), salt=__name__))
        except signing.BadSignature:
            return None

    def packed(self) -> str:
        return signing.dumps(self, salt=__name__, compress=True)


def offer_again(request: HttpRequest, held: HeldForm, status: int = 200) -> HttpResponse:
    """After signing in, if they must."""
    if request.user.is_authenticated:
        response = render(request, "console/accounts/send_again.html", {"held": held}, status=status)
    else:
        context = {"form": SignInForm(request), "next": "", "held": held}
        response = render(request, "console/accounts/sign_in.html", context, status=status)
    response["Cache-Control"] = "no-store"
    return response


def keep_interrupted_forms(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if is_console_form(request) and _leads_to_sign_in(response) and (held := HeldForm.of(request)):
            return offer_again(request, held, status=403)
        if response.status_code == 405 and _is_visit_to_console(request):
            messages.info(request, "That address only takes a form, so nothing was changed.")
            return redirect(_page_above(request.path_info))
        return response

    return middleware


def stale_token(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again changes the token, which every other open tab still has. Another site's form is not offered."""
    is_ours = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
    if is_console_form(request) and is_ours and (held := HeldForm.carried_by(request) or HeldForm.of(request)):
        return offer_again(request, held, status=403)
    return without_cookie(request, reason)


def _leads_to_sign_in(response: HttpResponseBase) -> bool:
    pages = (reverse("console:sign-in"), reverse("admin:login"))
    return response.get("Location", "").startswith(tuple(f"{page}?next=" for page in pages))


def _is_visit_to_console(request: HttpRequest) -> bool:
    wants_page = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
    return wants_page and request.path_info.startswith(RESEARCHERS_PATHS)


def _page_above(path: str) -> str:
    above = path.rstrip("/").rpartition("/")[0] + "/"
    return above if is_valid_path(above) else _page_above(above)
