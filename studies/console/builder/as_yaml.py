"""The whole design as YAML, to edit or download."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from studies.console.attachments import protocol_file
from studies.console.builder.editing import design_url, saved, show, study_page
from studies.console.builder.fields import TextField
from studies.console.builder.forms import Clash, EditForm
from studies.models import Study
from studies.protocol import Protocol, ProtocolError, dump_protocol, load_protocol
from studies.protocol.fields import as_text
from studies.protocol.files import load_amendment, read_yaml, write_yaml
from studies.protocol.merging import merged


class YamlForm(EditForm):
    yaml = TextField(
        label="Protocol", widget=forms.Textarea({"rows": 30, "class": "code", "spellcheck": "false"}), strip=False
    )

    def merge(self, name: str, earlier: Any, stored: Any) -> list[Clash]:
        """Setting by setting, since one box holds them all."""
        clashes: list[tuple[str, Any]] = []
        try:
            was, mine, theirs = map(read_yaml, (str(earlier), self.cleaned_data[name], stored))
        except ProtocolError:
            return super().merge(name, earlier, stored)
        self.retype(name, write_yaml(merged(was, mine, theirs, clashes)))
        return [(place, as_text(value)) for place, value in clashes]


@study_page
def edit(request: HttpRequest, study: Study) -> HttpResponse:
    form = YamlForm(request, study, {"yaml": dump_protocol(study.protocol)})

    def edited() -> Protocol:
        source = form.cleaned_data["yaml"]
        return load_amendment(source, study.protocol) if form.frozen else load_protocol(source)

    if saved(request, study, form, edited):
        return redirect(design_url(study))
    about = "The whole design as text. Settings that are left out have their defaults."
    return show(request, study, "edit", {"form": form, "heading": "YAML", "about": about, "wide": True})


@study_page
def download(request: HttpRequest, study: Study) -> HttpResponse:
    return protocol_file(study.protocol, study.slug)
