"""What is under study, and who gets it in which order."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

import recommender
from studies.protocol.base import Line, Name, Part, amendable


class Condition(Part):
    """One way of ranking and explaining the list."""

    name: Name = Field(description="Names the condition in groups, exports and results.")
    label: Line = amendable("", description="A longer name for charts and reports. Participants never see it.")
    ranker: str = Field("trending", description="What orders the list.")
    paths: list[str] = Field([], description="Only these of the ranker's meta paths. Empty means all of them.")
    explainer: str = Field("hybrid", description="What finds each card's explanation.")
    show: Literal["none", "text", "bar", "both"] = Field(
        "text", description="How the explanation appears. With none it is recorded but never sent to the browser."
    )
    placement: Literal["above-title", "beside-picture", "pop-up"] = Field(
        "above-title", description="Where on the card the explanation stands."
    )
    content_share: float | None = Field(
        None,
        ge=0,
        le=1,
        description="For the explore explainer: a fixed share of content explanations. Empty adapts it to each reader.",
    )
    after_click: Literal["refill", "rerank"] = Field(
        "refill", description="Refill only the opened article's slot, or rank the whole list again."
    )

    @field_validator("ranker")
    @classmethod
    def _ranker_is_known(cls, name: str) -> str:
        if name not in recommender.rankers() or recommender.rankers()[name].offline_only:
            raise ValueError(f"“{name}” cannot rank a study's list; choose from {', '.join(live_rankers())}")
        return name

    @field_validator("explainer")
    @classmethod
    def _explainer_is_known(cls, name: str) -> str:
        if name not in recommender.explainers():
            raise ValueError(f"there is no explainer “{name}”; choose from {', '.join(recommender.explainers())}")
        return name

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        ranker = recommender.rankers()[self.ranker]
        if unknown := set(self.paths) - set(ranker.paths):
            offered = f"choose from {', '.join(ranker.paths)}" if ranker.paths else "leave paths empty"
            raise ValueError(f"the {self.ranker} ranker has no path {min(unknown)}; {offered}")
        if self.has_bar and not can_draw_bar(self.ranker, self.explainer):
            additive = ", ".join(name for name, info in live_rankers().items() if info.additive)
            raise ValueError(
                f"a bar needs the hybrid explainer and a ranker whose score is a sum ({additive}); "
                "choose those, or show text"
            )
        return self

    @property
    def has_bar(self) -> bool:
        return self.show in ("bar", "both")


class Group(Part):
    """Participants who meet the conditions in the same order."""

    name: Name = Field(description="Names the group in exports and results.")
    order: list[Name] = Field([], description="One condition for each reading phase that names none of its own.")


def live_rankers() -> "dict[str, recommender.Info]":
    return {name: info for name, info in recommender.rankers().items() if not info.offline_only}


def can_draw_bar(ranker: str, explainer: str) -> bool:
    return explainer == "hybrid" and recommender.rankers()[ranker].additive
