"""One condition against the control, in any design, with one value for each participant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from studies.analysis.contrasts import Contrast, Method
from studies.analysis.estimates import (
    TOO_FEW,
    Estimate,
    intercept,
    number,
    permutation_p,
    two_samples,
    with_holm,
)
from studies.analysis.matrices import Numbers, separable

NEVER_MEET = "The design never measures both conditions in the same period or the same people."


@dataclass(frozen=True)
class Lift:
    """The ratio of the plain means, less 1: 0.3 is 30% more. Its interval is by the delta method on the log ratio."""

    estimate: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Comparison:
    treatment: str
    control: str
    method: Method
    difference: Estimate  # on the scale of the analysis
    treatment_mean: float | None = None  # plain, and weighted so that every period counts alike
    control_mean: float | None = None
    lift: Lift | None = None
    permutation_p: float | None = None


def compare_all(
    values: pd.DataFrame, contrasts: Sequence[Contrast], *, log: bool, ratio: bool, permute: bool = False
) -> list[Comparison]:
    """`values` has participant, group, period and value. The p values are corrected together."""
    found = [compare(values, contrast, log=log, ratio=ratio, permute=permute) for contrast in contrasts]
    corrected = with_holm([each.difference for each in found])
    return [replace(each, difference=difference) for each, difference in zip(found, corrected, strict=True)]


def compare(values: pd.DataFrame, contrast: Contrast, *, log: bool, ratio: bool, permute: bool = False) -> Comparison:
    nothing = Comparison(contrast.treatment, contrast.control, contrast.method, Estimate(0, reason=TOO_FEW))
    if contrast.method == "none":
        return replace(nothing, difference=Estimate(0, reason=NEVER_MEET))
    rows = values[values["period"].isin(contrast.periods) & values["value"].notna()]
    if rows.empty:
        return nothing
    wide = rows.pivot(index=["participant", "group"], columns="period", values="value")
    plain = wide.reindex(columns=list(contrast.periods)).to_numpy(dtype=float)
    orders = np.array([contrast.orders[group] for group in wide.index.get_level_values("group")])
    conditions = orders[:, np.array(contrast.periods) - 1]
    # Each person's periods in a condition share a weight of 1.
    masks = [(conditions == name) & ~np.isnan(plain) for name in (contrast.treatment, contrast.control)]
    treated, untreated = (mask / np.maximum(mask.sum(axis=1, keepdims=True), 1) for mask in masks)
    plain = np.nan_to_num(plain)
    analyse = _between if contrast.method == "between" else _within
    found = analyse(nothing, np.log1p(plain) if log else plain, plain, treated, untreated, permute)
    return found if ratio else replace(found, lift=None)


def _within(
    blank: Comparison, scaled: Numbers, plain: Numbers, treated: Numbers, untreated: Numbers, permute: bool
) -> Comparison:
    """Regresses each person's difference on the periods that it spans. For AB/BA this is `crossover`."""
    both = treated.any(axis=1) & untreated.any(axis=1)
    if not both.any():
        return blank
    scaled, plain, treated, untreated = scaled[both], plain[both], treated[both], untreated[both]
    weights = treated - untreated
    timing = weights if blank.method == "within" else weights[:, :0]
    if not separable(timing):
        reason = "A group has no data, so the condition cannot be told apart from the order."
        return replace(blank, difference=Estimate(len(timing), reason=reason))
    differences = (scaled * weights).sum(axis=1)
    found = replace(blank, difference=intercept(differences, timing))
    ours, theirs = (plain * treated).sum(axis=1), (plain * untreated).sum(axis=1)
    mean, base = (round(intercept(side, timing).estimate or 0, 10) for side in (ours, theirs))
    if mean > 0 and base > 0:
        pull = (ours / mean - theirs / base) * _without_each((ours / ours.sum() + theirs / theirs.sum()) / 2)
        found = replace(found, lift=_lift(mean / base, intercept(pull, timing)))
    same = (weights == weights[0]).all(axis=1)
    if permute and found.difference.p is not None and not same.all() and (weights[~same] == -weights[0]).all():
        found = replace(found, permutation_p=permutation_p(differences[same], -differences[~same]))
    return replace(found, treatment_mean=mean, control_mean=base)


def _between(
    blank: Comparison, scaled: Numbers, plain: Numbers, treated: Numbers, untreated: Numbers, permute: bool
) -> Comparison:
    first, second, ours, theirs = (
        (values * side).sum(axis=1)[side.any(axis=1)] for values in (scaled, plain) for side in (treated, untreated)
    )
    mean, base = (number(side.mean()) if len(side) else None for side in (ours, theirs))
    found = replace(blank, difference=two_samples(first, second), treatment_mean=mean, control_mean=base)
    if mean and base:
        pulls = ((side / side.mean() - 1) * _without_each(side / side.sum()) for side in (ours, theirs))
        found = replace(found, lift=_lift(mean / base, two_samples(*pulls)))
    if permute and found.difference.p is not None:
        found = replace(found, permutation_p=permutation_p(first, second))
    return found


def _without_each(shares: Numbers) -> Numbers:
    """Scales each person's pull on the ratio as a jackknife would; else heavy readers make the interval too short."""
    return (1 - 1 / len(shares)) / np.maximum(1 - shares, 0.1)


def _lift(ratio: float, linearised: Estimate) -> Lift:
    if linearised.low is None or linearised.high is None:
        return Lift(ratio - 1)
    factor = math.exp((linearised.high - linearised.low) / 2)
    return Lift(ratio - 1, ratio / factor - 1, ratio * factor - 1)
