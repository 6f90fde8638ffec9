"""What the Dry run tab asks."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import escape
from django.utils.text import capfirst

from studies.analysis.factorial.questions import Unanswerable, questions_on_offer
from studies.analysis.measures.styles import RATING_TASKS
from studies.protocol import Protocol
from studies.simulation import MAX_PARTICIPANTS, MAX_SEED, SimulationError, check_request
from studies.simulation.effects import effect_in, outcomes_on_offer


class DryRunForm(forms.Form):
    """It asks for a term or an outcome only where the design has several."""

    participants = forms.IntegerField(min_value=1, max_value=MAX_PARTICIPANTS, initial=100)
    effect = forms.FloatField(label="Effect to plant", initial=0)
    seed = forms.IntegerField(
        min_value=0, max_value=MAX_SEED, initial=1, help_text="The same seed gives the same data."
    )

    def __init__(self, protocol: Protocol, data: QueryDict | None) -> None:
        super().__init__(data)
        self.protocol = protocol
        self._describe_effect()
        terms = {question.term: capfirst(question.phrase) for question in questions_on_offer(protocol)}
        outcomes = outcomes_on_offer(protocol)
        if protocol.analysis.outcome in RATING_TASKS:
            return
        if len(terms) > 1:
            help_text = "An interaction or a moderator is planted with no main effect."
            self.fields["term"] = _choice("What has the effect", terms, help_text)
        if len(outcomes) > 1:
            help_text = "The effect is a lift for counts, times and cards, points for ratings, and otherwise a share."
            self.fields["outcome"] = _choice("What it moves", outcomes, help_text)

    def _describe_effect(self) -> None:
        field = self.fields["effect"]
        try:
            planned = effect_in(self.protocol, 0)
        except Unanswerable as error:
            field.help_text = escape(f"{error} Leave it at 0 to try the steps alone.")
            return
        field.initial = planned.usual_size
        field.help_text = escape(f"As planned, this is {planned.meaning}. With 0 there is nothing to find.")

    def clean(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value != ""}
        try:
            if not self.errors:
                check_request(self.protocol, **given)
        except SimulationError as error:
            self.add_error("effect", str(error))
        return given


def _choice(label: str, choices: dict[str, str], help_text: str) -> forms.ChoiceField:
    options = [("", "As planned"), *choices.items()]
    return forms.ChoiceField(label=label, choices=options, required=False, help_text=help_text)
