"""The ways in: a study's link, its consent form, and personal links."""

from dataclasses import asdict, replace
from datetime import timedelta
from urllib.parse import parse_qsl, urlencode

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from studies.models import Cohort, Invitation, Participant
from studies.models.participant import hash_token
from studies.participation.addresses import entry_path
from studies.participation.forms import InterestsForm
from studies.participation.joining import (
    AlreadyStarted,
    Arrival,
    CannotJoin,
    TakenPartBefore,
    TurnedAway,
    check_admission,
    count_refusal,
    join,
)
from studies.participation.lists.graphs import prepare
from studies.participation.pages import limits
from studies.participation.pages.browsers import USED, WAITING_LINK, mark_browser
from studies.participation.pages.errors import error_page
from studies.participation.pages.links import (
    NEWCOMER,
    arrival_by_link,
    link_is_for_someone_else,
    linked_cohort,
    may_be_a_test,
)
from studies.participation.pages.serving import (
    COOKIE,
    page_from,
    participant_of,
    participant_with,
    remember,
    show,
    speak_as,
    study_page,
    to_current_step,
    within,
)
from studies.participation.pages.steps import take_step
from studies.participation.steps.base import FormData
from studies.participation.steps.interests import interests_form
from studies.participation.translating import gettext as _
from studies.participation.turn import Screen
from studies.participation.waves import note_link
from studies.protocol.steps import Interests

DEMO_SLUG = "demo"
DECLINED = "declined"  # a cookie that names nobody, so that a reload is not a second refusal
CONSENT_FORM_LIFE = timedelta(days=1)


@require_safe
def front_door(request: HttpRequest) -> HttpResponse:
    if Cohort.objects.filter(study__slug=DEMO_SLUG, kind=Cohort.Kind.REAL).exists():
        return redirect(entry_path(DEMO_SLUG))
    return page_from(request, "no_demo")


@require_http_methods(["GET", "HEAD", "POST"])
@study_page
def entry(request: HttpRequest, slug: str) -> HttpResponse:
    """A participant's current step, or the consent form for anyone else."""
    participant = participant_of(request, slug)
    if participant and not link_is_for_someone_else(request, participant):
        cohort = participant.cohort
        speak_as(cohort)
        if request.GET and (arrival := arrival_by_link(request, cohort)).panel_id:
            note_link(participant, arrival.panel_details, timezone.now())
        return within(cohort, take_step(request, participant))
    if request.method == "POST":
        return to_current_step(slug)
    # Without either parameter, this browser may be the team's or an earlier participant's.
    may_be_known = "key" not in request.GET and NEWCOMER not in request.GET
    if may_be_known and may_be_a_test(request):
        test = f"{reverse('console:test-from-panel', args=[slug])}?{request.GET.urlencode()}"
        return _ask_who(request, "panel_test", None, test=test)
    cohort = linked_cohort(request, slug)
    arrival = arrival_by_link(request, cohort)
    if may_be_known and USED in request.COOKIES and not arrival.panel_id:
        return _ask_who(request, "signed_out", cohort)
    return _welcome(request, cohort, arrival)


@require_POST
@study_page
def consent(request: HttpRequest, slug: str) -> HttpResponse:
    if int(request.META.get("CONTENT_LENGTH") or 0) > limits.MAX_JOIN_BYTES:
        return HttpResponse(status=413)
    try:
        cohort_id, fields = signing.loads(request.POST.get("arrival", ""), salt=slug, max_age=CONSENT_FORM_LIFE)
    except signing.BadSignature:
        return error_page(request, "expired", status=400)
    cohort, arrival = Cohort.objects.filter(pk=cohort_id).first(), Arrival(**fields)
    if cohort is None:
        raise Http404
    speak_as(cohort)
    present = participant_of(request, slug)
    if present and present.cohort == cohort and not arrival.group and arrival.panel_id in ("", present.panel_id):
        return within(cohort, to_current_step(slug))  # they consented in another tab
    if not limits.JOINS.allows(request.META.get("REMOTE_ADDR")):
        message = _("Very many people are joining from your network. Please try again in a few minutes.")
        return show(request, cohort, Screen("refused", {"message": message}), status=429)
    if request.POST.get("action") == "decline":
        return _decline(request, cohort, arrival)
    interests = _interests_with_consent(cohort, request.POST)
    if interests and not interests.is_valid():
        return _welcome(request, cohort, arrival, interests)
    try:
        join(cohort, arrival, timezone.now(), interests.cleaned_data["interests"] if interests else None)
    except CannotJoin as reason:
        return _refuse(request, cohort, arrival, reason)
    return remember(request, cohort, arrival.token)


@require_http_methods(["GET", "HEAD", "POST"])
@study_page
def come_back(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """A personal link. It takes a click to resume, or a chat preview could start someone's next phase."""
    participant = participant_with(token, slug)
    if participant and (request.method == "POST" or request.COOKIES.get(COOKIE) == token):
        return _resume(request, participant, token)
    if participant:
        speak_as(participant.cohort)
        return show(request, participant.cohort, Screen("come_back"))
    invitation = Invitation.objects.filter(token_hash=hash_token(token), cohort__study__slug=slug, used=False).first()
    if invitation:
        arrival = replace(arrival_by_link(request, invitation.cohort), token=token, panel_id=invitation.panel_id)
        return _welcome(request, invitation.cohort, arrival)
    return error_page(request, "expired", status=404, personal=True)


def _ask_who(request: HttpRequest, template: str, cohort: Cohort | None, **context: str) -> HttpResponse:
    """A page whose way on is the same link, marked as a newcomer's."""
    context["onward"] = f"{request.path}?{urlencode({**request.GET.dict(), NEWCOMER: 1})}"
    if cohort is None:
        return error_page(request, template, status=200, **context)
    speak_as(cohort)
    return show(request, cohort, Screen(template, context))


def _refuse(request: HttpRequest, cohort: Cohort, arrival: Arrival, reason: CannotJoin) -> HttpResponse:
    recruitment = cohort.protocol.recruitment
    code = recruitment.turned_away_code if isinstance(reason, TurnedAway) else ""
    context = {
        "message": str(reason),
        "code": code,
        "return_link": recruitment.return_link(code, arrival.panel_id, finished=False),
        "sent_back": isinstance(reason, TurnedAway | TakenPartBefore),
    }
    response = show(request, cohort, Screen("refused", context))
    if isinstance(reason, AlreadyStarted) and arrival.panel_details:
        ids = zip(recruitment.parameters, [arrival.panel_id, *arrival.panel_details.values()], strict=True)
        mark_browser(request, response, cohort.protocol.slug, WAITING_LINK, urlencode(dict(ids)))
    return response


def _resume(request: HttpRequest, participant: Participant, token: str) -> HttpResponse:
    """With the wave's link that they tried in this browser first, if it was theirs."""
    cohort = participant.cohort
    tried = dict(parse_qsl(request.COOKIES.get(WAITING_LINK, "")))
    parameters = cohort.protocol.recruitment.parameters  # the first holds the panel id
    is_theirs = parameters and tried.get(parameters[0]) == participant.panel_id
    return remember(request, cohort, token, urlencode(tried) if is_theirs else "")


def _welcome(
    request: HttpRequest, cohort: Cohort, arrival: Arrival, interests: InterestsForm | None = None
) -> HttpResponse:
    speak_as(cohort)
    try:
        check_admission(cohort, arrival, timezone.now())
    except CannotJoin as reason:
        return _refuse(request, cohort, arrival, reason)
    prepare(cohort)
    signed = signing.dumps([cohort.pk, asdict(replace(arrival, version=cohort.version))], salt=cohort.protocol.slug)
    context = {
        "step": cohort.protocol.consent,
        "arrival": signed,
        "rehearsal_key": _rehearsal_key(request, cohort),
        "interests_step": _shared_interests_step(cohort),
        "form": interests or _interests_with_consent(cohort),
    }
    return show(request, cohort, Screen("consent", context))


def _rehearsal_key(request: HttpRequest, cohort: Cohort) -> str:
    """Of the pilot or preview that this browser is in the middle of, which the real link does not open."""
    present = participant_of(request, cohort.protocol.slug) if cohort.kind == Cohort.Kind.REAL else None
    return present.cohort.key if present and present.cohort != cohort and present.ended_at is None else ""


def _shared_interests_step(cohort: Cohort) -> Interests | None:
    return next((step for step in cohort.protocol.steps_of(Interests) if step.with_consent), None)


def _interests_with_consent(cohort: Cohort, data: FormData | None = None) -> InterestsForm | None:
    step = _shared_interests_step(cohort)
    return interests_form(cohort, step, timezone.now(), data) if step else None


def _decline(request: HttpRequest, cohort: Cohort, arrival: Arrival) -> HttpResponse:
    if DECLINED not in request.COOKIES:
        count_refusal(cohort)
    recruitment = cohort.protocol.recruitment
    code = recruitment.no_consent_code
    link = recruitment.return_link(code, arrival.panel_id, finished=False)
    message = _("Thank you for considering it. Nothing about you has been stored.")
    context = {"message": message, "code": code, "return_link": link, "sent_back": True}
    response = show(request, cohort, Screen("refused", context))
    response.set_cookie(DECLINED, "yes", max_age=600, path=request.path, httponly=True, samesite="Lax")
    return response
