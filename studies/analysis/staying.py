"""Staying, by the condition that people were in when they left."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from studies.analysis.estimates import ALPHA, holm, two_samples
from studies.analysis.matrices import Numbers

# Stricter than α, because the headline's planned test already makes a false claim 5% of the time.
HEADLINE_ALPHA = 0.01


@dataclass(frozen=True)
class Staying:
    condition: str
    phases: int  # that were shown, and after which it is known whether the person stayed
    left: int
    surplus_left: float = 0  # over what the periods alone would lead one to expect, against the control
    p: float | None = None  # against the control, with Holm's correction


def staying_of(values: pd.DataFrame, conditions: list[str]) -> list[Staying]:
    """`values` holds whether each person stayed after each phase. The control is the first condition."""
    stayed = values["value"].to_numpy(dtype=float)
    known = ~np.isnan(stayed)
    left, periods = stayed[known] == 0, values["period"].to_numpy(dtype=int)[known]
    met = values["condition"].to_numpy(dtype=str)[known]
    found, ps = [], []
    for name in conditions:
        in_condition = met == name
        pair = in_condition | (met == conditions[0])
        surplus, p = _exact_test(left[pair], in_condition[pair], periods[pair])
        found.append(Staying(name, int(in_condition.sum()), int(left[in_condition].sum()), surplus))
        ps.append(p)
    return [*found[:1], *(replace(each, p=p) for each, p in zip(found[1:], holm(ps[1:]), strict=True))]


def left_selectively(values: pd.DataFrame, stayed: "pd.Series[float]", pair: list[str]) -> bool:
    """Whether more left under one of two conditions, and its first period's leavers had other values than the rest.

    Those who remain are then picked by their value in that condition, so comparing them with themselves is biased.
    """
    control, treatment = staying_of(values.assign(value=stayed), pair)
    if treatment.p is None or treatment.p >= ALPHA:
        return False
    loser = treatment if treatment.surplus_left > 0 else control
    first = (values["period"] == 1) & (values["condition"] == loser.condition)
    ranks = values.loc[first, "value"].rank()  # so that one heavy reader cannot hide the difference
    return two_samples(ranks[stayed[first] == 0], ranks[stayed[first] == 1], pooled=True).significant


def _exact_test(
    left: NDArray[np.bool_], treated: NDArray[np.bool_], periods: NDArray[np.integer]
) -> tuple[float, float | None]:
    """The exact Mantel–Haenszel test with a stratum for each period, since more leave early whatever they see."""
    chances = np.ones(1)  # of each number of treated leavers
    for period in np.unique(periods):
        here = periods == period
        in_period = _hypergeometric(int(here.sum()), int(treated[here].sum()), int(left[here].sum()))
        chances = np.convolve(chances, in_period)
    if np.count_nonzero(chances) < 2:
        return 0, None
    observed = int(left[treated].sum())
    expected = float(chances @ np.arange(len(chances)))
    no_likelier = chances <= chances[observed] * (1 + 1e-7)  # with room for rounding
    return observed - expected, min(float(chances[no_likelier].sum()), 1)


def _hypergeometric(people: int, treated: int, leavers: int) -> Numbers:
    """The chance that 0, 1, … of the leavers are among the treated."""
    among = np.arange(leavers + 1)
    possible = (among <= treated) & (leavers - among <= people - treated)
    ways = np.add(_log_ways(treated, among[possible]), _log_ways(people - treated, leavers - among[possible]))
    chances = np.zeros(leavers + 1)
    chances[possible] = np.exp(ways - ways.max())
    return chances / float(chances.sum())


def _log_ways(n: int, chosen: NDArray[np.integer]) -> Numbers:
    """Of choosing so many from n, less a term that depends on n alone."""
    return np.asarray(-special.gammaln(chosen + 1) - special.gammaln(n - chosen + 1))
