"""Factors, their levels, and the settings that all crossed conditions share."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from studies.console.builder import edits, factor_edits
from studies.console.builder.condition_form import ConditionForm, is_live_sample, live_sample
from studies.console.builder.editing import act, design_url, named, saved, show, study_page
from studies.console.builder.fields import LinesField
from studies.console.builder.forms import FormLayout, PartForm
from studies.console.builder.sample_card import sample_card
from studies.console.builder.summaries import settings_summary
from studies.models import Study
from studies.protocol import Condition, Factor, Level, Protocol, ProtocolError
from studies.protocol.crossing import LONGEST_NAME
from studies.protocol.factors import Settings
from studies.protocol.lists import ListSettings

LAYOUT = FormLayout(["name", "varies", "levels"])


class NewFactorForm(PartForm[Factor]):
    """Takes the levels' names. What each level changes is set on its own page."""

    def __init__(self, request: HttpRequest, study: Study) -> None:
        super().__init__(request, study, Factor.model_construct(name="", levels=[]), LAYOUT)
        self.fields["levels"] = LinesField(help_text="Their names, one on each line. Put the control first.")

    def typed_values(self) -> dict[str, Any]:
        names = self.cleaned_data.get("levels", [])
        if len(names) == 1:
            names = [name.strip() for name in names[0].split(",")]
        levels = [_new_level(words, number) for number, words in enumerate(names, 1)]
        values = super().typed_values()
        return values | {"name": _as_name(values["name"]) or values["name"], "levels": levels}


@study_page
def add(request: HttpRequest, study: Study) -> HttpResponse:
    form = NewFactorForm(request, study)
    if saved(request, study, form, lambda: factor_edits.add_factor(study.protocol, form.part)):
        return redirect(_factor_url(study, form.part))
    return show(request, study, "edit", {"form": form, "heading": "New factor", "about": Factor.__doc__})


@study_page
def edit(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    protocol = study.protocol
    factor = named(protocol.factors, name)
    form = PartForm(request, study, factor, LAYOUT)
    if saved(request, study, form, lambda: factor_edits.replace_factor(protocol, factor, form.part)):
        return redirect(design_url(study))
    context = {"form": form, "heading": f"Factor: {name}", "removable": "factor", "factor": factor}
    levels = [(level, settings_summary(level) or "Changes nothing on the list") for level in factor.levels]
    return show(request, study, "factor", context | {"levels": levels})


@require_POST
@study_page
def remove(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    protocol = study.protocol
    factor = named(protocol.factors, name)
    return act(request, study, lambda: factor_edits.remove_factor(protocol, factor), design_url(study))


@study_page
def edit_level(request: HttpRequest, study: Study, name: str, level: str = "") -> HttpResponse:
    """Adds one when none is named."""
    protocol = study.protocol
    factor = named(protocol.factors, name)
    old = named(factor.levels, level) if level else None
    start = old or Level(name=edits.free_name("level", [each.name for each in factor.levels], numbered=True))
    leave_out = list(ListSettings.model_fields) if factor.varies == "card" else []
    inherits = list(map(dict, protocol.conditions)) if factor.varies == "card" else [protocol.common.settings]
    form = ConditionForm(request, study, start, leave_out, inherits)

    def edited() -> Protocol:
        return factor_edits.with_level(protocol, factor, old, form.part)

    if is_live_sample(request):
        return live_sample(request, study, form, lambda: _level_sample(edited(), factor, form.part))
    if saved(request, study, form, edited):
        return redirect(_factor_url(study, factor))
    context = {
        "form": form,
        "heading": f"{name}: {level}" if level else f"New level of {name}",
        "about": "Set only what makes this level differ. What you leave empty is as in the other conditions.",
        "removable": "level" if level else "",
        "back": _factor_url(study, factor),
        "back_to": "Factor",
        "live": True,
    }
    return show(request, study, "edit", context | _level_sample(protocol, factor, old or factor.levels[0]))


@require_POST
@study_page
def remove_level(request: HttpRequest, study: Study, name: str, level: str) -> HttpResponse:
    protocol = study.protocol
    factor = named(protocol.factors, name)
    old = named(factor.levels, level)
    return act(request, study, lambda: factor_edits.with_level(protocol, factor, old, None), _factor_url(study, factor))


@study_page
def common(request: HttpRequest, study: Study) -> HttpResponse:
    protocol = study.protocol
    form: ConditionForm[Settings] = ConditionForm(request, study, protocol.common)

    def edited() -> Protocol:
        return edits.changed(protocol, common=form.part)

    if is_live_sample(request):
        return live_sample(request, study, form, lambda: _first_sample(edited()))
    if saved(request, study, form, edited):
        return redirect(design_url(study))
    about = "These hold in every condition that the factors make, unless a level says otherwise."
    context = {"form": form, "heading": "Common settings", "about": about, "live": True}
    return show(request, study, "edit", context | _first_sample(protocol))


def every_cell(protocol: Protocol) -> list[Condition]:
    """The compared conditions, each under every combination of the card factors."""
    return [cell for name in edits.comparable(protocol) for cell in protocol.card_conditions(protocol.condition(name))]


def _level_sample(protocol: Protocol, factor: Factor, level: Level) -> dict[str, Any]:
    cells = [cell for cell in every_cell(protocol) if cell.levels.get(factor.name) == level.name]
    return _explained_sample(protocol, cells or protocol.card_conditions(Condition(name="sample")))


def _first_sample(protocol: Protocol) -> dict[str, Any]:
    cells = every_cell(protocol)
    if not cells:
        raise ProtocolError("add a factor first")
    return _explained_sample(protocol, cells)


def _explained_sample(protocol: Protocol, cells: list[Condition]) -> dict[str, Any]:
    """A cell that hides the explanation may hide what is being edited, so it is the last choice."""
    return sample_card(protocol, next((cell for cell in cells if cell.show != "none"), cells[0]))


def _new_level(words: str, number: int) -> dict[str, str]:
    """What was typed stays as the label where it cannot be the name."""
    name = _as_name(words) or f"level-{number}"
    return {"name": name, "label": "" if name == words else words}


def _as_name(words: str) -> str:
    """“Fox (right)” as “fox-right”. Empty for words with no Latin letter or digit."""
    return words if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", words) else slugify(words)[:LONGEST_NAME]


def _factor_url(study: Study, factor: Factor) -> str:
    return reverse("console:edit-factor", args=[study.slug, factor.name])
