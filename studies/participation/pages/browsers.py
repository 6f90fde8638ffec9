"""What a browser remembers of a study besides its participant. None of it is stored on the server."""

from django.http import HttpRequest, HttpResponse

from studies.participation.addresses import entry_path

TEAM = "team"  # it has shown the study's Launch tab
USED = "used"  # a participant signed out here, or erased their data
WAITING_LINK = "link"  # a later wave's link, until the personal link says whose it is
SECONDS = {TEAM: 180 * 86_400, USED: 180 * 86_400, WAITING_LINK: 3600}


def set_study_cookie(
    request: HttpRequest, response: HttpResponse, slug: str, name: str, value: str, seconds: int
) -> None:
    secure = request.is_secure()
    response.set_cookie(name, value, seconds, path=entry_path(slug), secure=secure, httponly=True, samesite="Lax")


def mark_browser(request: HttpRequest, response: HttpResponse, slug: str, mark: str, value: str = "1") -> HttpResponse:
    set_study_cookie(request, response, slug, mark, value, SECONDS[mark])
    return response
