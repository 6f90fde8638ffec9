"""The steps in which participants rate explanations."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from studies.protocol.base import Line, prose, require_unique
from studies.protocol.steps.base import BaseStep
from studies.protocol.styles import TRIAL_STYLES

MetaPath = Literal["AUA", "ASA", "ACA", "ALA", "UAUA", "UCUA", "ULUA", "SASA", "SCSA", "SLSA"]
TrialStyle = Literal["item", "user", "feature", "session", "hybrid", "bar", "baseline", "title"]
ItemPath = Literal["AUA", "ASA", "ACA", "ALA"]


class RatingTask(BaseStep):
    question: Line = prose(description="The question under each explanation.", min_length=1)
    labels: list[Line] = prose(description="The scale's labels, from low to high.", min_length=2, max_length=11)
    hold_back: float = Field(
        0.6,
        ge=0,
        le=0.9,
        description="The share of each topic that is kept off a person's lists until now, and from which their trials "
        "come. Everyone has a different random share. With 0, trials come from whatever they left unread.",
    )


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

    @property
    def trials_planned(self) -> int:
        return len(self.styles) * self.trials_per_style


class PairedRating(RatingTask):
    """Each article is rated twice: from its explanation alone, and after reading it."""

    kind: Literal["paired-rating"] = "paired-rating"
    actual_question: Line = prose(description="The question under each article.", min_length=1)
    styles: list[TrialStyle] = Field(
        ["item", "user", "feature", "session", "hybrid", "bar", "baseline"],
        min_length=1,
        description="The explanation styles. Baseline says only that a story was picked; title shows its headline.",
    )
    bar_paths: list[ItemPath] = Field(
        ["AUA", "ACA", "ALA"],
        min_length=1,
        description="The bar's parts. AUA and ASA count the same readers when everyone has had one visit.",
    )
    trials_per_style: int = Field(2, ge=1, le=50, description="Articles to rate for each style.")
    order: Literal["explanation-first", "article-first"] = Field(
        "explanation-first", description="Which round of ratings comes first."
    )
    reveal_title: bool = Field(False, description="Show the headline beside the explanation.")

    @model_validator(mode="after")
    def _styles_differ(self) -> Self:
        require_unique(self.styles, "styles", "styles")
        require_unique(self.bar_paths, "paths", "bar_paths")
        return self

    @property
    def trials_planned(self) -> int:
        return len(self.styles) * self.trials_per_style


def paths_of(task: PairedRating | StyleRating) -> dict[str, Sequence[str]]:
    """The meta paths that each of the task's styles can rest on. The baseline and the title need none."""
    if isinstance(task, StyleRating):
        return {path: [path] for path in task.styles}
    return {style: task.bar_paths if style == "bar" else TRIAL_STYLES[style] for style in task.styles}
