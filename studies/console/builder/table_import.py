"""Adding a step's parts from pasted cells or a file: upload, see how it was read, then add exactly that, once."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from pydantic import ValidationError

from recommender.tabular import Outline
from studies.console.access import researcher
from studies.console.builder.editing import show
from studies.console.builder.fields import TextField
from studies.console.builder.forms import BuilderForm, sentence
from studies.console.builder.steps import step_url
from studies.console.table_form import LayoutForm
from studies.console.uploads import file_input
from studies.lifecycle.drafting import EditConflict, save_design
from studies.models import Study
from studies.newsroom.errors import NewsroomError
from studies.newsroom.sources.uploads import discard_upload, keep_upload, upload_path
from studies.protocol import Protocol, ProtocolError
from studies.protocol.base import Part
from studies.protocol.steps import BaseStep
from studies.protocol.validation import describe

P = TypeVar("P", bound=Part)

PASTE = "the pasted text"
MOST_REPORTED = 10


@dataclass
class TableRead(Generic[P]):
    parts: list[P]
    outline: Outline
    faults: list[str]


def faults_of(error: ValidationError, file: str, line: int) -> list[str]:
    faults = []
    for fault in error.errors():
        column = "".join(f", column {name}" for name in fault["loc"][:1])
        faults.append(f"{file}, line {line}{column}: {describe(fault)}")
    return faults


class RowsForm(BuilderForm):
    rows = TextField(
        label="Pasted rows", required=False, strip=False, widget=forms.Textarea({"rows": 9, "class": "code"})
    )

    def __init__(self, request: HttpRequest, most_bytes: int, formats: str) -> None:
        super().__init__(*((request.POST, request.FILES) if request.method == "POST" else ()))
        self.most_bytes, self.too_large = most_bytes, f"This page takes {most_bytes // 10**6} MB at most."
        self.fields["file"] = forms.FileField(
            label="Or a file", required=False, help_text=formats, widget=file_input(most_bytes, self.too_large)
        )

    def clean(self) -> None:
        rows, file = self.cleaned_data.get("rows", ""), self.cleaned_data.get("file")
        if not self.errors and bool(rows.strip()) == bool(file):
            raise forms.ValidationError("Either paste some rows or choose a file.")
        if (file.size if file else len(rows.encode())) > self.most_bytes:
            raise forms.ValidationError(self.too_large)

    def keep(self) -> str:
        rows, file = self.cleaned_data["rows"], self.cleaned_data["file"]
        return keep_upload(file.name, file.chunks()) if file else keep_upload(PASTE, [rows.encode()])


class TableImport(ABC, Generic[P]):
    """One page for one step. The upload's token is in the address, and the upload goes when its rows are added."""

    page: ClassVar[str]  # templates: <page>_upload.html and <page>_preview.html
    noun: ClassVar[str]  # in the plural
    formats: ClassVar[str]
    most_bytes: ClassVar[int]

    def __init__(self, request: HttpRequest, study: Study, step: BaseStep) -> None:
        self.request, self.study, self.protocol = request, study, study.protocol
        self.back = step_url(study, step)

    @abstractmethod
    def choices_form(self, data: Any) -> LayoutForm: ...

    @abstractmethod
    def read(self, path: Path, form: LayoutForm) -> TableRead[P]: ...

    @abstractmethod
    def with_parts(self, parts: Sequence[P]) -> Protocol: ...

    def described(self, parts: Sequence[P]) -> Sequence[object]:
        """For the preview's template."""
        return parts

    def respond(self, token: str) -> HttpResponse:
        if not token:
            return self._upload()
        try:
            return self._preview(token, upload_path(token))
        except (NewsroomError, FileNotFoundError):
            messages.info(self.request, f"Those {self.noun} have been added already, or were uploaded over a day ago.")
            return redirect(self.back)

    def _upload(self) -> HttpResponse:
        form = RowsForm(self.request, self.most_bytes, self.formats)
        if form.is_valid():
            return redirect(f"{self.request.path}{form.keep()}/")
        return self._show("upload", {"form": form})

    def _preview(self, token: str, path: Path) -> HttpResponse:
        sent = self.request.POST
        form = self.choices_form(sent if self.request.method == "POST" else None)
        found = self.read(path, form)
        form.offer(found.outline)
        faults, notice, previewed = found.faults, "", self._digest(found.parts)
        try:
            edited = None if faults else self.with_parts(found.parts)
            if edited and sent.get("action") == "add" and form.is_valid():
                if sent.get("previewed") != previewed:
                    raise EditConflict
                save_design(self.study, edited, self.study.revision, researcher(self.request), timezone.now())
                discard_upload(token)
                messages.success(self.request, f"Added the {self.noun}: {len(found.parts)} in all.")
                return redirect(self.back)
        except EditConflict:
            notice = "Nothing was added yet, because your choices or the study have changed since the last preview."
        except ProtocolError as error:
            faults = [sentence(line) for line in str(error).splitlines()]
        context = {"form": form, "parts": self.described(found.parts), "previewed": previewed, "notice": notice}
        return self._show("preview", context | {"faults": faults[:MOST_REPORTED], "all_faults": len(faults)})

    def _digest(self, parts: Sequence[P]) -> str:
        """Of the revision too, so that the second of two clicks adds nothing."""
        shown = [str(self.study.revision), *(part.model_dump_json() for part in parts)]
        return hashlib.sha256("\n".join(shown).encode()).hexdigest()

    def _show(self, stage: str, context: dict[str, Any]) -> HttpResponse:
        heading = f"{self.noun.capitalize()} from a spreadsheet"
        shared = {"heading": heading, "noun": self.noun, "back": self.back, "back_to": "The step"}
        return show(self.request, self.study, f"{self.page}_{stage}", shared | context)
