"""A step's questions, one at a time."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from studies.console.builder import edits
from studies.console.builder.editing import act, named, saved, show, study_page
from studies.console.builder.fields import LinesField
from studies.console.builder.forms import FormLayout, PartForm
from studies.console.builder.item_cells import numbered_where_blank
from studies.console.builder.starters import starter_item
from studies.console.builder.steps import step_url
from studies.models import Study
from studies.protocol import Protocol
from studies.protocol.questions import CHOICES, SCORED
from studies.protocol.steps import Asking

SCORED_KINDS, NUMERIC_KINDS = ("kind", SCORED), ("kind", ["number", "slider"])
LAYOUT = FormLayout(
    ["text", "kind", "options", "minimum", "maximum", "required", "scale", "reverse", "name"],
    {
        "options": ("kind", [*CHOICES, "slider"]),
        "minimum": NUMERIC_KINDS,
        "maximum": NUMERIC_KINDS,
        "increment": ("kind", ["slider"]),
        "grid": SCORED_KINDS,
        "scale": SCORED_KINDS,
        "reverse": SCORED_KINDS,
        "accept": ("check", ["screening", "attention"]),
    },
)


class OptionsField(LinesField):
    """Empty lines between a scale's two end labels are its other points."""

    def prepare_value(self, value: Any) -> Any:
        return super().prepare_value(numbered_where_blank(value) if isinstance(value, list) else value)

    def to_python(self, value: Any) -> list[str]:
        lines = [line.strip() for line in (self.prepare_value(value) or "").strip().splitlines()]
        labels = [line for line in lines if line]
        return numbered_where_blank(lines) if len(labels) == 2 and len(lines) > 3 else labels


@study_page
def edit(request: HttpRequest, study: Study, name: str, item: str = "") -> HttpResponse:
    """Adds one when no item is named."""
    protocol = study.protocol
    step = named(protocol.steps_of(Asking), name)
    start = named(step.items, item) if item else starter_item(protocol, step)
    form = PartForm(request, study, start, LAYOUT)
    plain = form.fields["options"]
    form.fields["options"] = OptionsField(required=False, help_text=plain.help_text, disabled=plain.disabled)

    def edited() -> Protocol:
        items = [form.part if each == start else each for each in step.items] if item else [*step.items, form.part]
        return edits.with_items(protocol, step, items)

    if saved(request, study, form, edited):
        if request.POST.get("action") != "another":
            return redirect(step_url(study, step))
        messages.success(request, f"Added “{form.part.name}”.")
        return redirect("console:add-item", study.slug, name)
    context = {"form": form, "back": step_url(study, step), "back_to": "The step"}
    if item:
        return show(request, study, "edit", context | {"heading": f"Question: {item}", "removable": "question"})
    return show(request, study, "edit", context | {"heading": "New question", "another": True})


@require_POST
@study_page
def change(request: HttpRequest, study: Study, name: str, item: str) -> HttpResponse:
    protocol = study.protocol
    step = named(protocol.steps_of(Asking), name)
    index, action = step.items.index(named(step.items, item)), request.POST.get("action")
    if action == "remove":
        items = [each for each in step.items if each.name != item]
    else:
        items = edits.moved(step.items, index, -1 if action == "up" else 1)
    return act(request, study, lambda: edits.with_items(protocol, step, items), step_url(study, step))
