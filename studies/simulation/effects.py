"""The planted effect: which outcome it moves, for which term, and what its size means."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from studies.analysis.factorial.design import CHOSEN, CONDITION, DesignFactor, outcome_named
from studies.analysis.factorial.questions import Question, Unanswerable, hypotheses_of, question_of
from studies.analysis.factorial.variables import answer_span
from studies.analysis.measures import Measure, catalogue
from studies.analysis.measures.asked import Asked, OptionChosen, OptionRank
from studies.analysis.measures.styles import RATING_TASKS
from studies.protocol import Protocol
from studies.protocol.steps import RatingTask

LIFT_LIMITS = (-0.9, 3.0)
LIFTS = {
    "articles-opened": "articles opened",
    "click-rate": "articles opened",
    "reading-time": "reading time for an article",
    "time-to-choose": "time to choose",
    "chosen": "a card’s chance of being picked over the others",
}
SHARES = ("diversity", "share-chosen")
TASK_MEANINGS = {
    "promotion": "scale points by which every explanation makes a story sound better than it is",
    "style-rating": "scale points by which the first meta path is rated above the others",
}


@dataclass(frozen=True)
class PlantedEffect:
    """With no question, it is either a rating task's effect or none."""

    outcome: str
    size: float
    question: Question | None = None
    span: float = 0  # from the lowest answer to the highest, where the size is in points

    @property
    def kind(self) -> Literal["lift", "share", "points"]:
        measure = self.question.recipe.measure if self.question else None
        if isinstance(measure, Asked):
            return "share" if isinstance(measure, OptionChosen | OptionRank) or measure.options else "points"
        if self.outcome in LIFTS:
            return "lift"
        return "share" if self.outcome in SHARES else "points"

    @property
    def limits(self) -> tuple[float, float]:
        return {"lift": LIFT_LIMITS, "share": (-1, 1), "points": (-self.span, self.span)}[self.kind]

    @property
    def usual_size(self) -> float:
        """One that a hundred people will most often show."""
        if self.kind != "points":
            return 0.5 if self.outcome == CHOSEN.name else 0.3
        is_between = self.question and any(factor.varies == "between" for factor in self.question.factors)
        return round(self.span * (0.2 if is_between else 0.075), 2)

    @property
    def meaning(self) -> str:
        """What the number is, as a phrase."""
        if not self.question:
            return TASK_MEANINGS.get(self.outcome, "nothing, since the design compares no outcome")
        measure, where = self.question.recipe.measure, _where(self.question)
        if self.kind == "lift":
            return f"the relative lift in {LIFTS[self.outcome]} {where} (0.3 is +30%)"
        if self.kind == "points":
            return f"points added to {measure.words.noun} {where}"
        if self.outcome == "diversity" or isinstance(measure, OptionRank):
            return f"the share of choices that are steered so as to raise {measure.words.noun} {where} (0.3 is 30%)"
        return f"the share added to {measure.words.noun} {where} (0.3 is 30 in 100)"

    def dose(self, levels: Mapping[str, str]) -> float:
        """+½ or −½ for a main effect. An interaction's doses leave each of its factors without a main effect."""
        factors = self.question.factors if self.question else []
        if len(factors) == 1:
            return _is_treated(factors[0], levels) - 0.5
        return math.prod(_is_treated(each, levels) - _share_treated(each) for each in factors)


def effect_in(protocol: Protocol, size: float, term: str = "", outcome: str = "") -> PlantedEffect:
    """What is not given is the first hypothesis's. Raises Unanswerable if the design cannot show the effect."""
    first = hypotheses_of(protocol)[0]
    name = outcome or first.outcome or protocol.analysis.primary
    if name in RATING_TASKS:
        if term:
            raise Unanswerable(f"The outcome “{name}” takes no term.")
        points = min((len(task.labels) for task in protocol.steps_of(RatingTask)), default=1)
        return PlantedEffect(name, size, span=points - 1)
    question = question_of(protocol, term or first.term, name)
    measure = question.recipe.measure
    for each in filter(None, (measure, question.mediator)):
        if not can_be_moved(each):
            raise Unanswerable(f"Simulated readers cannot be made to differ in “{each.name}”.")
    return PlantedEffect(measure.name, size, question, answer_span(protocol, measure) or 0)


def outcomes_on_offer(protocol: Protocol) -> dict[str, str]:
    """Those that an effect can be planted in: their labels by name, the plan's own first."""
    planned = [outcome_named(protocol, name) for name in (*protocol.analysis.outcomes, *protocol.analysis.mediators)]
    others = [each for each in catalogue(protocol) if each.exported and not each.obstacle(protocol)]
    offered = {}
    for measure in filter(None, (*planned, CHOSEN, *others)):
        try:
            question_of(protocol, outcome=measure.name)
        except Unanswerable:
            continue
        if can_be_moved(measure):
            offered[measure.name] = measure.label
    return offered


def can_be_moved(measure: Measure) -> bool:
    return isinstance(measure, Asked) or measure.name in (*LIFTS, *SHARES, "article-rating")


def _is_treated(factor: DesignFactor, levels: Mapping[str, str]) -> bool:
    return levels.get(factor.name, factor.levels[0]) != factor.levels[0]


def _share_treated(factor: DesignFactor) -> float:
    return 1 - 1 / len(factor.levels)


def _where(question: Question) -> str:
    first, *others = question.factors
    where = f"where {first.name} is not “{first.levels[0]}”"
    if first.name == CONDITION:
        where = f"in conditions other than “{first.levels[0]}”"
    if others:
        crossed = " and ".join(f"{each.name} is not “{each.levels[0]}”" for each in others)
        where = f"{where}, more so where {crossed}: an interaction with no main effect"
    if question.moderator:
        return f"{where}, for each SD of “{question.moderator.name}” above its mean"
    return f"{where}, all of it through “{question.mediator.name}”" if question.mediator else where
