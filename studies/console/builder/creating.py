"""A new study: from a ready-made design, from nothing, as a copy, or from a file."""

import secrets
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from pydantic import TypeAdapter, ValidationError

from studies.console.access import researcher
from studies.console.builder.editing import design_url
from studies.console.builder.edits import changed
from studies.console.builder.fields import as_choices, field_for
from studies.console.builder.forms import BuilderForm, FormLayout, sentence
from studies.console.builder.settings import time_zones
from studies.console.builder.starters import blank_study, copied_study
from studies.console.builder.vocabulary import choice_label
from studies.console.uploads import file_input, takes_uploads
from studies.lifecycle.drafting import create_study
from studies.models import Collection, Study
from studies.protocol import DESIGNS, Protocol, ProtocolError, from_design, validate
from studies.protocol.base import Line, Name
from studies.protocol.designs import GALLERY, title_of
from studies.protocol.evidence import Evidence
from studies.protocol.files import MAX_BYTES, read_protocol
from studies.protocol.reference import settings_of
from studies.protocol.validation import describe

TITLES = {"phase-swap-short": "Phase swap, one sitting", "phase-swap": "Phase swap, 18 days"}
OTHER_STARTS = {
    "nothing": ("From nothing", "Only consent, debrief and finish. You add the rest."),
    "copy": ("A copy of a study", "Its design, without its data or its panel codes."),
    "file": ("A YAML file", "A protocol that was downloaded or written by hand."),
}
FRESH = ("start", [*DESIGNS, *GALLERY, "nothing"])


class NewStudyForm(BuilderForm):
    start = forms.ChoiceField(choices=[(name, name) for name in (*DESIGNS, *GALLERY, *OTHER_STARTS)])
    time_zone = forms.CharField(widget=forms.HiddenInput(attrs={"data-browser-zone": True}), required=False)
    layout = FormLayout(
        ["original", "file", "title", "collection", "background", "language", "slug"],
        {
            "original": ("start", ["copy"]),
            "file": ("start", ["file"]),
            "collection": FRESH,
            "background": FRESH,
            "language": FRESH,
        },
    )

    def __init__(self, request: HttpRequest) -> None:
        original = request.GET.get("copy")
        # A link made from the title would tell participants what the study is about.
        initial = {"slug": f"news-{secrets.randbelow(9000) + 1000}", "language": "en", "original": original}
        initial["background"] = "none"
        initial["start"] = "copy" if original else next(iter(DESIGNS))
        posted = request.method == "POST"
        super().__init__(request.POST if posted else None, request.FILES if posted else None, initial=initial)
        self.studies = {study.slug: study for study in Study.visible_to(researcher(request)).order_by("-id")}
        originals = [(slug, f"{study.design['title']} ({slug})") for slug, study in self.studies.items()]
        collections = as_choices(Collection.objects.order_by("-id").values_list("name", flat=True))
        backgrounds = {name: choice_label("background", name) for name in ("none", "log", "simulated")}
        settings = settings_of(Protocol)
        self.fields |= {
            "original": forms.ChoiceField(label="Study to copy", choices=originals),
            "file": forms.FileField(
                label="Protocol file", widget=file_input(MAX_BYTES, f"A protocol can be {MAX_BYTES:,} bytes at most.")
            ),
            "title": field_for(settings["title"]),
            "collection": field_for(settings["collection"], collections),
            "background": field_for(settings_of(Evidence)["background"], backgrounds),
            "language": field_for(settings["language"]),
            "slug": field_for(settings["slug"]),
        }
        self.fields["slug"].label = "Link name"
        self.fields["slug"].help_text += " It cannot be changed later."
        self.fields["title"].required = False
        for name, (_, starts) in self.layout.when.items():
            self.fields[name].required = self["start"].value() in starts and name != "background"

    def clean(self) -> None:
        for name, kind in (("slug", Name), ("title", Line)):
            try:
                TypeAdapter(kind).validate_python(self.cleaned_data.get(name, "absent"))
            except ValidationError as error:
                self.add_error(name, sentence(describe(error.errors()[0])))

    def starts(self) -> dict[str, list[tuple[str, str, str]]]:
        """Each start's name, title and description, under headings."""
        papers, gallery = (
            [(name, TITLES.get(name) or title_of(name), about) for name, about in designs.items()]
            for designs in (DESIGNS, GALLERY)
        )
        own = [(name, *words) for name, words in OTHER_STARTS.items() if name != "copy" or self.studies]
        return {"Your own": own, "The two papers' studies": papers, "The gallery": gallery}

    def protocol(self) -> Protocol:
        data = self.cleaned_data
        changes: dict[str, Any] = {"title": data["title"]} if data["title"] else {}
        if data["start"] == "file":
            return validate(read_protocol(data["file"].read(MAX_BYTES + 1)) | changes | {"slug": data["slug"]})
        if data["start"] == "copy":
            return changed(copied_study(self.studies[data["original"]].protocol, data["slug"]), **changes)
        if data["time_zone"] in time_zones():
            changes["time_zone"] = data["time_zone"]
        changes["evidence"] = {"background": data["background"] or "none"}
        basics = {name: data[name] for name in ("slug", "collection", "language")}
        if data["start"] == "nothing":
            return changed(blank_study(**basics), **changes)
        return from_design(data["start"], **basics, **changes)


@takes_uploads
@login_required
def new(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request)
    if form.is_valid():
        try:
            return redirect(design_url(create_study(form.protocol(), researcher(request))))
        except ProtocolError as error:
            if form.cleaned_data["start"] == "file" and "slug" not in error.settings.values():
                form.add_error("file", forms.ValidationError(list(str(error).splitlines())))
            else:
                form.refuse(error)
    return render(request, "console/builder/new.html", {"form": form, "has_articles": Collection.objects.exists()})
