"""How the planted effect moves one simulated reader. Every other outcome gets a push of size 0."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean, pstdev

from studies.analysis.factorial.variables import answer_range, items_of
from studies.analysis.measures import Measure
from studies.analysis.measures.asked import Asked, Scale
from studies.participation.randomness import generator
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.simulation.effects import PlantedEffect

LEAST_LIFT = 0.05
LARGEST_DOSE = 2.5
MEDIATOR_LIFT = 0.3  # the treatment's effect on a mediator that is a count, a time or a share
MEDIATOR_STEPS = 5  # the treatment moves a rated mediator by its range ÷ this


@dataclass(frozen=True)
class Push:
    """What the effect does to one value: it moves it by size × dose. The dose says how far this reader is treated."""

    size: float = 0
    dose: float = 0  # centred on 0
    largest_dose: float = 0.5  # either way
    offset: float = 0.5  # added for a lift, so that a main effect leaves the control as it is

    @property
    def lift(self) -> float:
        return max(1 + self.size * (self.dose + self.offset), LEAST_LIFT)

    @property
    def most_lift(self) -> float:
        """The largest lift in any condition, for setting a pace that is the same in all of them."""
        return 1 + self.size * self.offset + abs(self.size) * self.largest_dose

    def placed(self, liking: float, span: float) -> float:
        """Turns a liking from 0 to 1 into a place from 0 to `span`, leaving room at both ends for the effect."""
        margin = min(self.largest_dose, 1) * abs(self.size)
        unpushed = span / 2 + (liking - 0.5) * max(span - 2 * margin, 0)
        return min(max(unpushed + self.size * self.dose, 0), span)

    def rating(self, liking: float, points: int, rng: random.Random) -> int:
        """Rounding at random keeps the mean."""
        return math.floor(1 + self.placed(liking, points - 1) + rng.random())

    def steers(self, rng: random.Random) -> int:
        """Whether this choice is steered up (1), down (−1) or not at all, so that two shares differ by the size."""
        lean = 2 * self.size * self.dose
        return int(math.copysign(1, lean)) if lean and rng.random() < abs(lean) else 0


class Planting:
    """One dry run's effect, and what it must know of the readers: each one's moderator and mediator."""

    def __init__(self, protocol: Protocol, effect: PlantedEffect, seed: int) -> None:
        self.effect, self._seed = effect, seed
        question = effect.question if effect.size else None
        self.outcome = question.recipe.measure if question else None
        self.mediator = question.mediator if question else None
        self._moderator = question.moderator if question else None
        self._mediator_items = items_of(protocol, self.mediator) if self.mediator else []
        self._moderator_answers: dict[int, list[float]] = {}
        self._moderator_zs: dict[int, float] = {}

    def push(self, reader: int, about: Item | str, levels: Mapping[str, str]) -> Push:
        """On a question, or on the measure of that name, for a reader who is under these levels."""
        size, dose = self.effect.size, self.effect.dose(levels)
        if self.mediator and _is_part_of(about, self.mediator):
            return Push(MEDIATOR_LIFT, self._mediator_dose(reader, dose), LARGEST_DOSE)
        if not self.outcome or not self.effect.question or not _is_part_of(about, self.outcome):
            return Push()
        if isinstance(about, Item) and about.reverse and not isinstance(self.outcome, Scale):
            size = -size  # a single question is analysed as answered, not as scored
        if self.mediator:
            return Push(size, self._mediator_as_answered(reader, dose), LARGEST_DOSE)
        if self._moderator:
            return Push(size, dose * self._moderator_z(reader), LARGEST_DOSE / 2, offset=0)
        is_main_effect = len(self.effect.question.factors) == 1
        return Push(size, dose) if is_main_effect else Push(size, dose, largest_dose=1, offset=0)

    def measure_of(self, item: Item) -> Measure | None:
        """The moved one that this question belongs to."""
        return next((each for each in (self.mediator, self.outcome) if each and _is_part_of(item, each)), None)

    def task_push(self, outcome: str, treated: bool) -> Push:
        """In a rating task, whose effect no factor carries."""
        return Push(self.effect.size, treated - 0.5) if outcome == self.effect.outcome else Push()

    def mediator_rating(self, reader: int, item: Item, levels: Mapping[str, str]) -> int | None:
        """None unless this is a Likert item of the mediator. It is known ahead, so that the outcome can follow it."""
        if item.kind != "likert" or item not in self._mediator_items:
            return None
        return self._rated(reader, item, self.effect.dose(levels))

    def remember(self, reader: int, item: Item, answer: float) -> None:
        """Of a question before the manipulation."""
        if self._moderator and _is_part_of(item, self._moderator):
            is_reversed = item.reverse and isinstance(self._moderator, Scale)
            score = sum(answer_range(item)) - answer if is_reversed else answer
            self._moderator_answers.setdefault(reader, []).append(score)

    def _moderator_z(self, reader: int) -> float:
        """Their z-score among those who have answered so far."""
        if reader not in self._moderator_zs and reader in self._moderator_answers:
            scores = [fmean(answers) for answers in self._moderator_answers.values()]
            sd = pstdev(scores)
            self._moderator_zs[reader] = (fmean(self._moderator_answers[reader]) - fmean(scores)) / sd if sd else 0
        return _limited(self._moderator_zs.get(reader, 0))

    def _mediator_dose(self, reader: int, dose: float) -> float:
        return _limited(dose + generator(self._seed, reader, "mediator").gauss())

    def _rated(self, reader: int, item: Item, dose: float) -> int:
        span = len(item.options) - 1
        place = span / 2 + span / MEDIATOR_STEPS * self._mediator_dose(reader, dose)
        return math.floor(1 + place + generator(self._seed, reader, "rounding", item.name).random())

    def _mediator_as_answered(self, reader: int, dose: float) -> float:
        """If the outcome followed the unrounded value, the rounding would pass for a direct effect."""
        items = self._mediator_items
        if not items or any(item.kind != "likert" for item in items):
            return self._mediator_dose(reader, dose)
        places = [(self._rated(reader, item, dose) - 1) / (len(item.options) - 1) for item in items]
        return (fmean(places) - 0.5) * MEDIATOR_STEPS


def _is_part_of(about: Item | str, measure: Measure) -> bool:
    if isinstance(measure, Asked):
        return isinstance(about, Item) and any(asking.item == about.name for asking in measure.askings)
    return about == measure.name


def _limited(dose: float) -> float:
    return min(max(dose, -LARGEST_DOSE), LARGEST_DOSE)
