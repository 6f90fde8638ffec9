"""One simulated person: their tastes and habits, and their place on the simulated clock."""

import math
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import TypeVar

from django.utils.datastructures import MultiValueDict

from studies.analysis.factorial.design import CHOSEN, levels_in
from studies.analysis.timeline import period_of
from studies.models import Cohort, Participant
from studies.participation.cursor import current_screen, submit
from studies.participation.randomness import generator
from studies.participation.turn import Screen
from studies.protocol.questions import Item
from studies.protocol.steps import Step
from studies.simulation.pushes import Planting, Push

T = TypeVar("T")
# A reader yields the time of their next act, or None to wait for the researcher, and carries on at that time.
Acts = Generator[datetime | None, None, T]

Levels = Mapping[str, str]


@dataclass(frozen=True)
class World:
    """What all the readers of one simulation share."""

    cohort: Cohort
    seed: int
    planting: Planting
    usual_articles: float  # in a phase of fixed length

    @cached_property
    def periods(self) -> list[int]:
        """Of each step. It is 0 before the manipulation, and after reading that is not analysed."""
        protocol = self.cohort.protocol
        return [period_of(protocol, step) or 0 for step in protocol.steps]


@lru_cache(maxsize=10_000)
def _normal(*about: object) -> float:
    return generator(*about).gauss()


class Reader:
    participant: Participant  # once they have joined

    def __init__(self, world: World, number: int, arrives: datetime) -> None:
        self.world, self.protocol, self.planting = world, world.cohort.protocol, world.planting
        self.number, self.now = number, arrives
        self.rng = generator(world.seed, "reader", number)
        self.activity = self.rng.gammavariate(6, 1 / 6)
        self.slowness = self.rng.lognormvariate(0, 0.3)
        self.leniency = self.rng.gauss(0, 0.5)
        self.first_choices: dict[str, str] = {}  # the label that they first chose, by question

    @property
    def step(self) -> Step:
        return self.protocol.steps[self.participant.step]

    @property
    def period(self) -> int:
        return self.world.periods[self.participant.step]

    def levels(self, of_card: Levels | None = None) -> Levels:
        """Those that they are under now."""
        return {**levels_in(self.protocol, self.participant.group, self.period or 1), **(of_card or {})}

    def push(self, about: Item | str, of_card: Levels | None = None) -> Push:
        """What the planted effect does to that question or measure now."""
        if not self.period or not self.planting.outcome:
            return Push()
        return self.planting.push(self.number, about, self.levels(of_card))

    def trait(self, *about: object) -> float:
        """A standard normal value that is the same whenever it is asked for."""
        return _normal(self.world.seed, self.number, *about)

    def attraction(self, category: str, title: str) -> float:
        return self.trait("topic", category) + 0.5 * _normal(self.world.seed, "appeal", title)

    def opinion_of(self, stimulus: str) -> float:
        """Standard normal, and half shared by everyone. It owes nothing to what made them pick the article."""
        return (self.trait("opinion", stimulus) + _normal(self.world.seed, "quality", stimulus)) / math.sqrt(2)

    def prefer(self, cards: Sequence[Levels], weights: Sequence[float]) -> int:
        """The index of the one that they pick.

        A planted lift takes its own share of the picks, since multiplying very unequal weights by it would dilute it.
        """
        lifts = [self.push(CHOSEN.name, levels).lift for levels in cards]
        extras = [lift - min(lifts) for lift in lifts]
        follows_lift = any(extras) and self.rng.random() < sum(extras) / sum(lifts)
        return self.rng.choices(range(len(cards)), extras if follows_lift else weights)[0]

    def liking(self, opinion: float, noise: float) -> float:
        """Between 0 and 1."""
        return 1 / (1 + math.exp(-self.leniency - opinion - self.rng.gauss(0, noise)))

    def seconds(self, usual: float) -> float:
        return usual * self.slowness * self.rng.lognormvariate(0, 0.35)

    def pause(self, seconds: float) -> Acts[None]:
        yield from self.until(self.now + timedelta(seconds=seconds))

    def until(self, time: datetime) -> Acts[None]:
        self.now = max(self.now, time)
        yield self.now

    def look(self) -> Screen:
        return current_screen(self.participant, self.now)

    def send(self, **fields: object) -> None:
        """Submits the current step's form. A refusal would otherwise bring the same page back for ever."""
        step = self.step.name
        if submit(self.participant, form_data(step=step, **fields), self.now):
            raise RuntimeError(f"the step “{step}” refused a simulated reader's form: {fields}")


def form_data(**fields: object) -> MultiValueDict[str, str]:
    return MultiValueDict(
        {name: list(map(str, value if isinstance(value, list) else [value])) for name, value in fields.items()}
    )
