"""Reading the link that a visitor came by: for which cohort it is, and for whom."""

import re
from urllib.parse import urlsplit

from django.http import Http404, HttpRequest

from studies.models import Cohort, Participant
from studies.participation.joining import Arrival
from studies.participation.pages.browsers import TEAM

MAX_PARAMETER_LENGTH = 200
NEWCOMER = "newcomer"  # they have said that they are not whoever used this browser before
PROLIFIC_PREVIEW_SESSION = re.compile("0[0-9a-z]{8,13}")  # a real submission's id is 24 hexadecimal digits


def may_be_a_test(request: HttpRequest) -> bool:
    """A panel's link in a browser of the team's, or one that Prolific's Preview made. Neither is proof, so ask."""
    if request.GET and TEAM in request.COOKIES:
        return True
    return "PROLIFIC_PID" in request.GET and bool(PROLIFIC_PREVIEW_SESSION.fullmatch(_parameter(request, "SESSION_ID")))


def linked_cohort(request: HttpRequest, slug: str) -> Cohort:
    cohorts = Cohort.objects.filter(study__slug=slug)
    if key := request.GET.get("key"):
        cohorts = cohorts.filter(key=key.replace("\x00", ""), kind__in=(Cohort.Kind.PILOT, Cohort.Kind.PREVIEW))
    else:
        cohorts = cohorts.filter(kind=Cohort.Kind.REAL)
    cohort = cohorts.first()
    if cohort is None:
        raise Http404  # the same for a draft as for no study, so that drafts stay private
    return cohort


def arrival_by_link(request: HttpRequest, cohort: Cohort) -> Arrival:
    protocol, recruitment = cohort.protocol, cohort.protocol.recruitment
    given = {name: _parameter(request, name) for name in recruitment.parameters}
    # A panel's own placeholder, left unfilled, is nobody's id.
    ids = {name: "" if "%" in value else value for name, value in given.items()}
    group = request.GET.get("group", "")
    chosen = cohort.kind == Cohort.Kind.PREVIEW and group in (each.name for each in protocol.groups)
    panel_id = ids.pop(recruitment.parameters[0]) if ids else ""
    return Arrival(
        panel_id=panel_id,
        panel_details=ids,
        link_fields={name: _parameter(request, parameter) for name, parameter in recruitment.link_fields.items()},
        group=group if chosen else "",
    )


def _parameter(request: HttpRequest, name: str) -> str:
    value = request.GET.get(name, "").strip()
    return value if len(value) <= MAX_PARAMETER_LENGTH and value.isprintable() else ""


def link_is_for_someone_else(request: HttpRequest, participant: Participant) -> bool:
    """On a shared computer, the next person's link must not open the last person's study, nor a rehearsal of it."""
    cohort = participant.cohort
    if cohort.kind != Cohort.Kind.REAL and "key" not in request.GET and _is_real_link(request, cohort):
        return True
    if not request.GET:
        return False
    if "key" in request.GET and (request.GET["key"] != cohort.key or "group" in request.GET):
        return True
    panel_id = arrival_by_link(request, cohort).panel_id
    return bool(panel_id and participant.panel_id and panel_id != participant.panel_id)


def _is_real_link(request: HttpRequest, rehearsal: Cohort) -> bool:
    """A rehearsal's own pages link to the same bare address, and their forms post to it."""
    if request.method == "POST":
        return False
    if arrival_by_link(request, rehearsal).panel_id:
        return True
    from_own_page = urlsplit(request.headers.get("Referer", "")).netloc == request.get_host()
    if from_own_page and NEWCOMER not in request.GET:
        return False
    return Cohort.objects.filter(study=rehearsal.study_id, kind=Cohort.Kind.REAL).exists()
