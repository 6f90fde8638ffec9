"""Forms for choosing a file, and how it is read."""

from dataclasses import asdict
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.files.uploadedfile import UploadedFile

from studies.console.newsroom.forms import WebAddressField
from studies.console.table_form import LayoutForm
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


@cache
def zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone) for zone in ["UTC", *sorted(name for name in available_timezones() if "/" in name)]]


def within_limit(upload: UploadedFile) -> None:
    if (upload.size or 0) > MAX_FILE_BYTES:
        raise forms.ValidationError(TOO_LARGE)


class SourceForm(forms.Form):
    file = forms.FileField(
        required=False,
        validators=[within_limit],
        widget=file_input(MAX_FILE_BYTES, TOO_LARGE),
        help_text=f"CSV, Excel, JSON, Parquet, a saved feed, or a zip of a table and its pictures, up to {LIMIT}.",
    )
    address = WebAddressField(label="Or a web address", required=False, help_text="Of such a file or feed. Read once.")

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["address"]):
            raise forms.ValidationError("Choose a file or give an address, one of the two.")


class ImportOptionsForm(LayoutForm):
    """Its own fields are named as those of Options."""

    DEFAULTS: dict[str, Any] = {"time_zone": "UTC"}

    date_order = forms.ChoiceField(
        required=False,
        choices=[("", "As the file shows"), ("dmy", "dmy: 03/04 is 3 April"), ("mdy", "mdy: 03/04 is March 4")],
    )
    time_zone = forms.ChoiceField(choices=zone_choices, initial="UTC", help_text="Of times that name none.")
    skip_bad_rows = forms.BooleanField(required=False, help_text="Otherwise one bad row stops the whole import.")

    def __init__(self, data: Any) -> None:
        super().__init__(data or self.DEFAULTS)

    def options(self) -> dict[str, Any]:
        """For Options.from_console, of the choices that are valid."""
        layout = asdict(self.layout())
        given = {name: value for name, value in self.cleaned_data.items() if not name.startswith("column_")}
        return given | layout | {"date_order": given.get("date_order") or None}


class ArticleOptionsForm(ImportOptionsForm):
    COLUMNS = ARTICLE_FIELDS
    DEFAULTS = {"time_zone": "UTC", "find_places": True, "pictures": True}

    category = forms.CharField(max_length=100, required=False, help_text="For every article, in place of its own.")
    source = forms.CharField(max_length=190, required=False, help_text="For articles that name none.")
    licence = forms.CharField(max_length=190, required=False, help_text="For articles that name none.")
    find_places = forms.BooleanField(label="Find places in the text where none are given", required=False)
    pictures = forms.BooleanField(label="Take in pictures", required=False)
    full_text = forms.BooleanField(label="Fetch each article's full text from its link", required=False)


class ClickOptionsForm(ImportOptionsForm):
    COLUMNS = CLICK_FIELDS


class ClickLogForm(forms.Form):
    file = forms.FileField(
        validators=[within_limit],
        widget=file_input(MAX_FILE_BYTES, TOO_LARGE),
        help_text=f"A table of reader, article and time, or a published log such as MIND's, up to {LIMIT}.",
    )
