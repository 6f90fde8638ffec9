"""The measures of the two rating tasks: a column for each style."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from studies.analysis.measures.base import Measure, Words
from studies.analysis.timeline import period_of
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, StyleRating

if TYPE_CHECKING:
    import pandas as pd

    from studies.analysis.data import StudyData

RATING_TASKS = {"promotion": "paired-rating", "style-rating": "style-rating"}  # the kind of step, by outcome
WITHOUT_EXPLANATION = ("baseline", "title")  # the first that a task has is its baseline
Quantity = Literal["gap", "rating", "cited"]
DEFINITIONS: dict[Quantity, str] = {
    "gap": "a participant’s mean rating from the explanation less that after reading, in the style {style}",
    "rating": "a participant’s mean rating of the explanations of the meta path {style}",
    "cited": "the mean count that a participant’s explanations of the meta path {style} cited",
}


@dataclass(frozen=True, kw_only=True)
class OfStyle(Measure):
    step: str
    style: str
    quantity: Quantity
    period: int

    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        trials = data.rating_trials
        trials = trials[(trials["step"] == self.step) & (trials["style"] == self.style)]
        return trials.assign(period=self.period).groupby(["participant", "period"])[self.quantity].mean()

    def periods(self, protocol: Protocol) -> list[int]:
        return [self.period]


def baseline_of(styles: list[str]) -> str | None:
    """The style with no explanation, if the task has one and also has explanations to compare with it."""
    has_explanations = any(style not in WITHOUT_EXPLANATION for style in styles)
    return next((style for style in WITHOUT_EXPLANATION if style in styles and has_explanations), None)


def explaining(styles: list[str]) -> list[str]:
    return [style for style in styles if style not in WITHOUT_EXPLANATION] or styles


def style_measures(protocol: Protocol) -> Iterator[OfStyle]:
    tasks: list[PairedRating | StyleRating] = [*protocol.steps_of(PairedRating), *protocol.steps_of(StyleRating)]
    for task in tasks:
        quantities: list[Quantity] = ["gap"] if isinstance(task, PairedRating) else ["rating", "cited"]
        prefix = f"{task.name}-" if len(tasks) > 1 else ""
        for quantity in quantities:
            for style in task.styles:
                yield OfStyle(
                    name=f"{prefix}{quantity}-{style}",
                    label=f"{quantity.capitalize()} for {style}",
                    unit="cited" if quantity == "cited" else "points",
                    definition=DEFINITIONS[quantity].format(style=style),
                    words=Words(f"the {quantity} for {style}", f"The {quantity} for {style} was"),
                    routine=False,
                    step=task.name,
                    style=style,
                    quantity=quantity,
                    period=period_of(protocol, task) or 1,
                )
