"""The Team and log tab."""

from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from studies.console.access import require_manager, researcher, study_for
from studies.console.attachments import protocol_file
from studies.console.running.forms import ColleagueForm
from studies.console.running.responses import attempt, button_of, confirm, show
from studies.lifecycle import lending, team
from studies.lifecycle.interventions import EXCLUDED
from studies.models import AuditEntry, Cohort, Participant, ProtocolVersion, Study
from studies.participation.cohorts import MAX_BACKGROUND_CLICKS
from studies.protocol import Protocol
from studies.protocol.amendments import changes

PAGE_SIZE = 30


@login_required
@require_safe
def team_and_log(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, study_for(request, slug), ColleagueForm())


@button_of("team")
def add(request: HttpRequest, slug: str) -> HttpResponse:
    study, form = _managed(request, slug), ColleagueForm(request.POST)
    if not form.is_valid():
        return _page(request, study, form)
    team.add_colleague(study, form.cleaned_data["user"], researcher(request))
    messages.success(request, f"{form.cleaned_data['user']} is on the team.")
    return redirect("console:team", slug)


@button_of("team")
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
def lend(request: HttpRequest, slug: str, borrower: str) -> HttpResponse:
    study, back = study_for(request, slug), reverse("console:team", args=[slug])
    if (other := lending.borrowers(study).filter(slug=borrower).first()) is None:
        return _no_borrower(request, borrower, back)
    if request.method == "POST":
        done = f"“{borrower}” can now start from this study's clicks."
        return attempt(request, lambda: lending.lend(study, other, researcher(request)), done, back)
    effects = [
        f"Its team is {', '.join(map(str, other.team())) or 'the admins'}, and its owner can add others.",
        "They can preview, pilot, dry-run and open it on the clicks of this study's participants or pilot: the last "
        f"{MAX_BACKGROUND_CLICKS:,} only. Its exports show which articles were opened, and participants' codes.",
        "Each use is logged here. Check that your participants' consent covers it.",
    ]
    return confirm(request, study, "team", f"Lend this study's clicks to “{borrower}”?", effects, "Lend them", back)


@login_required
def stop_lending(request: HttpRequest, slug: str, borrower: str) -> HttpResponse:
    study, back = study_for(request, slug), reverse("console:team", args=[slug])
    if (other := lending.borrowers(study).filter(slug=borrower).first()) is None:
        return _no_borrower(request, borrower, back)
    if request.method == "POST":
        done = f"“{borrower}” can take no more of this study's clicks."
        return attempt(request, lambda: lending.stop_lending(study, other, researcher(request)), done, back)
    effects = ["It can start nothing new on this study's clicks.", "What it has started keeps the clicks that it took."]
    return confirm(request, study, "team", f"Stop lending to “{borrower}”?", effects, "Stop lending", back)


@login_required
@require_safe
def version(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stored = get_object_or_404(_versions_of(study_for(request, slug)), number=number)
    return protocol_file(Protocol.from_stored(stored.design), f"{slug}-version-{number}")


def _no_borrower(request: HttpRequest, slug: str, back: str) -> HttpResponse:
    messages.error(request, f"No study “{slug}” names this one as its background, so nothing was changed.")
    return redirect(back)


def _managed(request: HttpRequest, slug: str) -> Study:
    return require_manager(request, study_for(request, slug))


def _page(request: HttpRequest, study: Study, form: ColleagueForm) -> HttpResponse:
    page = Paginator(study.audit_log.order_by("-id"), PAGE_SIZE).get_page(request.GET.get("page"))
    entries = list(page)
    reasons = _exclusion_reasons(study, entries)
    context = {
        "may_manage": team.may_manage(study, researcher(request)),
        "colleagues": study.colleagues.order_by("username"),
        "log": [(entry, reasons.get(entry.pk)) for entry in entries],
        "borrowers": [(other, other.may_draw_on(study)) for other in lending.borrowers(study)],
        "loans": list(study.lends_to.all()),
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
        protocol = Protocol.from_stored(stored.design)
        history.append((stored, ", ".join(changes(before, protocol)) if before else ""))
        before = protocol
    return history[::-1]
