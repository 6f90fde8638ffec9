"""Error pages that come before any participant is known, in the language of the study that the link names."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation

from studies.models import Cohort
from studies.participation.addresses import STUDIES_PATH
from studies.participation.pages.serving import page_from, words_without_database
from studies.participation.translating import Words, plain_words, speaking, words_of


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, "404", status=404)


def without_cookie(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(request, "403_csrf", status=403)


def server_error(request: HttpRequest) -> HttpResponse:
    """The database may be what failed."""
    with speaking(words_without_database(_slug_in(request))):
        return page_from(request, "500", status=500)


def error_page(request: HttpRequest, template: str, status: int, **context: object) -> HttpResponse:
    with speaking(_words_for(request)):
        return page_from(request, template, context, status)


def _words_for(request: HttpRequest) -> Words:
    """A draft is answered like no study at all, in the browser's language, so that drafts stay private."""
    if not request.path.startswith(STUDIES_PATH):
        return plain_words("en")
    slug = _slug_in(request)
    cohort = _running_cohort(slug) if slug.isascii() and slug.isprintable() else None
    return words_of(cohort.protocol) if cohort else plain_words(translation.get_language_from_request(request))


def _running_cohort(slug: str) -> Cohort | None:
    cohorts = Cohort.objects.filter(study__slug=slug)
    return cohorts.filter(kind=Cohort.Kind.REAL).first() or cohorts.filter(kind=Cohort.Kind.PILOT).last()


def _slug_in(request: HttpRequest) -> str:
    return request.path.split("/")[2] if request.path.startswith(STUDIES_PATH) else ""
