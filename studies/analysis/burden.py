"""How many minutes a study asks of each person."""

from typing import NamedTuple

from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, Questionnaire, Reading, Step, StyleRating, Wait

WORDS_A_MINUTE = 200
SECONDS = {"page": 10, "item": 10, "text item": 40, "article": 75, "choice": 25, "rating": 10}
MINUTES_A_DAY = 5  # in a phase that runs over days
OPEN_ENDED_MINUTES = 10  # in a phase that a date or the researcher ends


class Burden(NamedTuple):
    minutes: int
    days: float  # that phases and waits of a set length span


def minutes_asked(protocol: Protocol) -> Burden:
    """An estimate for someone who reads attentively; a pilot measures it."""
    lengths = [step.length for step in protocol.steps if isinstance(step, Reading | Wait) and step.length]
    days = sum(length.total_seconds() for length in lengths) / 86_400
    return Burden(max(round(sum(_seconds(step) for step in protocol.steps) / 60), 1), days)


def _seconds(step: Step) -> float:
    return SECONDS["page"] + 60 * len(step.text.split()) / WORDS_A_MINUTE + _task_seconds(step)


def _task_seconds(step: Step) -> float:
    match step:
        case Questionnaire():
            return sum(SECONDS["text item" if item.kind == "text" else "item"] for item in step.items)
        case StyleRating():
            return len(step.styles) * step.trials_per_style * SECONDS["rating"]
        case PairedRating():
            return len(step.styles) * step.trials_per_style * (SECONDS["rating"] + SECONDS["article"])
        case Wait(ends_by="minutes"):
            return 60 * (step.amount or 0)
        case Reading():
            amount, each = step.amount or 0, SECONDS["choice" if step.task == "choose" else "article"]
            by_rule = {"articles": each, "minutes": 60, "active-minutes": 60, "days": 60 * MINUTES_A_DAY}
            planned = amount * by_rule[step.ends_by] if step.ends_by in by_rule else 60 * OPEN_ENDED_MINUTES
            return max(planned, step.min_articles * each)
    return 0
