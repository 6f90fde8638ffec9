"""One condition against the control, in any design, with one value for each participant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from studies.analysis.contrasts import Contrast, Method
from studies.analysis.estimates import (
    NO_VARIANCE,
    TOO_FEW,
    Estimate,
    finite,
    intercept,
    jackknife_variance,
    permutation_p,
    t_estimate,
    two_samples,
    welch_df,
    with_holm,
)
from studies.analysis.matrices import TINY, Numbers, pseudo_inverse, separable, with_intercept

NEVER_MEET = "The design never measures both conditions in the same period or the same people."
NO_ORDER = "A group has no data, so the condition cannot be told apart from the order."
LONE = "A group has only one participant with data, who would decide the result alone."
LARGEST_LOG = 50  # a jackknife on three people can give an interval whose end would overflow

# What decides: the log of the ratio of means, the difference of means, or that of log(1 + x).
Basis = Literal["lift", "difference", "log"]


@dataclass(frozen=True)
class Lift:
    """The ratio of the plain means, less 1: 0.3 is 30% more."""

    estimate: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Comparison:
    treatment: str
    control: str
    method: Method
    difference: Estimate  # the one estimate that decides, on the scale that `basis` names
    basis: Basis = "difference"
    compares_orders: bool = False
    treatment_mean: float | None = None  # plain, and weighted so that every period counts alike
    control_mean: float | None = None
    lift: Lift | None = None  # only a description, unless it is the basis
    permutation_p: float | None = None


class Side(NamedTuple):
    """One condition's part in a comparison, with a row for each participant."""

    shares: Numbers  # the weight of each period in their mean; all 0 if they have no value in the condition
    plain: Numbers  # their mean
    scaled: Numbers  # their mean of log(1 + x) if that is asked for, or else the plain one

    @property
    def present(self) -> NDArray[np.bool_]:
        return np.asarray(self.shares.sum(axis=1) > 0)

    def of(self, people: NDArray[np.bool_]) -> "Side":
        return Side(self.shares[people], self.plain[people], self.scaled[people])


class Fit(NamedTuple):
    difference: Estimate
    treatment_mean: float | None = None
    control_mean: float | None = None
    log_ratio: Estimate | None = None  # None where a mean is 0, or would be without one person
    samples: tuple[Numbers, Numbers] | None = None  # where it comes down to two, for a permutation test


def compare_all(
    values: pd.DataFrame, contrasts: Sequence[Contrast], *, log: bool, ratio: bool, permute: bool = False
) -> list[Comparison]:
    """As `compare`, with the p values corrected together and the intervals widened to match."""
    found = [compare(values, contrast, log=log, ratio=ratio, permute=permute) for contrast in contrasts]
    corrected = with_holm([each.difference for each in found])
    return [
        replace(each, difference=difference, lift=_lift(difference) if each.basis == "lift" else each.lift)
        for each, difference in zip(found, corrected, strict=True)
    ]


def compare(values: pd.DataFrame, contrast: Contrast, *, log: bool, ratio: bool, permute: bool = False) -> Comparison:
    """`values` has participant, group, period and value.

    With `log`, the difference in log(1 + x) decides. Otherwise the lift does, if `ratio` asks for it and both means
    are above 0; and failing that, the plain difference.
    """
    if contrast.method == "none":
        fit = Fit(Estimate(0, reason=NEVER_MEET))
    else:
        treated, untreated = _sides(values, contrast, log)
        if contrast.method == "between":
            fit = _between(treated.of(treated.present), untreated.of(untreated.present), ratio)
        else:
            both = treated.present & untreated.present
            fit = _within(treated.of(both), untreated.of(both), contrast.method, ratio)
    basis: Basis = "log" if log else "difference"
    deciding = fit.difference
    if fit.log_ratio and not log:
        basis, deciding = "lift", replace(fit.log_ratio, effect_size=fit.difference.effect_size)
    return Comparison(
        treatment=contrast.treatment,
        control=contrast.control,
        method=contrast.method,
        difference=deciding,
        basis=basis,
        compares_orders=contrast.compares_orders,
        treatment_mean=fit.treatment_mean,
        control_mean=fit.control_mean,
        lift=_lift(fit.log_ratio) if fit.log_ratio else None,
        permutation_p=permutation_p(*fit.samples) if permute and fit.samples and deciding.p is not None else None,
    )


def _sides(values: pd.DataFrame, contrast: Contrast, log: bool) -> tuple[Side, Side]:
    person, people = pd.factorize(values["participant"])
    periods, groups = values["period"].to_numpy(dtype=int), values["group"].tolist()
    conditions = np.array([contrast.orders[group][period - 1] for group, period in zip(groups, periods, strict=True)])
    numbers = values["value"].to_numpy(dtype=float)
    usable = np.isin(periods, contrast.periods) & ~np.isnan(numbers)
    person_by_period = len(people), len(contrast.periods)

    def side(condition: str) -> Side:
        rows = usable & (conditions == condition)
        cells = person[rows], np.searchsorted(contrast.periods, periods[rows])
        has_value, plain = np.zeros(person_by_period), np.zeros(person_by_period)
        has_value[cells] = 1
        plain[cells] = numbers[rows]
        shares = has_value / np.maximum(has_value.sum(axis=1, keepdims=True), 1)
        scaled = np.log1p(plain) if log else plain
        return Side(shares, (plain * shares).sum(axis=1), (scaled * shares).sum(axis=1))

    return side(contrast.treatment), side(contrast.control)


def _within(treated: Side, untreated: Side, method: Method, ratio: bool) -> Fit:
    """Regresses each person's values on the periods that their difference spans. For AB/BA this is `crossover`."""
    spans = treated.shares - untreated.shares
    n = len(spans)
    timing = spans if method == "within" else np.empty((n, 0))  # a fixed order allows no adjustment for periods
    if not separable(timing):
        return Fit(Estimate(n, reason=NO_ORDER if n else TOO_FEW))
    differences = treated.scaled - untreated.scaled
    difference = intercept(differences, timing)
    weights = pseudo_inverse(with_intercept(timing))[0]  # of each person, in a mean that is net of period effects
    mean, base = round(float(weights @ treated.plain), 10), round(float(weights @ untreated.plain), 10)
    log_ratio = None
    if ratio and min(mean, base) > 0 and difference.df:
        log_ratio = _log_ratio_within(treated.plain, untreated.plain, timing, mean, base, difference.df)
    return Fit(difference, mean, base, log_ratio, _two_sequences(differences, spans))


def _log_ratio_within(
    treated: Numbers, untreated: Numbers, timing: Numbers, mean: float, base: float, df: float
) -> Estimate | None:
    """Leaving a person out moves a mean by their influence times their residual, so nothing needs refitting."""
    design = with_intercept(timing)
    inverse = pseudo_inverse(design)
    weights, leverage = inverse[0], np.einsum("ij,ji->i", design, inverse)
    decides_alone = (leverage > 1 - TINY) & (np.abs(weights) > TINY)
    if decides_alone.any():
        return Estimate(len(design), math.log(mean / base), reason=LONE)
    influence = weights / np.maximum(1 - leverage, TINY)

    def residuals(values: Numbers) -> Numbers:
        return values - design @ (inverse @ values)

    means_without_each = mean - influence * residuals(treated)
    bases_without_each = base - influence * residuals(untreated)
    if min(means_without_each.min(), bases_without_each.min()) <= TINY:
        return None
    variance = jackknife_variance(np.log(means_without_each / bases_without_each))
    return _log_ratio(mean, base, variance, intercept(treated - untreated, timing), df)


def _two_sequences(differences: Numbers, spans: Numbers) -> tuple[Numbers, Numbers] | None:
    """The period differences of each, if people met the conditions in just two sequences that mirror each other."""
    in_first = (spans == spans[0]).all(axis=1)
    if in_first.all() or not (spans[~in_first] == -spans[0]).all():
        return None
    return differences[in_first], -differences[~in_first]


def _between(treated: Side, untreated: Side, ratio: bool) -> Fit:
    difference = two_samples(treated.scaled, untreated.scaled)
    mean, base = (finite(side.plain.mean()) if len(side.plain) else None for side in (treated, untreated))
    log_ratio = None
    if ratio and mean and base and difference.p is not None:
        log_ratio = _log_ratio_between(treated.plain, untreated.plain, mean, base)
    return Fit(difference, mean, base, log_ratio, (treated.scaled, untreated.scaled))


def _log_ratio_between(treated: Numbers, untreated: Numbers, mean: float, base: float) -> Estimate | None:
    treated_variance, untreated_variance = _variance_of_log_mean(treated), _variance_of_log_mean(untreated)
    if treated_variance is None or untreated_variance is None:
        return None
    df = welch_df(treated_variance, len(treated), untreated_variance, len(untreated))
    return _log_ratio(mean, base, treated_variance + untreated_variance, two_samples(treated, untreated), df)


def _variance_of_log_mean(values: Numbers) -> float | None:
    without_each = (values.sum() - values) / (len(values) - 1)
    return jackknife_variance(np.log(without_each)) if without_each.min() > TINY else None


def _log_ratio(mean: float, base: float, jackknifed: float, difference: Estimate, df: float) -> Estimate:
    """Its error is the jackknife's, but at least that of the plain difference, taken to the log scale.

    Three huge values that chance puts on one side leave a large ratio whichever is left out, so the jackknife alone
    would call it clear.
    """
    estimate = math.log(mean / base)
    slope = estimate / (mean - base) if abs(estimate) > TINY else 1 / base
    se = max(math.sqrt(jackknifed), slope * (difference.se or 0))
    if se <= TINY:
        return Estimate(difference.n, estimate, reason=NO_VARIANCE)
    return t_estimate(difference.n, estimate, se, df)


def _lift(log_ratio: Estimate) -> Lift:
    def lift(value: float | None) -> float | None:
        return None if value is None else math.expm1(min(value, LARGEST_LOG))

    return Lift(lift(log_ratio.estimate) or 0.0, lift(log_ratio.low), lift(log_ratio.high))
