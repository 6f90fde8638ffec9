"""Answers counted by item and condition, and scale scores with their reliability."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from studies.analysis.data import StudyData
from studies.analysis.estimates import finite
from studies.analysis.factorial.reliability import omega
from studies.analysis.measures.asked import AMOUNTS
from studies.analysis.timeline import BEFORE, met_several, period_of
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Asking, Questionnaire

ONE_ASKING = ["participant", "occasion"]


@dataclass(frozen=True)
class Tally:
    """The answers to one item after one condition, which is "" outside the analysed phases."""

    condition: str
    answered: int
    counts: list[int]  # one for each option; in a ranking, of those who put it first
    mean: float | None
    sd: float | None
    median: float | None = None
    mean_ranks: list[float | None] | None = None


@dataclass(frozen=True)
class ItemResult:
    name: str
    kind: str
    text: str
    options: list[str]
    reverse: bool
    tallies: list[Tally]
    compares_orders: bool  # it is asked once, when people have met several conditions


@dataclass(frozen=True)
class ScaleResult:
    name: str
    items: int
    alpha: float | None
    omega: float | None
    scores: list[Tally]
    compares_orders: bool


@dataclass(frozen=True)
class Survey:
    step: str
    participants: int
    repeated: bool  # each person answers many times, and every time is counted
    items: list[ItemResult]
    scales: list[ScaleResult]


def cronbach_alpha(scores: pd.DataFrame) -> float | None:
    """From a column for each item, over those who answered them all."""
    complete, items = scores.dropna(), scores.shape[1]
    if items < 2 or len(complete) < 3 or (total := complete.sum(axis=1).var()) < 1e-12:
        return None
    return finite(items / (items - 1) * (1 - complete.var().sum() / total))


def surveys_of(data: StudyData, respondents: Collection[str]) -> list[Survey]:
    protocol, answers = data.protocol, data.all_answers
    answers = answers[answers["participant"].isin(respondents)]
    answers = answers.assign(condition=answers["condition"].where(answers["period"].notna(), ""))
    order = ["", *(condition.name for condition in protocol.conditions)]
    surveys = []
    for step in (step for step in protocol.steps_of(Asking) if step.items):
        rows = answers[answers["step"] == step.name]
        items = [
            _item(item, rows[rows["item"] == item.name], order, _compares_orders(protocol, step, item))
            for item in step.items
        ]
        scales = []
        for name in dict.fromkeys(item.scale for item in step.items if item.scale):
            members = [item for item in step.items if item.scale == name]
            scales.append(_scale(name, members, rows, order, _compares_orders(protocol, step, members[0])))
        repeated = not isinstance(step, Questionnaire)
        surveys.append(Survey(step.name, rows["participant"].nunique(), repeated, items, scales))
    return surveys


def _compares_orders(protocol: Protocol, step: Asking, item: Item) -> bool:
    period = period_of(protocol, step)
    if not isinstance(step, Questionnaire) or not period or not met_several(protocol, period):
        return False
    elsewhere = [
        each for each in protocol.steps_of(Questionnaire) if period_of(protocol, each) not in (period, BEFORE, None)
    ]
    others = [other for each in elsewhere for other in each.items]
    return not any(other.name == item.name or (item.scale and other.scale == item.scale) for other in others)


def _item(item: Item, rows: pd.DataFrame, order: list[str], compares_orders: bool) -> ItemResult:
    if item.kind == "text":
        rows = rows[rows["text"] != ""]
    elif item.kind != "multiple":  # where ticking nothing is an answer too
        rows = rows[rows["number"].notna()]
    tallies = [_tally(item, condition, some) for condition, some in _by_condition(rows, order)]
    return ItemResult(item.name, item.kind, item.text, item.options, item.reverse, tallies, compares_orders)


def _tally(item: Item, condition: str, rows: pd.DataFrame) -> Tally:
    answered = len(rows.drop_duplicates(ONE_ASKING))
    options = [] if item.is_numeric else list(range(1, len(item.options) + 1))
    chosen = rows.loc[rows["number"] == 1, "part"] if item.kind == "ranking" else rows["number"]
    counts = [int(count) for count in chosen.value_counts().reindex(options, fill_value=0)]
    if item.kind == "ranking":
        ranks = rows.groupby("part")["number"].mean().reindex(options)
        return Tally(condition, answered, counts, None, None, mean_ranks=[finite(rank) for rank in ranks])
    if item.kind in AMOUNTS:
        return _averaged(condition, rows["number"], counts)
    return Tally(condition, answered, counts, None, None)


def _averaged(condition: str, values: "pd.Series[float]", counts: list[int]) -> Tally:
    return Tally(condition, len(values), counts, finite(values.mean()), finite(values.std()), finite(values.median()))


def _scale(name: str, items: list[Item], rows: pd.DataFrame, order: list[str], compares_orders: bool) -> ScaleResult:
    names = [item.name for item in items]
    rows = rows[rows["item"].isin(names)]
    wide = rows.pivot(index=[*ONE_ASKING, "condition"], columns="item", values="score").reindex(columns=names)
    scores = wide.mean(axis=1).dropna().reset_index(name="score")
    tallies = [_averaged(condition, some["score"], []) for condition, some in _by_condition(scores, order)]
    return ScaleResult(name, len(items), cronbach_alpha(wide), omega(wide), tallies, compares_orders)


def _by_condition(rows: pd.DataFrame, order: list[str]) -> list[tuple[str, pd.DataFrame]]:
    found = dict(iter(rows.groupby("condition")))
    return [(condition, found[condition]) for condition in order if condition in found]
