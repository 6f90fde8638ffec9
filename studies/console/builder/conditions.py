"""Conditions, and the wording of their explanations, each beside a live sample of the card."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import escape
from django.views.decorators.http import require_POST

from studies.console.builder import edits
from studies.console.builder.condition_form import ConditionForm, is_live_sample, live_sample
from studies.console.builder.editing import act, design_url, named, saved, show, study_page
from studies.console.builder.factor_edits import by_hand
from studies.console.builder.fields import TextField, field_for
from studies.console.builder.forms import EditForm, FormLayout, sentence
from studies.console.builder.sample_card import sample_card
from studies.console.builder.vocabulary import choice_label
from studies.models import Study
from studies.participation.cards.sample_cards import sentences_in_use
from studies.participation.translating import words_of
from studies.protocol import Condition, Protocol
from studies.protocol.evidence import Evidence
from studies.protocol.reference import settings_of
from studies.protocol.styles import STYLES
from studies.protocol.wording import PLACEHOLDERS, check_wording


@study_page
def edit(request: HttpRequest, study: Study, name: str = "") -> HttpResponse:
    """Adds one when none is named. It starts like the last, since conditions should differ in one thing only."""
    protocol = study.protocol if name else by_hand(study.protocol)
    start = named(protocol.conditions, name) if name else _new_condition(protocol)
    if start.crossed:
        return redirect(design_url(study, "factors"))
    form = ConditionForm(request, study, start)
    if is_live_sample(request):
        return live_sample(request, study, form, lambda: sample_card(protocol, protocol.card_conditions(form.part)[0]))

    def edited() -> Protocol:
        if name:
            return edits.replace_condition(protocol, start, form.part)
        return edits.changed(protocol, conditions=[*protocol.conditions, form.part])

    if saved(request, study, form, edited):
        if not name and protocol.person_factors:
            messages.info(request, f"No step uses “{form.part.name}” yet. Give it to a reading step, such as a run-in.")
        elif not name and protocol.phases:
            messages.info(request, f"No group meets “{form.part.name}” yet. Choose an order below.")
        return redirect(design_url(study))
    context = {"form": form, "heading": f"Condition: {name}" if name else "New condition", "about": Condition.__doc__}
    context |= {"removable": "condition" if name else "", "live": True}
    return show(request, study, "edit", context | sample_card(protocol, protocol.card_conditions(start)[0]))


@require_POST
@study_page
def remove(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    protocol = study.protocol
    condition = named(protocol.conditions, name)
    return act(request, study, lambda: edits.remove_condition(protocol, condition), design_url(study))


class WordingForm(EditForm):
    def __init__(self, request: HttpRequest, study: Study, protocol: Protocol) -> None:
        super().__init__(request, study, {**protocol.wording, "min_readers": protocol.evidence.min_readers})
        self.protocol, in_use = protocol, sentences_in_use(protocol)
        self.layout = FormLayout([*in_use, "min_readers"])
        self.fields["sample"] = forms.CharField(widget=forms.HiddenInput, required=False)
        self.fields["min_readers"] = field_for(settings_of(Evidence)["min_readers"], frozen=self.frozen)
        self.standard = {kind: words_of(protocol).gettext(STYLES[kind].sentence) for kind in PLACEHOLDERS}
        for kind, names in PLACEHOLDERS.items():
            self.initial.setdefault(kind, self.standard[kind])
            self.fields[kind] = TextField(
                label=choice_label("paths", kind),
                required=False,
                max_length=500,
                widget=forms.TextInput({"placeholder": self.standard[kind], "data-sample": kind}),
                help_text=escape(f"Can mention {', '.join(f'{{{n}}}' for n in sorted(names))}.") if names else "",
            )

    def clean(self) -> None:
        if self.cleaned_data.get("min_readers", 1) < 1:
            self.add_error("min_readers", "This must be at least 1.")
        for kind in PLACEHOLDERS:
            try:
                check_wording({kind: self.cleaned_data.get(kind, "")})
            except ValueError as error:
                self.add_error(kind, sentence(str(error)))

    def edited(self) -> Protocol:
        evidence = dict(self.protocol.evidence, min_readers=self.cleaned_data["min_readers"])
        typed = {kind: self.cleaned_data[kind] for kind in self.changed_data if kind in PLACEHOLDERS}
        wording = self.protocol.wording | {
            kind: "" if own == self.standard[kind] else own for kind, own in typed.items()
        }
        return edits.changed(self.protocol, wording=wording, evidence=evidence)


@study_page
def wording(request: HttpRequest, study: Study) -> HttpResponse:
    protocol = study.protocol
    form = WordingForm(request, study, protocol)
    kind = request.POST.get("sample", "")
    kinds = [kind] if kind in PLACEHOLDERS else sentences_in_use(protocol)[:1] or ["UAUA"]
    shown = next((each for each in protocol.conditions if each.show != "none"), Condition(name="sample"))
    worded = Condition(name="sample", placement=shown.placement)
    if is_live_sample(request):
        return live_sample(request, study, form, lambda: sample_card(form.edited(), worded, kinds))
    if saved(request, study, form, form.edited):
        return redirect(design_url(study))
    about = "Reword any sentence, keeping it true of what it cites. Clear one to get the standard sentence back."
    context = {"form": form, "heading": "Explanation wording", "about": about, "live": True}
    context["more"] = "Sentences that this study does not use"
    return show(request, study, "edit", context | sample_card(protocol, worded, kinds))


def _new_condition(protocol: Protocol) -> Condition:
    names = [condition.name for condition in protocol.conditions]
    if compared := edits.comparable(protocol):
        name = edits.free_name("condition", names, numbered=True)
        return protocol.condition(compared[-1]).model_copy(
            update={"name": name, "label": "", "levels": {}, "crossed": False}
        )
    return Condition(name=edits.free_name(edits.FIRST_CONDITION, names))
