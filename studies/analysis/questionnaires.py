"""Answers counted by item and condition, and scale scores with Cronbach's α."""

from dataclasses import dataclass

import pandas as pd

from studies.analysis.estimates import number
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Questionnaire


@dataclass(frozen=True)
class Tally:
    """The answers to one item after one condition, which is "" outside the analysed phases."""

    condition: str
    answered: int
    counts: list[int]  # one for each option
    mean: float | None
    sd: float | None


@dataclass(frozen=True)
class ItemResult:
    name: str
    kind: str
    text: str
    options: list[str]
    reverse: bool
    tallies: list[Tally]


@dataclass(frozen=True)
class ScaleResult:
    name: str
    items: int
    alpha: float | None
    scores: list[Tally]


@dataclass(frozen=True)
class Survey:
    step: str
    participants: int
    items: list[ItemResult]
    scales: list[ScaleResult]


def cronbach_alpha(scores: pd.DataFrame) -> float | None:
    """From a column for each item, over those who answered them all."""
    complete, items = scores.dropna(), scores.shape[1]
    if items < 2 or len(complete) < 3 or (total := complete.sum(axis=1).var()) < 1e-12:
        return None
    return number(items / (items - 1) * (1 - complete.var().sum() / total))


def surveys_of(protocol: Protocol, answers: pd.DataFrame) -> list[Survey]:
    answers = answers.assign(condition=answers["condition"].where(answers["period"].notna(), ""))
    order = ["", *(condition.name for condition in protocol.conditions)]
    surveys = []
    for step in protocol.steps_of(Questionnaire):
        rows = answers[answers["step"] == step.name]
        items = [_item(item, rows[rows["item"] == item.name], order) for item in step.items]
        names = dict.fromkeys(item.scale for item in step.items if item.scale)
        scales = [_scale(name, step, rows[rows["scale"] == name], order) for name in names]
        surveys.append(Survey(step.name, rows["participant"].nunique(), items, scales))
    return surveys


def _item(item: Item, rows: pd.DataFrame, order: list[str]) -> ItemResult:
    given = rows[rows["text"] != ""] if item.kind == "text" else rows[rows["number"].notna()]
    tallies = _tallies(given, "number", order, len(item.options), averaged=item.kind in ("likert", "number"))
    return ItemResult(item.name, item.kind, item.text, item.options, item.reverse, tallies)


def _scale(name: str, step: Questionnaire, rows: pd.DataFrame, order: list[str]) -> ScaleResult:
    items = [item.name for item in step.items if item.scale == name]
    wide = rows.pivot(index=["participant", "condition"], columns="item", values="score").reindex(columns=items)
    scores = wide.mean(axis=1).dropna().reset_index(name="score")
    return ScaleResult(name, len(items), cronbach_alpha(wide), _tallies(scores, "score", order, 0, averaged=True))


def _tallies(rows: pd.DataFrame, column: str, order: list[str], options: int, *, averaged: bool) -> list[Tally]:
    tallies = []
    for condition, some in rows.groupby("condition"):
        values, chosen = some[column], some[column].value_counts().to_dict()
        counts = [int(chosen.get(option, 0)) for option in range(1, options + 1)]
        mean, sd = (number(values.mean()), number(values.std())) if averaged else (None, None)
        tallies.append(Tally(str(condition), some["participant"].nunique(), counts, mean, sd))
    return sorted(tallies, key=lambda tally: order.index(tally.condition))
