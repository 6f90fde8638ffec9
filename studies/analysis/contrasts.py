"""How a design lets each condition be compared with the control. It rests on the protocol alone, never on data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from studies.analysis.matrices import Numbers, separable
from studies.protocol import Protocol
from studies.protocol.steps import Questionnaire

Orders = Mapping[str, Sequence[str]]
Method = Literal["within", "between", "fixed-order", "none"]


@dataclass(frozen=True)
class Contrast:
    """Within: each person's own difference, net of period effects. Between: groups, in periods that run both.

    Fixed-order is within without that adjustment, because the design cannot tell the condition from time.
    """

    treatment: str
    control: str
    method: Method
    periods: tuple[int, ...]
    orders: Orders

    def periods_in(self, group: str, condition: str) -> list[int]:
        return [period for period in self.periods if self.orders[group][period - 1] == condition]

    @property
    def groups_with_both(self) -> list[str]:
        return [g for g in self.orders if self.periods_in(g, self.treatment) and self.periods_in(g, self.control)]

    @property
    def timing(self) -> Numbers:
        """For each of those groups, how much of each period's effect its difference holds."""
        rows = np.zeros((len(self.groups_with_both), len(self.periods)))
        for row, group in zip(rows, self.groups_with_both, strict=True):
            for sign, condition in ((1, self.treatment), (-1, self.control)):
                periods = self.periods_in(group, condition)
                row[np.isin(self.periods, periods)] = sign / len(periods)
        return rows


def contrast(treatment: str, control: str, orders: Orders, periods: Sequence[int]) -> Contrast:
    def using(method: Method, some: Sequence[int] = periods) -> Contrast:
        return Contrast(treatment, control, method, tuple(some), orders)

    if separable(using("within").timing):
        return using("within")
    sides = {
        period: [[order[period - 1] == name for order in orders.values()] for name in (treatment, control)]
        for period in periods
    }
    shared = [period for period in periods if all(any(side) for side in sides[period])]
    if shared:
        return using("between", [period for period in shared if sides[period] == sides[shared[0]]])
    return using("fixed-order" if using("within").groups_with_both else "none")


def conditions_of(protocol: Protocol) -> list[str]:
    """Those of the analysed phases, the control first."""
    used = {name for group in protocol.groups for name in group.order}
    names = [condition.name for condition in protocol.conditions if condition.name in used]
    return sorted(names, key=lambda name: name != protocol.analysis.control)


def contrasts_of(protocol: Protocol, periods: Sequence[int]) -> list[Contrast]:
    names, orders = conditions_of(protocol), {group.name: group.order for group in protocol.groups}
    return [contrast(name, names[0], orders, periods) for name in names[1:]]


def measured_periods(protocol: Protocol, outcome: str, scale: str | None = None) -> list[int]:
    """The periods in which the protocol asks for this outcome."""
    if outcome != "scale":
        return [n for n, phase in enumerate(protocol.phases, 1) if phase.question or outcome != "article-rating"]
    asked = {
        protocol.period_and_condition(protocol.groups[0].name, index)[0]
        for index, step in enumerate(protocol.steps)
        if isinstance(step, Questionnaire) and any(item.scale == scale for item in step.items)
    }
    return sorted(period for period in asked if period)
