"""The choices on the Export tab. `Request` checks them, as it does for the command line."""

from django import forms

from studies.exports.formats import FORMATS
from studies.exports.tables import tables_of
from studies.protocol import Protocol

FILTERS = {"step", "group", "time"}


class OneTableForm(forms.Form):
    table = forms.ChoiceField(initial="ratings")
    format = forms.ChoiceField()
    phase = forms.ChoiceField(required=False, label="Phase or step")
    group = forms.ChoiceField(required=False)
    since = forms.DateField(required=False, label="First day", widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, label="Last day", widget=forms.DateInput({"type": "date"}))

    def __init__(self, protocol: Protocol, initial: dict[str, str]) -> None:
        super().__init__(initial=initial)
        choices = {
            "table": [
                (name, name.capitalize())
                for name, table in tables_of(protocol).items()
                if set(table.filters) >= FILTERS
            ],
            "format": [(name, each.label) for name, each in FORMATS.items()],
            "phase": [("", "All"), *((step.name, step.name) for step in protocol.steps if step.kind != "consent")],
            "group": [("", "All"), *((group.name, group.name) for group in protocol.groups)],
        }
        for name, offered in choices.items():
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices, field.required = offered, False
