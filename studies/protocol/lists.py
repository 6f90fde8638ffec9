"""Which articles a condition's list holds, in which order, and what the reader can do about it."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

import recommender
from studies.protocol import rules
from studies.protocol.base import Line, Misfit, Part, one_or_many, require_unique
from studies.protocol.rules import Rules

MOST_CARDS = 30


def is_rule(mixed_in: str) -> bool:
    """What is mixed into a list is named by a rule, or else is a ranker."""
    return bool(rules.COMPARISON.fullmatch(mixed_in)) or " " in mixed_in


def _shares_fit(mix: dict[str, float]) -> dict[str, float]:
    for rule in filter(is_rule, mix):
        rules.parse(rule)
    if round(sum(mix.values()), 6) > 1:
        raise ValueError("these shares add up to more than the whole list; give shares such as 0.5, at most 1 in all")
    return mix


def _each_once(ids: list[str]) -> list[str]:
    require_unique(ids, "articles")
    return ids


class ListSettings(Part):
    ranker: str = Field("trending", max_length=40, description="What orders the list.")
    paths: list[str] = Field([], description="Only these of the ranker's meta paths. Empty means all of them.")
    options: dict[Line, bool | int | float | Line] = Field(
        {}, max_length=30, description="The ranker's own options, such as k: 20."
    )
    start_from_interests: bool | None = Field(
        None, description="Start from the reader's interests. Empty does, unless the ranker is the same for everyone."
    )
    only: Rules = Field([], description="Only articles that meet all these rules, such as: stance is {side}.")
    articles: Annotated[list[Line], BeforeValidator(one_or_many), AfterValidator(_each_once)] = Field(
        [], max_length=1000, description="A fixed list in place of the ranker's: the ids of its articles."
    )
    same_for_all: bool = Field(
        False, description="A fixed list in place of the ranker's: articles drawn at random, the same for everyone."
    )
    shuffle: bool = Field(True, description="Give each person a fixed list in an order of their own.")
    pinned: dict[Annotated[int, Field(ge=1, le=MOST_CARDS)], Annotated[Line, AfterValidator(rules.readable)]] = Field(
        {}, description="Slots kept for the best article that meets a rule, such as 1: category is Sport."
    )
    mix: Annotated[dict[Line, Annotated[float, Field(ge=0, le=1)]], AfterValidator(_shares_fit)] = Field(
        {},
        max_length=10,
        description="Shares of the list, in random slots, for articles that meet a rule or for another ranker, such "
        "as stance is against: 0.3, or random: 0.2.",
    )
    variety: float = Field(
        0, ge=0, le=1, description="How far variety counts against the ranker's order, from 0 (not at all) to 1."
    )
    variety_by: Line = Field("category", min_length=1, description="The field that should vary, or words.")
    layout: Literal["lead", "grid", "column"] = Field(
        "lead", description="A large lead story above the rest, an even grid, or a single column."
    )
    controls: Annotated[list[Literal["topics", "less-like"]], BeforeValidator(one_or_many)] = Field(
        [], description="What the reader can steer the list with: topic sliders, and “less like this” on each card."
    )
    after_click: Literal["refill", "rerank"] = Field(
        "refill", description="Refill only the opened article's slot, or rank the whole list again."
    )

    @model_validator(mode="after")
    def _list_fits(self) -> Self:
        if self.articles and self.same_for_all:
            raise Misfit("same_for_all", "a fixed list is either named or drawn; give its articles, or same_for_all")
        if self.ranker in recommender.rankers():  # one that is not installed is left to preflight
            try:
                recommender.checked_options(self.ranker, self.options)
            except ValueError as error:
                sentence = str(error).rstrip(".")
                raise Misfit("options", sentence[0].lower() + sentence[1:]) from None
        return self

    @property
    def is_fixed(self) -> bool:
        return bool(self.articles) or self.same_for_all

    @property
    def rankers(self) -> list[str]:
        """Those that its lists draw on."""
        mixed_in = [name for name in self.mix if not is_rule(name)]
        return mixed_in if self.is_fixed else list(dict.fromkeys([self.ranker, *mixed_in]))

    @property
    def rules_by_setting(self) -> dict[str, list[str]]:
        return {"only": self.only, "pinned": list(self.pinned.values()), "mix": list(filter(is_rule, self.mix))}

    @property
    def article_rules(self) -> list[str]:
        return [rule for of_setting in self.rules_by_setting.values() for rule in of_setting]
