"""The ways in: a study's link, its consent form, and personal links."""

from dataclasses import asdict, replace
from datetime import timedelta

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from studies.models import Cohort, Invitation, Participant
from studies.models.participant import hash_token
from studies.participation.addresses import entry_path
from studies.participation.forms import InterestsForm
from studies.participation.joining import Arrival, CannotJoin, check_admission, count_refusal, join
from studies.participation.pages import limits
from studies.participation.pages.frame import (
    COOKIE,
    page_from,
    participant_of,
    participant_with,
    remember,
    show,
    speak_as,
    study_page,
    to_current_step,
)
from studies.participation.pages.steps import take_step
from studies.participation.steps.base import FormData
from studies.participation.steps.interests import interests_form
from studies.participation.turn import Screen
from studies.protocol.steps import Interests

DEMO_SLUG = "demo"
DECLINED = "declined"  # a cookie that names nobody, so that a reload is not a second refusal
CONSENT_FORM_LIFE = timedelta(days=1)
MAX_PARAMETER_LENGTH = 200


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
    if participant and not _link_is_for_someone_else(request, participant):
        speak_as(participant.cohort)
        return take_step(request, participant)
    if request.method == "POST":
        return to_current_step(slug)
    cohort = _linked_cohort(request, slug)
    return _welcome(request, cohort, _arrival_by_link(request, cohort))


@require_POST
@study_page
def consent(request: HttpRequest, slug: str) -> HttpResponse:
    if int(request.META.get("CONTENT_LENGTH") or 0) > limits.MAX_JOIN_BYTES:
        return HttpResponse(status=413)
    try:
        cohort_id, fields = signing.loads(request.POST.get("arrival", ""), salt=slug, max_age=CONSENT_FORM_LIFE)
    except signing.BadSignature:
        return page_from(request, "expired", status=400)
    cohort, arrival = Cohort.objects.filter(pk=cohort_id).first(), Arrival(**fields)
    if cohort is None:
        raise Http404
    speak_as(cohort)
    present = participant_of(request, slug)
    if present and present.cohort == cohort and not arrival.group and arrival.panel_id in ("", present.panel_id):
        return to_current_step(slug)  # they consented in another tab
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
        return show(request, cohort, Screen("refused", {"message": str(reason)}))
    return remember(request, slug, arrival.token)


@require_http_methods(["GET", "HEAD", "POST"])
@study_page
def come_back(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """A personal link. It takes a click to resume, or a chat preview could start someone's next phase."""
    participant = participant_with(token, slug)
    if participant and (request.method == "POST" or request.COOKIES.get(COOKIE) == token):
        return remember(request, slug, token)
    if participant:
        speak_as(participant.cohort)
        return show(request, participant.cohort, Screen("come_back"))
    invitation = Invitation.objects.filter(token_hash=hash_token(token), cohort__study__slug=slug, used=False).first()
    if invitation:
        return _welcome(request, invitation.cohort, Arrival(token=token, panel_id=invitation.panel_id))
    return page_from(request, "expired", {"personal": True}, status=404)


def _link_is_for_someone_else(request: HttpRequest, participant: Participant) -> bool:
    """On a shared computer, the next person's link must not open the last person's study."""
    if not request.GET:
        return False
    cohort = participant.cohort
    if "key" in request.GET and (request.GET["key"] != cohort.key or "group" in request.GET):
        return True
    panel_id = _arrival_by_link(request, cohort).panel_id
    if panel_id and cohort.kind != Cohort.Kind.REAL and "key" not in request.GET:
        return True
    return bool(panel_id and participant.panel_id and panel_id != participant.panel_id)


def _linked_cohort(request: HttpRequest, slug: str) -> Cohort:
    cohorts = Cohort.objects.filter(study__slug=slug)
    if key := request.GET.get("key"):
        cohorts = cohorts.filter(key=key.replace("\x00", ""), kind__in=(Cohort.Kind.PILOT, Cohort.Kind.PREVIEW))
    else:
        cohorts = cohorts.filter(kind=Cohort.Kind.REAL)
    cohort = cohorts.first()
    if cohort is None:
        raise Http404  # the same for a draft as for no study, so that drafts stay private
    return cohort


def _arrival_by_link(request: HttpRequest, cohort: Cohort) -> Arrival:
    protocol = cohort.protocol
    given = {name: request.GET.get(name, "").strip() for name in protocol.recruitment.parameters}
    # A panel's own placeholder, left unfilled, is nobody's id.
    usable = {
        name: value if len(value) <= MAX_PARAMETER_LENGTH and value.isprintable() and "%" not in value else ""
        for name, value in given.items()
    }
    group = request.GET.get("group", "")
    chosen = cohort.kind == Cohort.Kind.PREVIEW and group in (each.name for each in protocol.groups)
    return Arrival(
        panel_id=next(iter(usable.values()), ""),
        panel_details=dict(list(usable.items())[1:]),
        group=group if chosen else "",
    )


def _welcome(
    request: HttpRequest, cohort: Cohort, arrival: Arrival, interests: InterestsForm | None = None
) -> HttpResponse:
    speak_as(cohort)
    try:
        check_admission(cohort, arrival, timezone.now())
    except CannotJoin as reason:
        return show(request, cohort, Screen("refused", {"message": str(reason)}))
    signed = signing.dumps([cohort.pk, asdict(replace(arrival, version=cohort.version))], salt=cohort.protocol.slug)
    context = {
        "step": cohort.protocol.consent,
        "arrival": signed,
        "interests_step": _shared_interests_step(cohort),
        "form": interests or _interests_with_consent(cohort),
    }
    return show(request, cohort, Screen("consent", context))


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
    response = show(request, cohort, Screen("refused", {"message": message, "code": code, "return_link": link}))
    response.set_cookie(DECLINED, "yes", max_age=600, path=request.path, httponly=True, samesite="Lax")
    return response
