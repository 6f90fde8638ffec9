"""One simulated person: their tastes and habits, and their place on the simulated clock."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import TypeVar

from django.utils.datastructures import MultiValueDict

from studies.models import Cohort, Participant
from studies.participation.cursor import current_screen, submit
from studies.participation.randomness import generator
from studies.participation.turn import Screen
from studies.protocol.steps import Step
from studies.simulation.effects import Effect, control_of

T = TypeVar("T")
# A reader yields the time of their next act, or None to wait for the researcher, and carries on at that time.
Acts = Generator[datetime | None, None, T]

POSITION_BIAS = 0.7  # the chance of a card falls with slot ** -POSITION_BIAS


@dataclass(frozen=True)
class World:
    """What all the readers of one simulation share."""

    cohort: Cohort
    seed: int
    effect: Effect
    usual_articles: float  # in a phase of fixed length


@lru_cache(maxsize=10_000)
def _normal(*about: object) -> float:
    return generator(*about).gauss()


class Reader:
    participant: Participant  # once they have joined

    def __init__(self, world: World, number: int, arrives: datetime) -> None:
        self.world, self.protocol, self.effect = world, world.cohort.protocol, world.effect
        self.number, self.now = number, arrives
        self.draw = generator(world.seed, "reader", number)
        self.activity = self.draw.gammavariate(6, 1 / 6)
        self.slowness = self.draw.lognormvariate(0, 0.3)
        self.leniency = self.draw.gauss(0, 0.5)

    @property
    def step(self) -> Step:
        return self.protocol.steps[self.participant.step]

    @property
    def period(self) -> int:
        """0 outside the analysed phases."""
        return self.protocol.period_and_condition(self.participant.group, self.participant.step)[0] or 0

    @property
    def is_treated(self) -> bool:
        period, condition = self.protocol.period_and_condition(self.participant.group, self.participant.step)
        return period is not None and condition != control_of(self.protocol)

    def trait(self, *about: object) -> float:
        """A standard normal value that is the same whenever it is asked for."""
        return _normal(self.world.seed, self.number, *about)

    def attraction(self, category: str, title: str) -> float:
        return self.trait("topic", category) + 0.5 * _normal(self.world.seed, "appeal", title)

    def choose(self, stories: Sequence[tuple[str, str]]) -> int:
        """The index of one of a list's categories and titles."""
        weights = [math.exp(self.attraction(*story)) / slot**POSITION_BIAS for slot, story in enumerate(stories, 1)]
        return self.draw.choices(range(len(stories)), weights)[0]

    def liking(self, opinion: float, noise: float) -> float:
        """Between 0 and 1."""
        return 1 / (1 + math.exp(-self.leniency - opinion - self.draw.gauss(0, noise)))

    def seconds(self, usual: float) -> float:
        return usual * self.slowness * self.draw.lognormvariate(0, 0.35)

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
