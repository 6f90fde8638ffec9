"""Adding, editing, moving and removing steps."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from studies.console.builder import edits
from studies.console.builder.editing import act, design_url, named, saved, show, study_page
from studies.console.builder.fields import as_choices
from studies.console.builder.forms import FormLayout, PartForm
from studies.console.builder.starters import starter_step
from studies.console.builder.summaries import item_summary
from studies.console.builder.vocabulary import STEPS
from studies.models import Study
from studies.protocol import Protocol
from studies.protocol.reference import STEP_KINDS
from studies.protocol.steps import Asking, BaseStep, Interests, Reading, Step

COUNTED = ["articles", "active-minutes", "minutes", "hours", "days", "readers"]
ENDING = {"amount": ("ends_by", COUNTED), "date": ("ends_by", ["date"])}
MAIN = {
    "consent": ["title", "text"],
    "page": ["title", "text", "personal_link"],
    "questionnaire": ["title", "text", "shuffle"],
    "interests": ["title", "text", "minimum"],
    "reading": ["ends_by", "amount", "date", "condition", "task", "cards", "text", "question", "labels"],
    "wait": ["ends_by", "amount", "date", "title", "text"],
    "trial-series": ["title", "text", "source", "shows", "trials", "preference"],
    "daily-questions": ["title", "text", "during", "after_articles"],
    "outside-survey": ["title", "text", "address", "return_code"],
    "style-rating": ["question", "labels", "paths", "trials_per_style"],
    "paired-rating": ["question", "actual_question", "labels", "styles", "trials_per_style"],
}


@study_page
def choose_kind(request: HttpRequest, study: Study) -> HttpResponse:
    taken = {step.kind for step in study.protocol.steps if edits.is_pinned(step)}
    kinds = [(kind, *STEPS[kind], model.__doc__) for kind, model in STEP_KINDS.items() if kind not in taken]
    return show(request, study, "kinds", {"kinds": kinds})


@study_page
def add(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    if kind not in STEP_KINDS:
        raise Http404
    protocol = study.protocol
    start = starter_step(protocol, kind)
    form = _form(request, study, protocol, start)
    if not edits.is_pinned(start):
        form.fields["place"] = _place_field(protocol, start)

    def edited() -> Protocol:
        return edits.add_step(protocol, form.part, form.cleaned_data.get("place"))

    if saved(request, study, form, edited):
        return redirect(step_url(study, form.part) if _asks_first(form.part) else design_url(study, "steps"))
    return show(request, study, "edit", _context(study, form, f"New {STEPS[kind][0].lower()}"))


@study_page
def edit(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    protocol = study.protocol
    step = named(protocol.steps, name)
    form = _form(request, study, protocol, step)
    if saved(request, study, form, lambda: edits.replace_step(protocol, step, form.part)):
        return redirect(design_url(study, "steps"))
    noun = STEPS[step.kind][0]
    heading = noun if name == step.kind else f"{noun}: {name}"
    context = _context(study, form, heading) | {"step": step, "removable": "step"}
    if isinstance(step, Asking):
        context["questions"] = [(item, item_summary(item)) for item in step.items]
        return show(request, study, "questionnaire", context)
    return show(request, study, "edit", context)


@require_POST
@study_page
def change(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    protocol = study.protocol
    step = named(protocol.steps, name)
    index, action = protocol.steps.index(step), request.POST.get("action")

    def edited() -> Protocol:
        if action == "remove":
            return edits.remove_step(protocol, step)
        if action == "copy":
            return edits.add_step(protocol, edits.copy_of(protocol, step), index + 1)
        return edits.with_steps(protocol, edits.moved(protocol.steps, index, -1 if action == "up" else 1))

    return act(request, study, edited, design_url(study, "steps"))


def step_url(study: Study, step: BaseStep) -> str:
    return reverse("console:edit-step", args=[study.slug, step.name])


def _form(request: HttpRequest, study: Study, protocol: Protocol, step: Step) -> PartForm[Step]:
    conditions = as_choices(condition.name for condition in protocol.conditions)
    choices = {"condition": {name: f"“{name}” for everyone" for name in conditions}}
    choices["during"] = as_choices(each.name for each in protocol.steps_of(Reading))
    layout = FormLayout(["name", "place", *MAIN.get(step.kind, MAIN["consent"])], ENDING)
    return PartForm(request, study, step, layout, choices, leave_out=["when"] if edits.is_pinned(step) else [])


def _asks_first(step: Step) -> bool:
    """Whether a new one is of no use until it has questions."""
    return isinstance(step, Asking) and not isinstance(step, Reading)


def _place_field(protocol: Protocol, new: Step) -> forms.Field:
    """Last by default, but interests go before the first list, which they fill."""
    places = {index: step.name for index, step in enumerate(protocol.steps) if index or not edits.is_pinned(step)}
    choices = [(index, f"Before “{name}”") for index, name in places.items() if index < protocol.end_index]
    readings = [index for index, step in enumerate(protocol.steps) if isinstance(step, Reading)]
    return forms.TypedChoiceField(
        choices=[*choices, ("", "Last, before the debrief")],
        initial=readings[0] if readings and isinstance(new, Interests) else "",
        coerce=int,
        empty_value=None,
        required=False,
    )


def _context(study: Study, form: PartForm[Step], heading: str) -> dict[str, Any]:
    return {"form": form, "heading": heading, "about": form.start.__doc__, "back": design_url(study, "steps")}
