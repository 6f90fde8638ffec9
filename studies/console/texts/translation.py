"""The page on which a study's texts are downloaded for translating, and the translation uploaded."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from studies.console.attachments import attached
from studies.console.builder.editing import design_url, saved, study_page
from studies.console.builder.forms import EditForm
from studies.console.sidecar import sidecar
from studies.console.uploads import file_input, takes_uploads
from studies.lifecycle.translating import FORMATS, MOST_BYTES, entries_of, texts_file, with_upload
from studies.models import Study
from studies.protocol import Protocol, ProtocolError
from studies.protocol.languages import BUILT_IN, base_of, english_name


class TranslationForm(EditForm):
    file = forms.FileField(
        label="The translated file",
        help_text="CSV, a workbook or PO. Rows with no translation change nothing, so it can come in parts.",
        widget=file_input(MOST_BYTES, "This is too large to be a translation.", accept=".csv,.tsv,.txt,.xlsx,.ods,.po"),
    )

    def refuse(self, error: ProtocolError) -> None:
        self.add_error("file", forms.ValidationError(list(str(error).splitlines())))


@takes_uploads
@study_page
def page(request: HttpRequest, study: Study) -> HttpResponse:
    protocol, form = study.protocol, TranslationForm(request, study, {})
    notes: list[str] = []

    def edited() -> Protocol:
        file = form.cleaned_data["file"]
        upload = sidecar.run(with_upload, protocol, file.read(MOST_BYTES + 1), file.name)
        notes.extend(upload.notes)
        return upload.protocol

    if saved(request, study, form, edited):
        messages.success(request, " ".join(notes))
        return redirect(request.path)
    entries, is_built_in = entries_of(protocol), base_of(protocol.language) in BUILT_IN
    context = {
        "study": study,
        "tab": "design",
        "draft": study.state == "draft",
        "back": design_url(study),
        "form": form,
        "heading": "Translation",
        "language": english_name(protocol.language),
        "is_built_in": is_built_in,
        "total": len(entries),
        "missing": [] if is_built_in else [entry for entry in entries if not entry.text],
    }
    return render(request, "console/texts/translation.html", context)


@study_page
def download(request: HttpRequest, study: Study, format: str) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    protocol = study.protocol
    response = HttpResponse(texts_file(protocol, format), FORMATS[format])
    return attached(response, f"{study.slug}-{protocol.language}.{format}")
