"""The list of studies, one study's design on a page, and what is done to a design as a whole."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from studies.console.access import require_manager, researcher
from studies.console.builder import summaries
from studies.console.builder.editing import design_url, show, study_page
from studies.console.builder.edits import is_pinned
from studies.console.builder.factors import every_cell
from studies.console.builder.forms import sentence
from studies.console.builder.sample_card import sample_card
from studies.console.builder.vocabulary import STEPS, choice_label
from studies.lifecycle import preflight
from studies.lifecycle.drafting import delete_draft
from studies.lifecycle.opening import start_preview
from studies.lifecycle.team import may_manage
from studies.models import Cohort, Collection, Participant, Study
from studies.participation.addresses import entry_path
from studies.protocol import ProtocolError

MOST_SAMPLES = 36
TONES = 6  # the colours that builder.css has for conditions


@login_required
def studies(request: HttpRequest) -> HttpResponse:
    visible = Study.visible_to(researcher(request))
    real = Cohort.objects.filter(study__in=visible, kind=Cohort.Kind.REAL).annotate(
        joined=Count("participants"),
        finished=Count("participants", filter=Q(participants__status=Participant.Status.FINISHED)),
    )
    cohorts = {cohort.study_id: cohort for cohort in real}
    rows = [(study, cohorts.get(study.pk)) for study in visible.select_related("owner").order_by("-created_at", "-id")]
    return render(request, "console/builder/studies.html", {"rows": rows, "has_articles": Collection.objects.exists()})


@study_page
def design(request: HttpRequest, study: Study) -> HttpResponse:
    protocol = study.protocol
    tones = {condition.name: index % TONES for index, condition in enumerate(protocol.conditions)}
    movable = [step for step in protocol.steps if not is_pinned(step)]
    steps = [
        {
            "step": step,
            "noun": STEPS[step.kind][0],
            "icon": STEPS[step.kind][1],
            "summary": summaries.step_summary(step),
            "up": step in movable[1:],
            "down": step in movable[:-1],
            "movable": step in movable,
        }
        for step in protocol.steps
    ]
    context = {
        "steps": steps,
        "factors": [(each, choice_label("varies", each.varies)) for each in protocol.factors],
        "crossed": any(each.crossed for each in protocol.conditions),
        "crosses_people": bool(protocol.person_factors),
        "common": summaries.settings_summary(protocol.common),
        "conditions": [
            (each, tones[each.name], summaries.condition_summary(each))
            for each in protocol.conditions
            if not each.crossed
        ],
        "phases": [(phase.name, summaries.ending(phase)) for phase in protocol.phases],
        "groups": [(group.name, [(name, tones[name]) for name in group.order]) for group in protocol.groups],
        "schemes": summaries.schemes(protocol),
        "settings": summaries.setting_summaries(protocol),
        "may_delete": may_manage(study, researcher(request)),
    }
    return show(request, study, "design", context)


@study_page
def cells(request: HttpRequest, study: Study) -> HttpResponse:
    """A row for each combination of all factors but the last, whose levels stand side by side."""
    protocol = study.protocol
    every = every_cell(protocol)
    rows: dict[str, list[dict[str, Any]]] = {}
    for cell in every[:MOST_SAMPLES]:
        names = [
            f"{factor.name}: {cell.levels[factor.name]}" for factor in protocol.factors if factor.name in cell.levels
        ]
        *others, last = names if cell.crossed and names else [cell.name, *names]
        sample = {"heading": last, "summary": summaries.list_summary(cell, every), **sample_card(protocol, cell)}
        rows.setdefault(" · ".join(others), []).append(sample)
    return show(request, study, "cells", {"rows": rows.items(), "left_out": max(len(every) - MOST_SAMPLES, 0)})


@study_page
def checks(request: HttpRequest, study: Study) -> HttpResponse:
    """Fetched after the design page has loaded, since a large background takes a while to rehearse on."""
    findings = preflight.check(study, timezone.now())
    return show(request, study, "checks", {"findings": findings, "faults": sum(each.blocking for each in findings)})


@require_POST
@study_page
def preview(request: HttpRequest, study: Study) -> HttpResponse:
    try:
        cohort = start_preview(study, timezone.now(), researcher(request))
    except ProtocolError as error:
        messages.error(request, f"The preview cannot start: {error}.")
        return redirect(design_url(study))
    group = request.POST.get("group") or cohort.protocol.groups[0].name
    return redirect(f"{entry_path(study.slug)}?{urlencode({'key': cohort.key, 'group': group})}")


@study_page
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    require_manager(request, study)
    if request.method != "POST":
        piloted = Participant.objects.filter(cohort__study=study, cohort__kind=Cohort.Kind.PILOT).count()
        return show(request, study, "delete", {"piloted": piloted})
    try:
        delete_draft(study)
    except ProtocolError as error:
        messages.error(request, sentence(str(error)))
        return redirect(design_url(study))
    messages.success(request, f"Deleted the draft “{study.design['title']}”.")
    return redirect("console:studies")
