"""Forms for choosing a file, and how it is read."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.files.uploadedfile import UploadedFile

from studies.console.newsroom.forms import WebAddressField
from studies.console.uploads import LIMIT, TOO_LARGE, file_input
from studies.newsroom.options import MAX_FILE_BYTES

ARTICLE_FIELDS = {
    "title": "Headline",
    "summary": "Description",
    "body": "Text",
    "category": "Category",
    "locations": "Places",
    "published": "Date",
    "id": "Id",
    "url": "Link",
    "source": "Source",
    "licence": "Licence",
    "picture": "Picture",
}
CLICK_FIELDS = {"user": "Reader", "article": "Article", "time": "Time", "session": "Session"}
LEFT_OUT = "(none)"


@cache
def time_zones() -> list[tuple[str, str]]:
    return [(zone, zone) for zone in ["UTC", *sorted(name for name in available_timezones() if "/" in name)]]


def within_limit(upload: UploadedFile) -> None:
    if (upload.size or 0) > MAX_FILE_BYTES:
        raise forms.ValidationError(TOO_LARGE)


class SourceForm(forms.Form):
    file = forms.FileField(
        required=False,
        validators=[within_limit],
        widget=file_input(MAX_FILE_BYTES, TOO_LARGE),
        help_text=f"CSV, TSV, Excel, JSON, JSON Lines, MIND's news.tsv or a saved feed, up to {LIMIT}.",
    )
    address = WebAddressField(label="Or a web address", required=False, help_text="Of such a file or feed. Read once.")

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["address"]):
            raise forms.ValidationError("Choose a file or give an address, one of the two.")


class TableForm(forms.Form):
    """Its fields are named as those of Options, but for the columns."""

    date_order = forms.ChoiceField(
        required=False,
        choices=[("", "As the file shows"), ("dmy", "dmy: 03/04 is 3 April"), ("mdy", "mdy: 03/04 is March 4")],
    )
    time_zone = forms.ChoiceField(choices=time_zones, initial="UTC", help_text="Of times that name none.")
    skip_bad_rows = forms.BooleanField(required=False, help_text="Otherwise one bad row stops the whole import.")

    def columns(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column_")]

    def options(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if name != "file"}
        headers = {field.name.removeprefix("column_"): given.pop(field.name) for field in self.columns()}
        columns = {name: "" if header == LEFT_OUT else header for name, header in headers.items() if header}
        return given | {"columns": columns, "date_order": given["date_order"] or None}


class ArticleOptionsForm(TableForm):
    category = forms.CharField(max_length=100, required=False, help_text="For every article, in place of its own.")
    source = forms.CharField(max_length=190, required=False, help_text="For articles that name none.")
    licence = forms.CharField(max_length=190, required=False, help_text="For articles that name none.")
    find_places = forms.BooleanField(label="Find places in the text where none are given", required=False)
    pictures = forms.BooleanField(label="Download pictures", required=False)
    full_text = forms.BooleanField(label="Fetch each article's full text from its link", required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data or {"time_zone": "UTC", "find_places": True, "pictures": True})
        for name, label in ARTICLE_FIELDS.items():
            self.fields[f"column_{name}"] = forms.CharField(label=label, required=False)

    def offer(self, header: Sequence[str], headed: Mapping[str, str]) -> None:
        """The file's headers become the choices, once it has been read with the choices made so far."""
        if not header:
            self["column_title"].label = "Header of the column of headlines"
            self["column_title"].help_text = "Type it if it is not found, and then update the preview."
            return
        for name in ARTICLE_FIELDS:
            automatic = "Automatic" if self.data.get(f"column_{name}") else headed.get(name, "None found")
            others = [(cell, cell[:60]) for cell in header[:200] if cell and cell != automatic]
            choices = [("", automatic), *others, *([] if name == "title" else [(LEFT_OUT, "Leave out")])]
            self.fields[f"column_{name}"].widget = forms.Select(choices=choices)


class ClickLogForm(TableForm):
    file = forms.FileField(
        validators=[within_limit],
        widget=file_input(MAX_FILE_BYTES, TOO_LARGE),
        help_text=f"A table of reader, article and time, or a Globo, Adressa or Deskdrop log, up to {LIMIT}.",
    )

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files)
        for name, label in CLICK_FIELDS.items():
            self.fields[f"column_{name}"] = forms.CharField(label=f"{label} column", required=False)
