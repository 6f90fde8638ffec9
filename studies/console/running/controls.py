"""Acts on a whole cohort. One that cannot be undone asks first."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from studies.console.access import required_cohort, researcher
from studies.console.running.frame import attempt, cohort_url, confirm
from studies.lifecycle import interventions, steering
from studies.lifecycle.monitoring.roster import Roster
from studies.models import Cohort, Participant
from studies.protocol.steps import Reading, Timed


@login_required
@require_POST
def pause(request: HttpRequest, slug: str) -> HttpResponse:
    cohort = required_cohort(request, slug)
    done = "Paused. Nobody new can join; those who are in carry on."
    return attempt(request, lambda: steering.pause(cohort, researcher(request)), done, _launch(slug))


@login_required
@require_POST
def resume(request: HttpRequest, slug: str) -> HttpResponse:
    cohort = required_cohort(request, slug)
    return attempt(request, lambda: steering.resume(cohort, researcher(request)), "Resumed.", _launch(slug))


@login_required
def close(request: HttpRequest, slug: str) -> HttpResponse:
    cohort, now = required_cohort(request, slug), timezone.now()
    noun = "pilot" if cohort.kind == Cohort.Kind.PILOT else "study"
    if request.method == "POST":
        done = f"The {noun} is closed."
        return attempt(request, lambda: steering.close(cohort, researcher(request), now), done, _launch(slug))
    active = cohort.participants.filter(status=Participant.Status.ACTIVE).count()
    effects = [
        f"Still taking part: {active:,}. They are stopped, and get the debrief but no completion code when they return."
        if active
        else "Nobody is taking part at the moment.",
        f"Nobody can join any more, and the {noun} cannot be reopened. To stop only new arrivals, pause it instead.",
        "All data is kept. Participants can still download or erase their own.",
    ]
    return confirm(request, cohort.study, "launch", f"Close this {noun}?", effects, f"Close the {noun}", _launch(slug))


@login_required
def release(request: HttpRequest, slug: str, step: str) -> HttpResponse:
    cohort, now = required_cohort(request, slug), timezone.now()
    protocol, back = cohort.protocol, cohort_url("monitor", cohort)
    if step not in (each.name for each in protocol.steps_of(Timed)):
        raise Http404
    if request.method == "POST":
        done = f"“{step}” has ended for everyone."
        return attempt(request, lambda: steering.release_step(cohort, step, researcher(request), now), done, back)
    index = protocol.steps.index(protocol.step(step))
    active = cohort.participants.filter(status=Participant.Status.ACTIVE)
    fate = "miss this phase altogether" if isinstance(protocol.step(step), Reading) else "pass it without waiting"
    effects = [
        f"In this step now: {active.filter(step=index).count():,}. They move on when their page next loads.",
        f"Yet to reach it: {active.filter(step__lt=index).count():,}. They, and anyone who joins later, {fate}.",
        "This cannot be undone. To end the step for one person, open their page in the monitor.",
    ]
    return confirm(request, cohort.study, "launch", f"End “{step}” for everyone?", effects, "End it for everyone", back)


@login_required
def cancel_invitations(request: HttpRequest, slug: str) -> HttpResponse:
    cohort, back = required_cohort(request, slug), _launch(slug)
    if request.method == "POST":
        done = "The unused invitations no longer work."
        return attempt(request, lambda: steering.cancel_invitations(cohort, researcher(request)), done, back)
    unused = cohort.invitations.filter(used=False).count()
    effects = [
        f"Unused links that stop working, even if you have sent them: {unused:,}.",
        "Those who have joined keep their links.",
    ]
    return confirm(request, cohort.study, "launch", "Cancel the unused invitations?", effects, "Cancel them", back)


@login_required
def free_places(request: HttpRequest, slug: str) -> HttpResponse:
    cohort, now = required_cohort(request, slug), timezone.now()
    stalled, back = Roster(cohort, now).select("stalled"), cohort_url("monitor", cohort)
    if request.method == "POST":
        for each in stalled:
            # Read again, so that someone who has just come back is left to carry on.
            still_away = cohort.participants.filter(pk=each.participant.pk, revision=each.participant.revision)
            with suppress(steering.Refused, Participant.DoesNotExist):
                interventions.stop(still_away.get(), researcher(request), now)
        messages.success(request, "Their places go to the next to join.")
        return redirect(back)
    effects = [
        f"Away without having seen any condition: {len(stalled):,}.",
        "They are stopped, and get the debrief but no completion code if they return.",
        "Their places in the assignment sequence, and under the cap, go to the next to join.",
    ]
    return confirm(request, cohort.study, "monitor", "Free their places?", effects, "Stop them", back)


def _launch(slug: str) -> str:
    return reverse("console:launch", args=[slug])
