"""One participant's timeline, and the acts on them."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_safe

from studies.console.access import View, researcher, study_for
from studies.console.running.forms import ExclusionForm
from studies.console.running.responses import attempt, button_of, cohort_url, confirm, show
from studies.console.running.timeline import timeline
from studies.lifecycle import interventions
from studies.lifecycle.monitoring.roster import Roster
from studies.lifecycle.steering import Refused
from studies.lifecycle.trial_outlook import trial_outlooks
from studies.models import Cohort, Participant
from studies.participation.pages.serving import personal_link
from studies.participation.route import is_last_step
from studies.participation.turn import Turn


def participant_view(view: Callable[[HttpRequest, Participant], HttpResponse]) -> View:
    @login_required
    @wraps(view)
    def page(request: HttpRequest, slug: str, code: str) -> HttpResponse:
        reported = Participant.objects.select_related("cohort__study").exclude(cohort__kind=Cohort.Kind.PREVIEW)
        participant = get_object_or_404(reported, cohort__study=study_for(request, slug), code=code)
        try:
            return view(request, participant)
        except Participant.DoesNotExist:  # they erased themselves just now
            raise Http404 from None

    return page


@participant_view
@require_safe
def detail(request: HttpRequest, participant: Participant) -> HttpResponse:
    return _page(request, participant, ExclusionForm())


@participant_view
def move_on(request: HttpRequest, participant: Participant) -> HttpResponse:
    step, now = request.GET.get("step", ""), timezone.now()
    if step not in (each.name for each in participant.cohort.protocol.steps):
        raise Http404
    if request.method == "POST":
        done = "They meet the next step when their page next loads."
        return _attempt(
            request, participant, lambda: interventions.move_on(participant, step, researcher(request), now), done
        )
    try:
        interventions.check_can_move_on(participant, step)
    except Refused as reason:
        messages.error(request, str(reason))
        return redirect(_address(participant))
    effects = [f"“{step}” ends for them now, whatever is left of it.", "They cannot be moved back."]
    effects += [each.warning for each in trial_outlooks(participant.cohort, now, only=participant) if each.warning]
    if (turn := Turn(participant, now)).is_active and is_last_step(turn):
        effects.append("It is their last step, so they count as finished, and get their completion code.")
    return _confirm(request, participant, f"Move {participant.code} on?", effects, "Move them on")


@button_of("participant")
@participant_view
def exclude(request: HttpRequest, participant: Participant) -> HttpResponse:
    form, actor, now = ExclusionForm(request.POST), researcher(request), timezone.now()
    if not form.is_valid():
        return _page(request, participant, form)
    reason, done = form.cleaned_data["reason"], "Excluded from the analysis."
    return _attempt(request, participant, lambda: interventions.exclude(participant, reason, actor, now), done)


@button_of("participant")
@participant_view
def include(request: HttpRequest, participant: Participant) -> HttpResponse:
    done = "The exclusion is undone."
    return _attempt(request, participant, lambda: interventions.include(participant, researcher(request)), done)


@participant_view
def stop(request: HttpRequest, participant: Participant) -> HttpResponse:
    actor, now = researcher(request), timezone.now()
    if request.method == "POST":
        return _attempt(request, participant, lambda: interventions.stop(participant, actor, now), "Stopped.")
    effects = [
        "Their part ends for good. They get the debrief but no completion code when they return.",
        "Their data so far is kept.",
        _fate_of_place(participant),
    ]
    return _confirm(request, participant, f"Stop {participant.code}?", effects, "Stop them")


@participant_view
def erase(request: HttpRequest, participant: Participant) -> HttpResponse:
    if request.method == "POST":
        back, done = cohort_url("participants", participant.cohort), f"{participant.code} has been erased."
        return attempt(request, lambda: interventions.erase(participant, researcher(request)), done, back)
    effects = [
        "Their answers, clicks, ratings and panel id are deleted for good, and the recommender forgets them.",
        "They leave the payment list, so pay them first.",
        "A count and their random code remain, and their panel id cannot join again.",
        "Exports that you have already downloaded are yours to replace.",
    ]
    return _confirm(request, participant, f"Erase {participant.code}?", effects, "Erase them for good")


@participant_view
def reissue(request: HttpRequest, participant: Participant) -> HttpResponse:
    """The link is in this one response and nowhere else."""
    if request.method != "POST":
        effects = [
            "Their old link, and any browser that remembers them, stop working.",
            "Whoever has the new link can read their history, so send it only through the account they joined with.",
        ]
        return _confirm(request, participant, f"Give {participant.code} a new link?", effects, "Make a new link")
    if request.GET.get("replaces") != _link_mark(participant):
        messages.warning(request, "A new link was made already, and it still works. If it is lost, make another.")
        return redirect(_address(participant))
    study, token = participant.cohort.study, interventions.reissue_token(participant, researcher(request))
    link = personal_link(request, study.slug, token)
    return show(request, "new_link", study, "monitor", participant=participant, link=link)


def _fate_of_place(participant: Participant) -> str:
    if participant.exposed_at is None:
        return "They have seen no condition, so their place goes to the next to join."
    if participant.cohort.protocol.recruitment.finishers_per_group:
        return "Their place reopens for a replacement, once all other places are taken."
    return "They have seen a condition, so their place stays taken."


def _link_mark(participant: Participant) -> str:
    """Changes with their link, so that reloading the page does not void the one that was just sent."""
    return salted_hmac("reissue", participant.token_hash, algorithm="sha256").hexdigest()[:12]


def _page(request: HttpRequest, participant: Participant, form: ExclusionForm) -> HttpResponse:
    cohort = participant.cohort
    standing = next(
        (each for each in Roster(cohort, timezone.now()).standings if each.participant == participant), None
    )
    if standing is None:
        raise Http404
    context = {"standing": standing, "events": timeline(participant), "link_mark": _link_mark(participant)}
    return show(
        request, "participant", cohort.study, "monitor", cohort=cohort, participant=participant, form=form, **context
    )


def _address(participant: Participant) -> str:
    return reverse("console:participant", args=[participant.cohort.study.slug, participant.code])


def _attempt(request: HttpRequest, participant: Participant, act: Callable[[], None], done: str) -> HttpResponse:
    return attempt(request, act, done, _address(participant))


def _confirm(
    request: HttpRequest, participant: Participant, question: str, effects: list[str], button: str
) -> HttpResponse:
    return confirm(request, participant.cohort.study, "monitor", question, effects, button, _address(participant))
