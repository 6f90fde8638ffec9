"""The measures of what people answered: scales and single questions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from studies.analysis.measures.base import PERCENTAGE_POINTS, PHASE_KEY, Measure, Obstacle, Words
from studies.analysis.timeline import BEFORE, period_of
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Asking, DailyQuestions, Questionnaire

if TYPE_CHECKING:
    import pandas as pd

    from studies.analysis.data import StudyData

AMOUNTS = ("likert", "number", "slider")  # the kinds of question whose answers can be averaged


class Occurrence(NamedTuple):
    step: str
    item: str
    period: int


@dataclass(frozen=True, kw_only=True)
class Asked(Measure):
    """A single question's answer; the mean, where a phase has several."""

    askings: tuple[Occurrence, ...]
    options: tuple[str, ...] = ()  # of a single choice, whose value is the option's number

    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        import pandas as pd

        return self.averaged(pd.concat(data.answers_to(*asking) for asking in self.askings), PHASE_KEY)

    def averaged(self, answers: "pd.DataFrame", key: list[str]) -> "pd.Series[float]":
        """From the answers to its questions, a value for each phase, card or trial, as `key` says."""
        return answers.groupby(key)["number"].mean()

    def periods(self, protocol: Protocol) -> list[int]:
        return sorted({asking.period for asking in self.askings} - {BEFORE})

    def obstacle(self, protocol: Protocol) -> Obstacle | None:
        if self.baseline:
            return Obstacle("it is asked only before anything differs between people", "Ask it after each phase")
        if len(self.options) > 2:
            mend = f"Name the share who chose one option, as in {self.name}-1"
            return Obstacle("its options are not amounts that could be averaged", mend)
        return None

    @property
    def baseline(self) -> bool:
        return self.askings[0].period == BEFORE


class Scale(Asked):
    def averaged(self, answers: "pd.DataFrame", key: list[str]) -> "pd.Series[float]":
        return answers.groupby(key)["score"].mean()


@dataclass(frozen=True, kw_only=True)
class OptionChosen(Asked):
    option: int

    def averaged(self, answers: "pd.DataFrame", key: list[str]) -> "pd.Series[float]":
        # Ticking nothing answers a multiple choice, but leaving out a single choice skips it.
        answers = answers[answers["number"].notna() | (answers["kind"] == "multiple")]
        chosen = answers.assign(chosen=answers["number"] == self.option)
        one_asking = [*key, "step", "occasion"] if key == PHASE_KEY else key  # a card or trial asks only once
        return 100 * chosen.groupby(one_asking)["chosen"].any().groupby(key).mean()


@dataclass(frozen=True, kw_only=True)
class OptionRank(Asked):
    option: int

    def averaged(self, answers: "pd.DataFrame", key: list[str]) -> "pd.Series[float]":
        return super().averaged(answers[answers["part"] == self.option], key)


def asked_measures(protocol: Protocol) -> Iterator[Asked]:
    """Scales first, so that a name which a scale and a question share means the scale."""
    scales: dict[str, list[Occurrence]] = defaultdict(list)
    questions: dict[str, list[Occurrence]] = defaultdict(list)
    items: dict[str, Item] = {}
    repeated = set()
    for step in protocol.steps_of(Asking):
        for period, item in product(_periods(protocol, step), step.items):
            asking = Occurrence(step.name, item.name, period)
            questions[item.name].append(asking)
            items[item.name] = item
            if item.scale:
                scales[item.scale].append(asking)
            elif item.kind in AMOUNTS and not item.check and not isinstance(step, Questionnaire):
                repeated.add(item.name)
    for name, askings in scales.items():
        yield from _before_and_after(_scale(name, tuple(askings)))
    for name, askings in questions.items():
        for measure in _of_question(items[name], tuple(askings)):
            yield from _before_and_after(replace(measure, routine=name in repeated))


def _periods(protocol: Protocol, step: Asking) -> list[int]:
    if isinstance(step, DailyQuestions):
        return [period for period, phase in enumerate(protocol.phases, 1) if step.runs_in(phase)]
    period = period_of(protocol, step)
    return [] if period is None else [period]


def _before_and_after(measure: Asked) -> Iterator[Asked]:
    """A pretest is a measure of its own, which is never averaged into the outcome."""
    before = tuple(asking for asking in measure.askings if asking.period == BEFORE)
    after = tuple(asking for asking in measure.askings if asking.period != BEFORE)
    if after:
        yield replace(measure, askings=after)
    if before:
        name = f"{measure.name}-before" if after else measure.name
        yield replace(measure, askings=before, name=name, label=f"{measure.label}, beforehand", routine=False)


def _scale(name: str, askings: tuple[Occurrence, ...]) -> Scale:
    return Scale(
        name=name,
        label=f"Scale “{name}”",
        unit="points",
        definition=f"the mean of the answered items of the scale “{name}”, with reverse-keyed items reversed",
        words=Words(f"scores on “{name}”", f"Scores on “{name}” were"),
        askings=askings,
        scale=name,
    )


def _of_question(item: Item, askings: tuple[Occurrence, ...]) -> Iterator[Asked]:
    if item.kind in (*AMOUNTS, "single"):
        yield Asked(
            name=item.name,
            label=f"Question “{item.name}”",
            unit="points" if item.kind in ("likert", "slider") else "units",
            definition=f"the {'number of the option chosen for' if item.kind == 'single' else 'answer to'} "
            f"“{item.text}”",
            words=Words(f"answers to “{item.name}”", f"Answers to “{item.name}” were"),
            exported=not item.scale and not item.check,
            askings=askings,
            options=tuple(item.options) if item.kind == "single" else (),
        )
    for number, option in enumerate(item.options if item.kind not in AMOUNTS else (), 1):
        if item.kind == "ranking":
            yield _option_rank(item, number, option, askings)
        else:
            yield _option_chosen(item, number, option, askings)


def _option_chosen(item: Item, number: int, option: str, askings: tuple[Occurrence, ...]) -> Asked:
    return OptionChosen(
        name=f"{item.name}-{number}",
        label=f"Chose “{option}” in “{item.name}”",
        unit=PERCENTAGE_POINTS,
        definition=f"the percentage of answers to “{item.text}” that included “{option}”",
        words=Words(f"the share who chose “{option}”", f"The share who chose “{option}” was"),
        exported=False,
        askings=askings,
        option=number,
    )


def _option_rank(item: Item, number: int, option: str, askings: tuple[Occurrence, ...]) -> Asked:
    return OptionRank(
        name=f"{item.name}-{number}",
        label=f"Rank of “{option}” in “{item.name}”",
        unit="places",
        definition=f"the place, from 1, that “{option}” was given in “{item.text}”",
        words=Words(f"the rank of “{option}”", f"“{option}” was ranked", "further down", "further up"),
        exported=False,
        askings=askings,
        option=number,
    )
