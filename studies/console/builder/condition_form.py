"""The form for a condition, a level or the common settings, and the live sample beside it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest, HttpResponse

import recommender
from studies.console.builder.editing import show
from studies.console.builder.forms import EditForm, FormLayout, PartForm, sentence
from studies.console.builder.vocabulary import choice_label, explainer_label, ranker_label
from studies.models import Study
from studies.protocol import Condition, ProtocolError
from studies.protocol.cards import CardSettings
from studies.protocol.conditions import live_rankers
from studies.protocol.factors import SETTINGS, Settings
from studies.protocol.lists import ListSettings

P = TypeVar("P", bound=Condition | Settings)

FOLDS = {"More about the list": ListSettings.model_fields, "More about the card": CardSettings.model_fields}
OF_CONDITION = FormLayout(
    ["name", "label", "show", "placement", "ranker", "explainer", "says", "badge"],
    {"content_share": ("explainer", ["explore"])},
    FOLDS,
)
OF_LEVEL = FormLayout(["name", "label", "show", "says", "badge", "draw", "ranker", "only", "emptied"], folds=FOLDS)
EMPTY: dict[str, object] = {
    **dict.fromkeys(("says", "badge", "byline"), ""),
    **{name: [] for name, field in SETTINGS.items() if isinstance(field.default, list)},
    **{name: {} for name in ("options", "pinned", "mix")},
}
"""The settings that can be without a value, where a blank field in a level's form only leaves them as they are."""


class ConditionForm(PartForm[P]):
    def __init__(
        self,
        request: HttpRequest,
        study: Study,
        start: P,
        leave_out: Sequence[str] = (),
        inherits: Sequence[Mapping[str, Any]] = (),
    ) -> None:
        """`inherits` are the settings that a level would otherwise have, besides the defaults."""
        is_whole = isinstance(start, Condition)
        super().__init__(request, study, start, OF_CONDITION if is_whole else OF_LEVEL, _choices(start), leave_out)
        if is_whole:
            return
        for field in self.fields.values():
            if isinstance(field.widget, forms.Select):
                choices: Any = field.widget.choices
                field.widget.choices = [
                    (key, "Unchanged" if key in ("", "unknown") else label) for key, label in choices
                ]
        self._offer_emptying(inherits)

    def typed_values(self) -> dict[str, Any]:
        values = super().typed_values()
        if "emptied" in self.fields:
            for name in self._can_be_emptied:
                was_just_typed = name in self.changed_data and values[name]
                if name in self.cleaned_data.get("emptied", ()) and not was_just_typed:
                    values[name] = EMPTY[name]
                elif not values[name]:
                    values[name] = None
        return values

    def _offer_emptying(self, inherits: Sequence[Mapping[str, Any]]) -> None:
        self._can_be_emptied = [
            name
            for name in EMPTY
            if name in self.settings and (SETTINGS[name].default or any(each.get(name) for each in inherits))
        ]
        self.fields["emptied"] = forms.MultipleChoiceField(
            label="Go without",
            help_text="A blank field changes nothing. Tick a setting to have none of it here.",
            choices=[(name, self.fields[name].label) for name in self._can_be_emptied],
            widget=forms.CheckboxSelectMultiple,
            required=False,
            disabled=self.frozen,
        )
        self.initial["emptied"] = [name for name in self._can_be_emptied if self.initial[name] == EMPTY[name]]


def is_live_sample(request: HttpRequest) -> bool:
    """The form is sent as it is typed, and nothing is saved."""
    return request.method == "POST" and "HX-Request" in request.headers


def live_sample(
    request: HttpRequest, study: Study, form: EditForm, sample: Callable[[], dict[str, Any]]
) -> HttpResponse:
    if not form.is_valid():
        faults = [str(error) for errors in form.errors.values() for error in errors]
        return show(request, study, "sample", {"faults": faults})
    try:
        return show(request, study, "sample", sample())
    except ProtocolError as error:
        return show(request, study, "sample", {"faults": [sentence(line) for line in str(error).splitlines()]})


def _choices(start: Condition | Settings) -> dict[str, Mapping[str, str]]:
    """What is saved is always among them, even when its plug-in is gone."""
    rankers, saved = live_rankers(), dict(start)
    return {
        "ranker": {name: ranker_label(name) for name in (*rankers, saved["ranker"]) if name},
        "explainer": {name: explainer_label(name) for name in (*recommender.explainers(), saved["explainer"]) if name},
        "paths": {path: choice_label("paths", path) for info in rankers.values() for path in info.paths},
    }
