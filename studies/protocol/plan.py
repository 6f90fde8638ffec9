"""The analysis, fixed before there is any data."""

from typing import Literal, Self

from pydantic import Field, model_validator

from studies.protocol.base import Name, Part


class AnalysisPlan(Part):
    """The primary outcome and the exclusion rules."""

    outcome: Literal[
        "articles-opened",
        "click-rate",
        "article-rating",
        "reading-time",
        "time-to-choose",
        "scale",
        "promotion",
        "style-rating",
    ] = Field("articles-opened", description="What the headline result is about.")
    scale: Name | None = Field(None, description="The questionnaire scale, when the outcome is a scale.")
    log_scale: bool = Field(True, description="Analyse counts and times as log(1 + x).")
    control: Name | None = Field(None, description="The condition to compare the others with. Empty is the first.")
    equivalence_margin: float = Field(0.5, gt=0, description="The largest rating difference that counts as none.")
    max_failed_checks: int | None = Field(
        None, ge=0, description="Exclude those who fail more attention checks than this."
    )
    min_minutes: float | None = Field(None, gt=0, description="Exclude those who finish faster than this.")

    @model_validator(mode="after")
    def _scale_is_named(self) -> Self:
        if self.outcome == "scale" and not self.scale:
            raise ValueError("name the questionnaire scale that is the outcome")
        return self
