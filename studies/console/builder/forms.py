"""The form that edits any one part of a protocol."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from django import forms
from django.http import HttpRequest
from pydantic import ValidationError

from studies.console.builder.fields import field_for
from studies.models import Study
from studies.protocol.base import Part
from studies.protocol.files import describe
from studies.protocol.reference import settings_of

P = TypeVar("P", bound=Part)

# A rule that ties several settings together is reported without a place. Its words say which field mends it.
FIELD_BY_PHRASE = {
    "options are named": "options",
    "are named": "name",
    "needs a date": "date",
    "needs an amount": "amount",
    "days at most": "amount",
    "two labels": "labels",
    "a condition to start in": "condition",
    "has no path": "paths",
    "a bar needs": "show",
    "two options": "options",
    "above the maximum": "minimum",
    "cannot be checked": "check",
    "accept needs": "accept",
    "set id_parameter": "id_parameter",
    "return_url": "return_url",
    "closes before": "closes",
    "name the study": "study",
    "no background to learn": "learn_from",
    "name the questionnaire scale": "scale",
    "is taken": "slug",
}


class Layout(NamedTuple):
    """Settings that are not in `main` go under “More settings”, so a new one in the schema appears by itself."""

    main: Sequence[str]
    when: Mapping[str, tuple[str, Sequence[str]]] = {}
    """A setting applies only when another has one of some values."""


class Row(NamedTuple):
    field: forms.BoundField
    depends_on: str
    values: str


def sentence(message: str) -> str:
    starts_with_name = "_" in message.split(" ")[0]
    return (message if starts_with_name else message[:1].upper() + message[1:]).rstrip(".") + "."


class BuilderForm(forms.Form):
    layout: Layout | None = None
    use_required_attribute = False

    def refuse(self, message: str) -> None:
        """Puts each line on the field that mends it, if this form has that field."""
        for line in message.splitlines():
            named = (name for phrase, name in FIELD_BY_PHRASE.items() if phrase in line and name in self.fields)
            self.add_error(next(named, None), sentence(line))

    def main_rows(self) -> list[Row]:
        names = self.layout.main if self.layout else [field.name for field in self.visible_fields()]
        return [self._row(name) for name in names if name in self.fields]

    def more_rows(self) -> list[Row]:
        main = {row.field.name for row in self.main_rows()}
        return [self._row(field.name) for field in self.visible_fields() if field.name not in main]

    def more_is_open(self) -> bool:
        return any(row.field.errors for row in self.more_rows())

    def _row(self, name: str) -> Row:
        depends_on, values = self.layout.when.get(name, ("", ())) if self.layout else ("", ())
        return Row(self[name], depends_on, " ".join(values))


class EditForm(BuilderForm):
    """Remembers which revision of the study it was filled from."""

    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, study: Study, initial: Mapping[str, Any]) -> None:
        posted = request.method == "POST"
        super().__init__(
            request.POST.copy() if posted else None,
            request.FILES if posted else None,
            initial={**initial, "revision": study.revision},
        )
        self.frozen = study.state != "draft"
        self.saved_meanwhile: list[tuple[str, str]] | None = None

    def lose_conflict(self) -> None:
        """Keeps the typing, lists where it differs from what is now saved, and lets the next save go through."""
        differing = [self[name] for name in self.changed_data if name != "revision" and name in self.initial]
        self.saved_meanwhile = [(str(each.label), str(each.field.prepare_value(each.initial))) for each in differing]
        self.data["revision"] = self.initial["revision"]  # type: ignore[index]


class PartForm(EditForm, Generic[P]):
    """After validation, `part` is the edited part. A setting that was left alone keeps its exact value."""

    part: P
    layout: Layout

    def __init__(
        self,
        request: HttpRequest,
        study: Study,
        start: P,
        layout: Layout,
        choices: Mapping[str, Mapping[str, str]] | None = None,
        leave_out: Sequence[str] = (),
    ) -> None:
        super().__init__(request, study, dict(start))
        self.start, self.layout = start, layout
        self.settings = {
            name: setting
            for name, setting in settings_of(type(start)).items()
            if setting.kind not in ("part", "mapping") and name not in leave_out
        }
        for name, setting in self.settings.items():
            self.fields[name] = field_for(setting, (choices or {}).get(name), frozen=self.frozen)

    def clean(self) -> None:
        values = dict(self.start)
        for name in self.settings.keys() & self.cleaned_data.keys() & set(self.changed_data):
            typed = self.cleaned_data[name]
            values[name] = None if typed == "" and self.settings[name].nullable else typed
        for name, (other, wanted) in self.layout.when.items():
            if name in self.settings and values[other] not in wanted and not self.fields[name].disabled:
                values[name] = self.settings[name].default
                self.errors.pop(name, None)
        if self.errors:
            return
        try:
            self.part = type(self.start).model_validate(values)
        except ValidationError as error:
            for fault in error.errors():
                place = fault["loc"][0] if fault["loc"] else None
                if place in self.fields:
                    self.add_error(str(place), sentence(describe(fault)))
                else:
                    self.refuse(describe(fault))
