"""The Launch tab: checking, piloting and opening a study, and its links."""

from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from studies.console.access import required_cohort, researcher, study_for
from studies.console.running import links
from studies.console.running.forms import InvitationForm
from studies.console.running.responses import button_of, confirm, show
from studies.exports.safe_csv import csv_response
from studies.lifecycle import opening, preflight, steering
from studies.models import Assignment, Cohort, Study
from studies.participation.addresses import entry_path
from studies.participation.pages.browsers import TEAM, mark_browser
from studies.participation.pages.serving import personal_link
from studies.participation.replacement import reopened_places
from studies.participation.standing import away_after
from studies.protocol import ProtocolError
from studies.protocol.steps import Timed


@login_required
@require_safe
def launch(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    response = _launch_page(request, study, InvitationForm())
    # Whoever pastes the link into a panel has been here, and the panel's preview will open it in this browser.
    return mark_browser(request, response, slug, TEAM) if study.protocol.recruitment.parameters else response


@login_required
def test_from_panel(request: HttpRequest, slug: str) -> HttpResponse:
    """Takes the ids that a panel sent into a preview."""
    study, back = study_for(request, slug), reverse("console:launch", args=[slug])
    if request.method != "POST":
        effects = [
            "You go through a preview with the ids that the panel sent, and can skip steps.",
            "It takes no place and enters no data. Its codes and links back to the panel are the real ones.",
        ]
        return confirm(request, study, "launch", "Test from the panel's side?", effects, "Start the test", back)
    try:
        preview = opening.start_preview(study, timezone.now(), researcher(request))
    except ProtocolError as error:
        messages.error(request, f"The test cannot start: {error}.")
        return redirect(back)
    link = {**request.GET.dict(), "key": preview.key, "group": preview.protocol.groups[0].name}
    return redirect(f"{entry_path(slug)}?{urlencode(link)}")


@button_of("launch")
def open_study(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    if study.state != "draft":
        messages.info(request, "This study has been opened already.")
    elif request.POST.get("revision") != str(study.revision):
        messages.error(request, "The design has changed since you loaded this page. Look it over, then open it.")
    else:
        try:
            opening.open_study(study, researcher(request), timezone.now())
        except ProtocolError as error:
            if study.state == "draft":
                messages.error(request, f"The study was not opened:\n{error}")
            else:  # someone else pressed Open at the same moment
                messages.info(request, "This study has been opened already.")
        else:
            messages.success(request, "The study is open.")
    return redirect("console:launch", slug)


@button_of("launch")
def start_pilot(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    earlier = study.cohort(Cohort.Kind.PILOT)
    try:
        pilot = opening.start_pilot(study, researcher(request), timezone.now())
    except ProtocolError as error:
        messages.error(request, f"The pilot was not started:\n{error}")
    else:
        unchanged = "The running pilot already has this design, so it carries on."
        messages.success(request, unchanged if pilot == earlier else "The pilot has started. Its link is below.")
    return redirect("console:launch", slug)


@button_of("launch")
def invite(request: HttpRequest, slug: str) -> HttpResponse:
    cohort, form = required_cohort(request, slug), InvitationForm(request.POST)
    if not form.is_valid():
        return _launch_page(request, cohort.study, form)
    try:
        tokens = steering.invite(cohort, form.cleaned_data["count"], researcher(request))
    except steering.Refused as reason:
        messages.error(request, str(reason))
        return redirect("console:launch", slug)
    rows = [(panel_id, personal_link(request, slug, token)) for panel_id, token in tokens.items()]
    return csv_response(f"{slug}-from-{rows[0][0]}.csv", ["panel_id", "link"], rows)


def _launch_page(request: HttpRequest, study: Study, invitation_form: InvitationForm) -> HttpResponse:
    now, real, pilot = timezone.now(), study.cohort(Cohort.Kind.REAL), study.cohort(Cohort.Kind.PILOT)
    protocol = real.protocol if real else study.protocol
    context: dict[str, Any] = {
        "protocol": protocol,
        "link": links.entry_link(request, protocol),
        "loopback": links.is_loopback(request),
        "pilot": pilot,
    }
    if pilot:
        context |= {
            "pilot_link": links.entry_link(request, pilot.protocol, pilot.key, for_panel=False),
            "pilot_panel_link": links.entry_link(request, pilot.protocol, pilot.key),
            "pilot_is_outdated": pilot.protocol != protocol,
            "pilot_steps": _timed_steps(pilot),
        }
    if real is None:
        findings = preflight.check(study, now)
        faults, pilot_blocked = sum(each.blocking for each in findings), any(each.blocks_pilot for each in findings)
        return show(
            request, "draft", study, "launch", findings=findings, faults=faults, pilot_blocked=pilot_blocked, **context
        )
    recruitment, places = real.protocol.recruitment, real.assignments.filter(state=Assignment.State.HELD).count()
    most, reopened = recruitment.most_places(len(real.protocol.groups)), len(reopened_places(real, now))
    context |= {
        "cohort": real,
        "recruitment": recruitment,
        "codes": links.codes(real.protocol),
        "places": places,
        "early": recruitment.opens and now < recruitment.opens,
        "late": recruitment.closes and now >= recruitment.closes,
        "most_places": most,
        "reopened": reopened,
        "away_after": away_after(real.protocol),
        "full": most and places >= most and not reopened,
        "steps": _timed_steps(real),
        "invitation_form": invitation_form,
        "unused_invitations": real.invitations.filter(used=False).count(),
    }
    return show(request, "launched", study, "launch", **context)


def _timed_steps(cohort: Cohort) -> list[tuple[Timed, datetime | None]]:
    released = {name: datetime.fromisoformat(time) for name, time in cohort.released_steps.items()}
    return [(step, released.get(step.name)) for step in cohort.protocol.steps_of(Timed)]
