"""The Team and log tab."""

from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from studies.console.access import researcher, study_for
from studies.console.attachments import protocol_file
from studies.console.running.forms import ColleagueForm
from studies.console.running.frame import attempt, confirm, show
from studies.lifecycle import team
from studies.lifecycle.interventions import EXCLUDED
from studies.models import AuditEntry, Cohort, Participant, ProtocolVersion, Study
from studies.protocol import Protocol
from studies.protocol.amendments import changes

PAGE_SIZE = 30


@login_required
@require_safe
def team_and_log(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, study_for(request, slug), ColleagueForm())


@login_required
@require_POST
def add(request: HttpRequest, slug: str) -> HttpResponse:
    study, form = _managed(request, slug), ColleagueForm(request.POST)
    if not form.is_valid():
        return _page(request, study, form)
    team.add_colleague(study, form.cleaned_data["user"], researcher(request))
    messages.success(request, f"{form.cleaned_data['user']} is on the team.")
    return redirect("console:team", slug)


@login_required
@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = _managed(request, slug)
    colleague = get_object_or_404(study.colleagues, pk=pk)
    team.remove_colleague(study, colleague, researcher(request))
    messages.success(request, f"{colleague} is no longer on the team.")
    return redirect("console:team", slug)


@login_required
def hand_over(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study, back = _managed(request, slug), reverse("console:team", args=[slug])
    heir = get_object_or_404(study.colleagues, pk=pk, is_active=True)
    if request.method == "POST":
        done = f"{heir} now owns the study."
        return attempt(request, lambda: team.hand_over(study, heir, researcher(request)), done, back)
    effects = [f"Only {heir} and admins will be able to change the team."]
    if study.owner:
        effects.append(f"{study.owner} stays on as a colleague.")
    return confirm(request, study, "team", f"Hand the study over to {heir}?", effects, "Hand it over", back)


@login_required
@require_safe
def version(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stored = get_object_or_404(_versions_of(study_for(request, slug)), number=number)
    return protocol_file(Protocol.model_validate(stored.design), f"{slug}-version-{number}")


def _managed(request: HttpRequest, slug: str) -> Study:
    study = study_for(request, slug)
    if not team.may_manage(study, researcher(request)):
        raise PermissionDenied
    return study


def _page(request: HttpRequest, study: Study, form: ColleagueForm) -> HttpResponse:
    page = Paginator(study.audit_log.order_by("-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    entries = list(page)
    reasons = _exclusion_reasons(study, entries)
    context = {
        "may_manage": team.may_manage(study, researcher(request)),
        "colleagues": study.colleagues.order_by("username"),
        "log": [(entry, reasons.get(entry.pk)) for entry in entries],
        "versions": _history(study),
    }
    return show(request, "team", study, "team", form=form, page=page, **context)


def _exclusion_reasons(study: Study, entries: Sequence[AuditEntry]) -> dict[int, str]:
    """By entry, for exclusions still in force. They are read from the participant, so erasure leaves none behind."""
    codes = [entry.detail for entry in entries if entry.action == EXCLUDED]
    reasons = dict(Participant.objects.filter(cohort__study=study, code__in=codes).values_list("code", "exclusion"))
    latest = study.audit_log.filter(action=EXCLUDED, detail__in=reasons).values_list("detail").annotate(Max("id"))
    return {entry: reasons[code] for code, entry in latest}


def _versions_of(study: Study) -> QuerySet[ProtocolVersion]:
    return ProtocolVersion.objects.filter(cohort__study=study, cohort__kind=Cohort.Kind.REAL).order_by("number")


def _history(study: Study) -> list[tuple[ProtocolVersion, str]]:
    """Each version with what it changed, the latest first."""
    history, before = [], None
    for stored in _versions_of(study):
        protocol = Protocol.model_validate(stored.design)
        history.append((stored, ", ".join(changes(before, protocol)) if before else ""))
        before = protocol
    return history[::-1]
