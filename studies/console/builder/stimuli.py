"""A trial series' table of texts and pictures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from recommender.tabular import InputTable, Outline, TableError, parse_table, without_zero_fraction
from studies.console.builder import edits
from studies.console.builder.editing import act, named, saved, show, study_page
from studies.console.builder.forms import FormLayout, PartForm
from studies.console.builder.steps import step_url
from studies.console.builder.table_import import PASTE, TableImport, TableRead, faults_of
from studies.console.table_form import LayoutForm
from studies.console.uploads import takes_uploads
from studies.models import Study
from studies.models.library import StudyPicture
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.pictures import read_picture, store_picture
from studies.newsroom.sources.bundles import Folder, opened_bundle
from studies.protocol import Protocol
from studies.protocol.steps import Stimulus, TrialSeries
from studies.protocol.steps.series import MOST_STIMULI

COLUMNS = {
    "title": ("title", "headline", "heading"),
    "text": ("text", "body", "content", "message", "statement", "vignette", "teaser", "summary", "stimulus text"),
    "picture": ("picture", "image", "photo", "picture file", "image file", "file", "file name"),
    "name": ("name", "id", "stimulus id", "code", "item", "nr", "no", "#"),
    "description": ("picture description", "alt", "alt text", "description"),
    "pair": ("pair", "pair id"),
}


class StimuliForm(LayoutForm):
    COLUMNS = {
        "title": "Headline",
        "text": "Text",
        "picture": "Picture",
        "name": "Name",
        "description": "Picture's description",
        "pair": "Pair",
    }


class StimulusImport(TableImport[Stimulus]):
    page, noun, most_bytes = "stimuli", "stimuli", 50_000_000
    formats = "CSV, Excel or OpenDocument, or a zip of one with its pictures."

    def __init__(self, request: HttpRequest, study: Study, step: TrialSeries) -> None:
        super().__init__(request, study, step)
        self.step = step

    def choices_form(self, data: Any) -> LayoutForm:
        return StimuliForm(data)

    def read(self, path: Path, form: LayoutForm) -> TableRead[Stimulus]:
        layout = form.layout()
        if path.name == PASTE:
            layout = replace(layout, encoding="utf-8")
        try:
            with opened_bundle(path) as (file, data, folder):
                table = parse_table(data, file, COLUMNS, (), layout, others=True, most_rows=MOST_STIMULI)
                return self._stimuli(table, folder)
        except TableError as error:
            return TableRead([], error.outline, [str(error)])
        except NewsroomError as error:
            return TableRead([], Outline(), [str(error)])

    def with_parts(self, parts: Sequence[Stimulus]) -> Protocol:
        return edits.changed_step(self.protocol, self.step, stimuli=[*self.step.stimuli, *parts])

    def _stimuli(self, table: InputTable, folder: Folder | None) -> TableRead[Stimulus]:
        uploaded = dict(StudyPicture.objects.filter(study=self.study).order_by("id").values_list("file", "name"))
        names = {stimulus.name for stimulus in self.step.stimuli} | set(table.columns.get("name", ()))
        stimuli, faults = [], [str(problem) for problem in table.problems]
        for place, (line, row) in enumerate(table.rows()):
            given = "_".join(without_zero_fraction(row.get("name", "")).split())
            row["name"] = given or edits.free_name("s", names, numbered=True, joint="")
            names.add(row["name"])
            try:
                row["picture"] = _picture(row.get("picture", ""), uploaded, folder)
                columns = {header: cells[place] for header, cells in table.others}
                stimuli.append(Stimulus.model_validate({**row, "columns": columns}))
            except NewsroomError as error:
                faults.append(f"{table.file}, line {line}, picture “{row['picture'][:60]}”: {error}")
            except ValidationError as error:
                faults += faults_of(error, table.file, line)
        return TableRead(stimuli, table.outline, faults or ([] if stimuli else [f"{table.file} has no rows."]))


def _picture(cell: str, uploaded: Mapping[str, str], folder: Folder | None) -> str:
    """The stored name of a picture in the zip, or of one from the Pictures page."""
    if not cell:
        return ""
    if folder:
        return store_picture(read_picture(cell, folder))
    file = cell.replace("\\", "/").rpartition("/")[2]
    if file not in (*uploaded, *uploaded.values()):
        raise NewsroomError("Zip the table together with its pictures, or upload them on the Pictures page first.")
    return uploaded.get(file, file)


@takes_uploads
@study_page
def upload(request: HttpRequest, study: Study, name: str, token: str = "") -> HttpResponse:
    return StimulusImport(request, study, named(study.protocol.steps_of(TrialSeries), name)).respond(token)


@study_page
def edit(request: HttpRequest, study: Study, name: str, stimulus: str) -> HttpResponse:
    protocol = study.protocol
    step = named(protocol.steps_of(TrialSeries), name)
    start = named(step.stimuli, stimulus)
    form = PartForm(request, study, start, FormLayout(["title", "text", "picture", "description", "name"]))

    def edited() -> Protocol:
        stimuli = [form.part if each == start else each for each in step.stimuli]
        return edits.changed_step(protocol, step, stimuli=stimuli)

    if saved(request, study, form, edited):
        return redirect(step_url(study, step))
    shared = {"heading": f"Stimulus: {stimulus}", "back": step_url(study, step), "back_to": "The step"}
    return show(request, study, "edit", shared | {"form": form, "removable": "stimulus"})


@require_POST
@study_page
def remove(request: HttpRequest, study: Study, name: str, stimulus: str = "") -> HttpResponse:
    """All of them when none is named. One of a pair takes the other with it."""
    protocol = study.protocol
    step = named(protocol.steps_of(TrialSeries), name)
    kept = []
    if stimulus:
        gone = named(step.stimuli, stimulus)
        kept = [each for each in step.stimuli if each != gone and not (step.is_paired and each.pair == gone.pair)]
    return act(request, study, lambda: edits.changed_step(protocol, step, stimuli=kept), step_url(study, step))
