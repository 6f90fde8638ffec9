"""What the power page asks, in the units of the study's own outcome."""

from django import forms
from django.http import QueryDict

from studies.analysis.measures import primary_measure
from studies.protocol import Protocol

RATING_EFFECTS = {"promotion": "gap between E and A", "style-rating": "difference between two explanations"}


def _number(label: str, initial: float, low: float, high: float, help_text: str = "") -> forms.FloatField:
    return forms.FloatField(label=label, initial=initial, min_value=low, max_value=high, help_text=help_text)


class PowerForm(forms.Form):
    """Always bound: what the address leaves out takes its default, so the page opens with an answer."""

    def __init__(self, protocol: Protocol, given: QueryDict, *, from_pilot: bool) -> None:
        measure, outcome = primary_measure(protocol), protocol.analysis.outcome
        self.relative = bool(measure and measure.ratio)
        self.subject = measure.label[0].lower() + measure.label[1:] if measure else RATING_EFFECTS[outcome]
        smallest = "The smallest that you would not want to miss."
        if self.relative:
            fields = {"effect": _number(f"Change in {self.subject} (%)", 20, -90, 500, smallest)}
        else:
            fields = {"effect": _number(f"Effect on the {self.subject} (points)", 0.4, -10, 10, smallest)}
        if from_pilot:
            fields["effect"].required = False
            fields["effect"].help_text += " Empty takes the largest in this data, which is a noisy guide."
            fields["dropout"] = _number("Further loss (%)", 0, 0, 90, "Beyond the dropout already in this data.")
        else:
            fields |= self._spread(outcome)
            fields["dropout"] = _number("Dropout (%)", 15, 0, 90, "Those who leave part of the way through.")
        fields["target"] = _number("Power (%)", 80, 50, 99, "The chance of finding the effect if it is there.")
        super().__init__({name: given.get(name, str(field.initial)) for name, field in fields.items()})
        self.fields.update(fields)

    def _spread(self, outcome: str) -> dict[str, forms.FloatField]:
        if outcome == "articles-opened":
            return {
                "articles": _number("Articles in a control phase", 7, 0.5, 1000, "The mean for those who stay."),
                "sd": _number(
                    "Spread between readers (%)", 70, 1, 300, "The SD of their appetites, as a share of the mean."
                ),
            }
        if outcome == "promotion":
            return {"sd": _number("SD of a person’s mean gap (points)", 0.8, 0.01, 10, "More trials make it smaller.")}
        if self.relative:
            sd = _number("SD between people (%)", 50, 1, 300, "As a share of the mean.")
        else:
            sd = _number("SD between people (points)", 0.9, 0.01, 10)
        alike = "Between one person’s values in two conditions."
        return {"sd": sd, "correlation": _number("Correlation", 0.5, 0, 0.99, alike)}

    def clean_effect(self) -> float | None:
        effect: float | None = self.cleaned_data["effect"]
        if effect == 0:
            raise forms.ValidationError("No number of people can find an effect of 0. Enter the smallest that matters.")
        return effect

    def as_shares(self) -> dict[str, float]:
        """The cleaned values that were given, with percentages as fractions."""
        percentages = {"dropout", "target"} | ({"effect", "sd"} if self.relative else set())
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        return {name: value / 100 if name in percentages else value for name, value in given.items()}
