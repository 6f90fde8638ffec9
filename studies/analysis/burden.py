"""How many minutes a study asks of each person."""

from collections.abc import Sequence
from typing import NamedTuple

from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import (
    DailyQuestions,
    PairedRating,
    Questionnaire,
    Reading,
    Step,
    StyleRating,
    TrialSeries,
    Wait,
)

WORDS_A_MINUTE = 200
SECONDS = {"page": 10, "item": 10, "text item": 40, "article": 75, "skimmed article": 45, "choice": 25, "rating": 10}
MINUTES_A_DAY = 5  # in a phase that runs over days
ARTICLES_A_DAY = 3  # likewise
OPEN_ENDED_MINUTES = 10  # in a phase that a date or the researcher ends


class Burden(NamedTuple):
    minutes: int
    days: float  # that phases and waits of a set length span


def minutes_asked(protocol: Protocol) -> Burden:
    """An estimate for someone who reads attentively; a pilot measures it."""
    lengths = [step.length for step in protocol.steps if isinstance(step, Reading | Wait) and step.length]
    days = sum(length.total_seconds() for length in lengths) / 86_400
    return Burden(max(round(sum(_seconds(protocol, step) for step in protocol.steps) / 60), 1), days)


def articles_in(phase: Reading) -> float:
    """How many someone opens or chooses in this phase, as a first guess."""
    if phase.ends_by == "articles":
        return phase.amount or 1
    each = SECONDS["choice" if phase.task == "choose" else "skimmed article"]
    if phase.ends_by == "days":
        each = 60 * MINUTES_A_DAY // ARTICLES_A_DAY
    return max(round(_planned_seconds(phase) / each), phase.min_articles, 1)


def _seconds(protocol: Protocol, step: Step) -> float:
    once = SECONDS["page"] + 60 * len(step.text.split()) / WORDS_A_MINUTE + _task_seconds(step)
    if not isinstance(step, DailyQuestions):
        return once
    phases = [phase for phase in protocol.steps_of(Reading) if step.runs_in(phase)]
    days = [phase.length.days if phase.length else 1 for phase in phases]
    return once * sum(max(each - step.first_day + 1, 1) for each in days)


def _answering(items: Sequence[Item]) -> float:
    return sum(SECONDS["text item" if item.kind == "text" else "item"] for item in items)


def _planned_seconds(phase: Reading) -> float:
    """Of a phase that ends by anything but a number of articles."""
    each = {"minutes": 60, "active-minutes": 60, "days": 60 * MINUTES_A_DAY}.get(phase.ends_by)
    return (phase.amount or 0) * each if each else 60 * OPEN_ENDED_MINUTES


def _task_seconds(step: Step) -> float:
    match step:
        case Questionnaire() | DailyQuestions():
            return _answering(step.items)
        case TrialSeries():
            each = SECONDS["rating" if step.shows == "one" else "choice"] + _answering(step.items)
            return step.trials_planned * each
        case StyleRating():
            return len(step.styles) * step.trials_per_style * SECONDS["rating"]
        case PairedRating():
            return len(step.styles) * step.trials_per_style * (SECONDS["rating"] + SECONDS["article"])
        case Wait(ends_by="minutes"):
            return 60 * (step.amount or 0)
        case Reading():
            each = SECONDS["choice" if step.task == "choose" else "article"] + _answering(step.items)
            planned = (step.amount or 0) * each if step.ends_by == "articles" else _planned_seconds(step)
            return max(planned, step.min_articles * each)
    return 0
