"""The planted effect. It acts on the protocol's primary outcome and on nothing else."""

import math
import random
from dataclasses import dataclass

from studies.analysis.contrasts import conditions_of
from studies.protocol import Protocol
from studies.protocol.steps import RatingTask, Reading

LIFT_LIMITS = (-0.9, 3.0)
LIFTS = {
    "articles-opened": "articles opened",
    "click-rate": "articles opened",
    "reading-time": "reading time for an article",
    "time-to-choose": "time to choose",
}


def control_of(protocol: Protocol) -> str:
    """The one that the analysis will compare the others with."""
    return next(iter(conditions_of(protocol)), "")


def effect_meaning(protocol: Protocol) -> str:
    """What the number is, for this study, as a phrase."""
    plan, treated = protocol.analysis, f"in conditions other than “{control_of(protocol)}”"
    match plan.outcome:
        case "article-rating":
            return f"scale points added to article ratings {treated}"
        case "scale":
            return f"scale points added to “{plan.scale}” {treated}"
        case "promotion":
            return "scale points by which every explanation makes a story sound better than it is"
        case "style-rating":
            return "scale points by which the first meta path is rated above the others"
    return f"the relative lift in {LIFTS[plan.outcome]} {treated} (0.3 is +30%)"


def effect_limits(protocol: Protocol) -> tuple[float, float]:
    """A shift in points cannot be wider than the shortest scale that it moves."""
    plan = protocol.analysis
    if plan.outcome in LIFTS:
        return LIFT_LIMITS
    if plan.outcome == "scale":
        points = [len(item.options) for item in protocol.questions if item.scale == plan.scale]
    elif plan.outcome == "article-rating":
        points = [len(step.labels) for step in protocol.steps_of(Reading) if step.question]
    else:
        points = [len(step.labels) for step in protocol.steps_of(RatingTask)]
    widest = min(points, default=1) - 1
    return -widest, widest


@dataclass(frozen=True)
class Effect:
    outcome: str
    size: float

    def lift(self, treated: bool, *outcomes: str) -> float:
        return 1 + self.size if treated and self.outcome in outcomes else 1

    def rating(self, liking: float, points: int, draw: random.Random, *, outcome: str, treated: bool) -> int:
        """From a liking between 0 and 1. The scale keeps room for the effect, and rounding keeps the mean."""
        size = self.size if outcome == self.outcome else 0
        mean = 1 + max(-size, 0) + liking * (points - 1 - abs(size)) + size * treated
        return min(max(math.floor(mean + draw.random()), 1), points)
