"""What every participant's page shares: who is asking, their language, and what happens when saving fails."""

import logging
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, Concatenate, ParamSpec
from urllib.parse import parse_qsl, urlencode, urlsplit
from zoneinfo import ZoneInfo

from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils import timezone

from studies.models import Cohort, Collection, Participant
from studies.models.participant import hash_token
from studies.models.prepared import Select
from studies.participation.addresses import entry_path
from studies.participation.pages.browsers import set_study_cookie
from studies.participation.reminders.links import participant_mailed
from studies.participation.reminders.subscribing import can_subscribe
from studies.participation.rendering import ENGINE
from studies.participation.translating import Words, fall_silent, is_speaking, plain_words, speak, words_of
from studies.participation.turn import Overtaken, Screen
from studies.protocol.languages import BUILT_IN

P = ParamSpec("P")
logger = logging.getLogger(__name__)

COOKIE = "participant"
COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow
BY_TOKEN = Select(Participant, "token_hash = %s", related="cohort")

_last_spoken: dict[str, Words] = {}  # by slug, for pages that must do without the database


def to_current_step(slug: str) -> HttpResponse:
    return HttpResponseRedirect(entry_path(slug))


def within(cohort: Cohort, response: HttpResponse) -> HttpResponse:
    """A pilot or a preview is redirected with its key, since the bare address is the real study's link."""
    if cohort.kind != Cohort.Kind.REAL and "Location" in response:
        target = urlsplit(response["Location"])
        if target.path == entry_path(cohort.protocol.slug) and not target.netloc:
            query = urlencode({"key": cohort.key, **dict(parse_qsl(target.query))})
            response["Location"] = target._replace(query=query).geturl()
    return response


def participant_with(token: str, slug: str) -> Participant | None:
    participant = BY_TOKEN.first(hash_token(token)) or participant_mailed(token)
    return participant if participant and participant.cohort.protocol.slug == slug else None


def participant_of(request: HttpRequest, slug: str) -> Participant | None:
    token = request.COOKIES.get(COOKIE)
    return participant_with(token, slug) if token else None


def remember(request: HttpRequest, cohort: Cohort, token: str, query: str = "") -> HttpResponse:
    slug = cohort.protocol.slug
    response = within(cohort, HttpResponseRedirect(f"{entry_path(slug)}?{query}".removesuffix("?")))
    set_study_cookie(request, response, slug, COOKIE, token, COOKIE_SECONDS)
    return response


def forget(response: HttpResponse, slug: str) -> HttpResponse:
    response.delete_cookie(COOKIE, path=entry_path(slug))
    return response


def personal_link(request: HttpRequest, slug: str, token: str) -> str:
    return request.build_absolute_uri(f"{entry_path(slug)}back/{token}/")


def speak_as(cohort: Cohort) -> None:
    protocol = cohort.protocol
    speak(words := words_of(protocol))
    if cohort.kind != Cohort.Kind.PREVIEW:  # a draft stays private
        _last_spoken[protocol.slug] = words
    timezone.activate(ZoneInfo(protocol.time_zone))


def words_without_database(slug: str, language: str = "") -> Words:
    """Those that this worker last used for the study, or else the built-in ones of the language that a form names."""
    return _last_spoken.get(slug) or plain_words(language if language in BUILT_IN else "en")


def page_from(
    request: HttpRequest, template: str, context: dict[str, Any] | None = None, status: int = 200
) -> HttpResponse:
    return render(request, f"{template}.html", context, status=status, using=ENGINE)


def show(
    request: HttpRequest, cohort: Cohort, screen: Screen, participant: Participant | None = None, status: int = 200
) -> HttpResponse:
    protocol = cohort.protocol
    context = {
        "protocol": protocol,
        "cohort": cohort,
        "collection": _collection(cohort.key, cohort.epoch),
        "participant": participant,
        "home": entry_path(protocol.slug),
        "version": cohort.version,
        "form_token": partial(get_token, request),
        "offers_reminders": partial(can_subscribe, participant),
        "personal_link": lambda: personal_link(request, protocol.slug, request.COOKIES[COOKIE]),
    }
    return page_from(request, screen.template, context | screen.context, status)


@lru_cache(maxsize=64)
def _collection(cohort_key: str, epoch: int) -> Collection:
    return Collection.objects.get(cohorts__key=cohort_key)


def study_page(
    view: Callable[Concatenate[HttpRequest, str, P], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Never cached, and never an acknowledgement of something that was not stored."""

    @wraps(view)
    def page(request: HttpRequest, slug: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if COOKIE in request.COOKIES and _nobody_is_looking(request):
            # A browser drops a prefetch that failed, and asks again when the person really clicks.
            return HttpResponse(status=425, headers={"Cache-Control": "no-store"})
        try:
            response = view(request, slug, *args, **kwargs)
        except Participant.DoesNotExist:  # erased in another tab just now
            response = to_current_step(slug)
        except (DatabaseError, Overtaken) as error:
            logger.error("A page of %s could not be saved: %s", slug, type(error).__name__)
            if not connection.in_atomic_block:
                connection.close()  # so that the next try starts on a new connection
            response = _not_saved(request, slug)
        finally:
            fall_silent()
            timezone.deactivate()
        response["Cache-Control"] = "no-store"
        return response

    return page


def participant_page(
    view: Callable[Concatenate[HttpRequest, Participant, P], HttpResponse],
) -> Callable[..., HttpResponse]:
    """For pages that only a participant has. Anyone else is sent to the study's entry."""

    @study_page
    @wraps(view)
    def page(request: HttpRequest, slug: str, *args: Any, **kwargs: Any) -> HttpResponse:
        participant = participant_of(request, slug)
        if participant is None:
            return to_current_step(slug)
        speak_as(participant.cohort)
        return within(participant.cohort, view(request, participant, *args, **kwargs))

    return page


def _nobody_is_looking(request: HttpRequest) -> bool:
    purpose = request.META.get("HTTP_SEC_PURPOSE") or request.META.get("HTTP_PURPOSE") or request.META.get("HTTP_X_MOZ")
    return request.method == "HEAD" or "prefetch" in (purpose or "")


def _not_saved(request: HttpRequest, slug: str) -> HttpResponse:
    """Needs no database. It carries the whole form, so that one click sends it again."""
    if not is_speaking():
        speak(words_without_database(slug, request.POST.get("language", "")))
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    return page_from(request, "not_saved", {"fields": fields}, status=503)
