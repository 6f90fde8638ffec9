"""The form that edits any one part of a protocol."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any, Generic, NamedTuple, TypeVar, cast

from django import forms
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, QueryDict
from pydantic import ValidationError

from studies.console.builder.fields import field_for
from studies.models import Study
from studies.protocol.base import Part
from studies.protocol.fields import as_text
from studies.protocol.reference import settings_of
from studies.protocol.validation import ProtocolError, describe, setting_of

P = TypeVar("P", bound=Part)
Clash = tuple[str, str]  # what two editors both changed, and what the other one saved


class FormLayout(NamedTuple):
    """Settings that are not in `main` go under “More settings”, so a new one in the schema appears by itself."""

    main: Sequence[str]
    when: Mapping[str, tuple[str, Sequence[str]]] = {}
    """A setting applies only when another has one of some values."""
    folds: Mapping[str, Collection[str]] = {}
    """Headings of their own for some of those."""


class Fold(NamedTuple):
    heading: str
    rows: "list[FieldRow]"
    is_open: bool


class FieldRow(NamedTuple):
    field: forms.BoundField
    depends_on: str
    values: str


def sentence(message: str) -> str:
    starts_with_name = "_" in message.split(" ")[0]
    return (message if starts_with_name else message[:1].upper() + message[1:]).rstrip(".") + "."


class BuilderForm(forms.Form):
    layout: FormLayout | None = None
    use_required_attribute = False

    def refuse(self, error: ProtocolError) -> None:
        for line in str(error).splitlines():
            self.add_fault(error.settings.get(line, ""), line)

    def add_fault(self, setting: str, message: str) -> None:
        """On the field that mends it, if this form has that field."""
        self.add_error(setting if setting in self.fields else None, sentence(message))

    def main_rows(self) -> list[FieldRow]:
        names = self.layout.main if self.layout else [field.name for field in self.visible_fields()]
        return [self._row(name) for name in names if name in self.fields]

    def folds(self) -> list[Fold]:
        main = {row.field.name for row in self.main_rows()}
        own = self.layout.folds if self.layout else {}
        rows: dict[str, list[FieldRow]] = {}
        for name in (field.name for field in self.visible_fields() if field.name not in main):
            heading = next((heading for heading in own if name in own[heading]), "More settings")
            rows.setdefault(heading, []).append(self._row(name))
        return [Fold(heading, each, any(row.field.errors for row in each)) for heading, each in rows.items()]

    def _row(self, name: str) -> FieldRow:
        depends_on, values = self.layout.when.get(name, ("", ())) if self.layout else ("", ())
        return FieldRow(self[name], depends_on, " ".join(values))


class EditForm(BuilderForm):
    """Remembers which revision of the study it was filled from, and with what."""

    revision = forms.IntegerField(widget=forms.HiddenInput)
    filled_with = forms.JSONField(widget=forms.HiddenInput, required=False, encoder=DjangoJSONEncoder)

    def __init__(self, request: HttpRequest, study: Study, initial: Mapping[str, Any]) -> None:
        posted = request.method == "POST"
        super().__init__(
            request.POST.copy() if posted else None,
            request.FILES if posted else None,
            initial={**initial, "revision": study.revision, "filled_with": self._stored_values},
        )
        self.frozen = study.state != "draft"
        self.saved_meanwhile: list[Clash] | None = None

    def lose_conflict(self) -> None:
        """Takes what is now saved wherever nothing was typed, lists the clashes, and lets the next save go through."""
        filled_with, stored = self.cleaned_data["filled_with"], self._stored_values()
        self.saved_meanwhile = []
        for name in (name for name in self.changed_data if name in stored):
            earlier = filled_with.get(name) if isinstance(filled_with, dict) else None
            self.saved_meanwhile += self.merge(name, earlier, stored[name])
        self.retype("revision", self.initial["revision"])
        self.retype("filled_with", json.dumps(stored, cls=DjangoJSONEncoder))

    def merge(self, name: str, earlier: Any, stored: Any) -> list[Clash]:
        field, clash = self.fields[name], (str(self[name].label), as_text(stored))
        try:
            earlier = field.to_python(earlier)
        except forms.ValidationError:
            return [clash]
        if not field.has_changed(earlier, self[name].data):
            self.retype(name, stored)
            return []
        return [clash] if field.has_changed(earlier, stored) else []

    def retype(self, name: str, value: Any) -> None:
        """Puts a value into the form as if it had been sent. An empty field or an unticked box sends nothing."""
        if value is None or value is False:
            value = []
        values = value if isinstance(value, list) else [value]
        typed = [each.isoformat() if isinstance(each, date) else as_text(each) for each in values]
        cast(QueryDict, self.data).setlist(name, typed)

    def _stored_values(self) -> dict[str, Any]:
        shown = (field for field in self.visible_fields() if field.name in self.initial)
        return {each.name: each.field.prepare_value(each.initial) for each in shown}


class PartForm(EditForm, Generic[P]):
    """After validation, `part` is the edited part. A setting that was left alone keeps its exact value."""

    part: P
    layout: FormLayout

    def __init__(
        self,
        request: HttpRequest,
        study: Study,
        start: P,
        layout: FormLayout,
        choices: Mapping[str, Mapping[str, str]] | None = None,
        leave_out: Sequence[str] = (),
    ) -> None:
        super().__init__(request, study, dict(start))
        self.start, self.layout = start, layout
        self.settings = {
            name: setting
            for name, setting in settings_of(type(start)).items()
            if setting.kind != "part" and name not in leave_out
        }
        for name, setting in self.settings.items():
            self.fields[name] = field_for(setting, (choices or {}).get(name), frozen=self.frozen)

    def typed_values(self) -> dict[str, Any]:
        values = dict(self.start)
        for name in self.settings.keys() & self.cleaned_data.keys() & set(self.changed_data):
            typed = self.cleaned_data[name]
            values[name] = None if typed in ("", [], {}) and self.settings[name].nullable else typed
        for name, (other, wanted) in self.layout.when.items():
            if name in self.settings and values[other] not in wanted and not self.fields[name].disabled:
                values[name] = self.settings[name].default
                self.errors.pop(name, None)
        return values

    def clean(self) -> None:
        values = self.typed_values()
        if self.errors:
            return
        try:
            self.part = type(self.start).model_validate(values)
        except ValidationError as error:
            for fault in error.errors():
                self.add_fault(str(fault["loc"][0]) if fault["loc"] else setting_of(fault), describe(fault))
