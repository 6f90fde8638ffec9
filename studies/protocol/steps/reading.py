"""The step in which participants read from a list."""

from datetime import timedelta
from typing import Literal, Self

from pydantic import Field, model_validator

from studies.protocol.base import Line, Misfit, Name, prose
from studies.protocol.lists import MOST_CARDS
from studies.protocol.steps.asking import AskingRepeatedly
from studies.protocol.steps.base import Timed


class Reading(Timed, AskingRepeatedly):
    """A phase of reading recommended articles."""

    kind: Literal["reading"] = "reading"
    ends_by: Literal["articles", "active-minutes", "minutes", "days", "date", "researcher"] = Field(
        "minutes", description="Minutes and days run on the participant's own clock, from their first list."
    )
    condition: Name | None = Field(
        None, description="The same condition for everyone, as in a run-in; not analysed. Empty follows the group."
    )
    min_articles: int = Field(
        0, ge=0, description="Stay open past the end until so many are opened. The late ones are not in the outcome."
    )
    reader_ends_after: float | None = Field(
        None,
        ge=0,
        le=1_000_000,
        description="Offer a button that ends the phase, after at least so many minutes. Empty offers none.",
    )
    task: Literal["read", "choose"] = Field(
        "read", description="Read freely, or choose one article from each of a series of lists without opening it."
    )
    cards: int = Field(10, ge=2, le=MOST_CARDS, description="Articles in a list.")
    fresh: bool = Field(False, description="Leave out every article that was on their lists in an earlier phase.")
    question: Line = prose("", description="The rating question under each article. Empty asks none.")
    labels: list[Line] = prose([], description="That rating's labels, from low to high.", max_length=11)
    record_areas: bool = Field(False, description="Record where cards and explanations are, for an eye tracker.")
    reader_chooses: bool = Field(False, description="Let the reader switch ranker, explanation and placement.")

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.question and len(self.labels) < 2:
            raise Misfit("labels", "the rating question needs at least two labels")
        if self.items and self.task == "choose":
            raise Misfit("items", "questions stand under an opened article, and a chosen one is never opened")
        if self.reader_chooses and not self.condition:
            raise Misfit(
                "condition", "a phase in which the reader chooses cannot be analysed; give it a condition to start in"
            )
        if self.length and timedelta(minutes=self.reader_ends_after or 0) >= self.length:
            raise Misfit("reader_ends_after", "the phase is over before the reader may end it; allow that sooner")
        return self
