"""The kinds of step that a study is made of."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from studies.protocol.base import Line, Markdown, Moment, Name, Part, amendable, prose, require_unique
from studies.protocol.questions import Item

MetaPath = Literal["AUA", "ASA", "ACA", "ALA", "UAUA", "UCUA", "ULUA", "SASA", "SCSA", "SLSA"]
TrialStyle = Literal["item", "user", "feature", "session", "hybrid", "bar", "title"]

LONGEST = timedelta(days=3650)


class BaseStep(Part):
    name: Name = Field(description="Names the step in the monitor and in exports.")
    title: Line = prose("", description="The page's heading.")
    text: Markdown = prose("", description="What participants read there, in Markdown.")


class Consent(BaseStep):
    """The first page. Nothing is stored unless the visitor agrees."""

    kind: Literal["consent"] = "consent"
    agree: Line = prose("", description="The words on the button that agrees.")


class Page(BaseStep):
    """Instructions or any other text."""

    kind: Literal["page"] = "page"
    personal_link: bool = Field(False, description="Show the participant's link for coming back, and a reminder.")
    code: Line = amendable("", description="A completion code for the wave that ends here.")


class Questionnaire(BaseStep):
    """A page of questions."""

    kind: Literal["questionnaire"] = "questionnaire"
    shuffle: bool = Field(False, description="Give each participant their own order of items. Grids stay together.")
    conditions: list[Name] = Field([], description="Ask only after a phase in one of these conditions.")
    items: list[Item] = Field([], max_length=200, description="The questions.")

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        require_unique((item.name for item in self.items), "items")
        return self


class Interests(BaseStep):
    """The participant picks topics, which fill the list until they have read something."""

    kind: Literal["interests"] = "interests"
    minimum: int = Field(1, ge=0, le=20, description="The fewest topics to pick.")
    with_consent: bool = Field(False, description="Ask on the consent page itself. Only directly after consent.")


class Timed(BaseStep):
    """A step that ends by a rule, not by a button."""

    ends_by: str
    amount: float | None = Field(None, gt=0, le=1_000_000, description="How many of that unit.")
    date: Moment | None = amendable(None, description="The shared moment at which it ends.")

    @model_validator(mode="after")
    def _ending_is_complete(self) -> Self:
        if self.ends_by == "date" and self.date is None:
            raise ValueError("a step that ends by date needs a date")
        if self.ends_by not in ("date", "researcher") and self.amount is None:
            raise ValueError(f"a step that ends by {self.ends_by} needs an amount")
        if self.length and self.length > LONGEST:
            raise ValueError(f"a step can last {LONGEST.days} days at most")
        return self

    @property
    def length(self) -> timedelta | None:
        """How long it lasts on the participant's own clock, if that is how it ends."""
        if self.amount and self.ends_by in ("minutes", "hours", "days"):
            return timedelta(**{self.ends_by: self.amount})
        return None

    def due(self, started: datetime) -> datetime | None:
        if self.ends_by == "date":
            return self.date
        return started + self.length if self.length else None


class Reading(Timed):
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
    task: Literal["read", "choose"] = Field(
        "read", description="Read freely, or choose one article from each of a series of lists without opening it."
    )
    cards: int = Field(10, ge=2, le=30, description="Articles in a list.")
    question: Line = prose("", description="The rating question under each article. Empty asks none.")
    labels: list[Line] = prose([], description="That rating's labels, from low to high.", max_length=11)
    record_areas: bool = Field(False, description="Record where cards and explanations are, for an eye tracker.")
    reader_chooses: bool = Field(False, description="Let the reader switch ranker, explanation and placement.")

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.question and len(self.labels) < 2:
            raise ValueError("the rating question needs at least two labels")
        if self.reader_chooses and not self.condition:
            raise ValueError("a phase in which the reader chooses cannot be analysed; give it a condition to start in")
        return self


class Wait(Timed):
    """A washout, or a hold until enough people have read. The researcher can always release it."""

    kind: Literal["wait"] = "wait"
    ends_by: Literal["minutes", "hours", "days", "date", "readers", "researcher"] = Field(
        "hours", description="A wait for readers counts those who finished the phase before. A background skips it."
    )
    code: Line = amendable("", description="A completion code for the wave that ends here.")


class RatingTask(BaseStep):
    question: Line = prose(description="The question under each explanation.", min_length=1)
    labels: list[Line] = prose(description="The scale's labels, from low to high.", min_length=2, max_length=11)


class StyleRating(RatingTask):
    """The participant rates each meta path's explanation."""

    kind: Literal["style-rating"] = "style-rating"
    paths: list[MetaPath] = Field(
        ["AUA", "ACA", "ALA", "UAUA", "UCUA", "ULUA", "SASA", "SCSA", "SLSA"],
        min_length=1,
        description="The meta paths to rate.",
    )
    trials_per_style: int = Field(1, ge=1, le=50, description="Explanations to rate for each path.")

    @property
    def styles(self) -> list[str]:
        return list(dict.fromkeys(self.paths))


class PairedRating(RatingTask):
    """Each article is rated twice: from its explanation alone, and after reading it."""

    kind: Literal["paired-rating"] = "paired-rating"
    actual_question: Line = prose(description="The question under each article.", min_length=1)
    styles: list[TrialStyle] = Field(
        ["item", "user", "feature", "session", "hybrid", "bar"],
        min_length=1,
        description="The explanation styles. Title is a baseline with the headline and no explanation.",
    )
    trials_per_style: int = Field(3, ge=1, le=50, description="Articles to rate for each style.")
    order: Literal["explanation-first", "article-first"] = Field(
        "explanation-first", description="Which round of ratings comes first."
    )
    reveal_title: bool = Field(False, description="Show the headline beside the explanation.")

    @model_validator(mode="after")
    def _styles_differ(self) -> Self:
        require_unique(self.styles, "styles")
        return self


class Debrief(BaseStep):
    """What the study was about. Every way out of the study shows it."""

    kind: Literal["debrief"] = "debrief"


class Finish(BaseStep):
    """The last page, with the completion code."""

    kind: Literal["finish"] = "finish"


Step = Annotated[
    Consent | Page | Questionnaire | Interests | Reading | Wait | StyleRating | PairedRating | Debrief | Finish,
    Field(discriminator="kind"),
]
