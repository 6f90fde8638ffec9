"""Many questions at once, from a spreadsheet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse

from studies.console.builder import edits
from studies.console.builder.editing import named, study_page
from studies.console.builder.fields import LinesField
from studies.console.builder.item_table import read_items
from studies.console.builder.starters import agreement_labels, item_names
from studies.console.builder.summaries import item_summary
from studies.console.builder.table_import import TableImport, TableRead
from studies.console.table_form import LayoutForm
from studies.console.uploads import takes_uploads
from studies.models import Study
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Asking


class ItemsForm(LayoutForm):
    COLUMNS = {
        "text": "Question",
        "name": "Name",
        "kind": "Kind",
        "options": "Options",
        "points": "Number of points",
        "scale": "Scale",
        "reverse": "Reverse-keyed",
        "required": "Required",
        "optional": "Optional",
        "check": "Use as a check",
        "accept": "Answers that pass",
        "when": "Only when",
    }
    labels = LinesField(
        label="Labels for Likert items that bring none", help_text="From low to high, one on each line.", required=False
    )


class ItemImport(TableImport[Item]):
    page, noun, formats, most_bytes = "items", "questions", "CSV, Excel or OpenDocument.", 1_000_000

    def __init__(self, request: HttpRequest, study: Study, step: Asking) -> None:
        super().__init__(request, study, step)
        self.step = step

    def choices_form(self, data: Any) -> LayoutForm:
        return ItemsForm(data, initial={"labels": agreement_labels(self.protocol.language)})

    def read(self, path: Path, form: LayoutForm) -> TableRead[Item]:
        labels = form.fields["labels"].to_python(form["labels"].value()) or []
        return read_items(path.read_bytes(), path.name, form.layout(), labels, item_names(self.protocol))

    def with_parts(self, parts: Sequence[Item]) -> Protocol:
        return edits.with_items(self.protocol, self.step, [*self.step.items, *parts])

    def described(self, parts: Sequence[Item]) -> list[tuple[Item, str]]:
        return [(item, item_summary(item)) for item in parts]


@takes_uploads
@study_page
def paste(request: HttpRequest, study: Study, name: str, token: str = "") -> HttpResponse:
    return ItemImport(request, study, named(study.protocol.steps_of(Asking), name)).respond(token)
