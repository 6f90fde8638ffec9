"""The form field for each kind of question."""

import re
import unicodedata
from typing import Any

from django import forms

from studies.participation.rendering import decimal_mark
from studies.participation.translating import gettext as _
from studies.protocol.questions import Item

MAX_ANSWER_LENGTH = 5_000
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
OTHER_MARKS = str.maketrans({"−": "-", "\N{ARABIC DECIMAL SEPARATOR}": "."})


class LongText(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character, and then sends two."""
        return str(super().to_python(value)).replace("\r\n", "\n")


class Number(forms.FloatField):
    """Typed as text: a browser's own number box drops a decimal mark that is not its language's, so 2,5 became 25."""

    def to_python(self, value: Any) -> Any:
        typed = unicodedata.normalize("NFKC", value or "").strip().translate(OTHER_MARKS)
        ambiguous = THOUSANDS.fullmatch(typed)  # 2,500 is read only where the comma is the study's decimal mark
        if typed and (not NUMBER.fullmatch(typed) or (ambiguous and ambiguous["mark"] != decimal_mark())):
            raise forms.ValidationError(_("Enter one number, with no unit and no mark between thousands."))
        return super().to_python(typed.replace(",", "."))


class Ranks(forms.Field):
    """Each option's rank, in the options' order."""

    widget = forms.SelectMultiple  # for how it reads the form: the page has a select for each option

    def __init__(self, options: int, **settings: Any) -> None:
        super().__init__(**settings)
        self.ranks = [str(rank) for rank in range(1, options + 1)]

    def to_python(self, value: Any) -> list[int]:
        if not any(value or ()):
            return []
        if sorted(value) != sorted(self.ranks):
            raise forms.ValidationError(_("Give each one a place of its own."))
        return [int(rank) for rank in value]


def input_for(item: Item) -> forms.Field:
    refusals = {
        "required": _("Answer this question."),
        "min_value": _("The lowest number that you can give is %(limit_value)s."),
        "max_value": _("The highest number that you can give is %(limit_value)s."),
        "max_length": _("This is too long. The most characters that you can write is %(limit_value)s."),
    }
    shared: dict[str, Any] = {"required": item.required, "error_messages": refusals}
    choices = list(enumerate(item.options, 1))
    match item.kind:
        case "text":
            return LongText(max_length=MAX_ANSWER_LENGTH, widget=forms.Textarea({"rows": 4, "dir": "auto"}), **shared)
        case "number" | "slider":
            low, high = map(_whole, item.ends if item.kind == "slider" else (item.minimum, item.maximum))
            # A phone's decimal keypad has no minus sign.
            keypad = "decimal" if low is not None and low >= 0 else "text"
            box = forms.TextInput({"inputmode": keypad, "class": "number"})
            return Number(min_value=low, max_value=high, widget=box, **shared)
        case "ranking":
            return Ranks(len(item.options), **shared)
        case "multiple":
            return forms.TypedMultipleChoiceField(choices=choices, coerce=int, **shared)
    return forms.TypedChoiceField(choices=choices, coerce=int, empty_value=None, **shared)


def _whole(limit: float | None) -> float | None:
    """So that a message says 18, not 18.0."""
    return int(limit) if limit is not None and limit.is_integer() else limit
