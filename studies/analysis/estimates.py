"""An estimate with its interval and test, or else the reason why there is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from studies.analysis.matrices import Numbers, pseudo_inverse, rank, with_intercept

ALPHA = 0.05
TOO_FEW = "There are too few participants with data."
NO_VARIANCE = "The values do not vary between participants, so no test is possible."


@dataclass(frozen=True)
class Estimate:
    """What cannot be computed is None, never NaN, and `reason` says why. `p` is two-sided.

    The interval is 95%, or wider once `with_holm` has matched it to the correction.
    """

    n: int
    estimate: float | None = None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    t: float | None = None
    df: float | None = None
    p: float | None = None
    p_holm: float | None = None
    effect_size: float | None = None
    reason: str = ""

    @property
    def significant(self) -> bool:
        p = self.p if self.p_holm is None else self.p_holm
        return p is not None and p < ALPHA


def finite(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def t_estimate(n: int, estimate: float, se: float, df: float, sd: float | None = None) -> Estimate:
    t, half_width = estimate / se, _critical_t(df, ALPHA) * se
    size = estimate / sd if sd else None
    return Estimate(
        n, estimate, se, estimate - half_width, estimate + half_width, t, df, two_sided_p(t, df), effect_size=size
    )


def two_sided_p(t: float, df: float) -> float:
    return 2 * float(special.stdtr(df, -abs(t)))


def _critical_t(df: float, alpha: float) -> float:
    return float(special.stdtrit(df, 1 - alpha / 2))


def is_flat(sd: float, values: Numbers) -> bool:
    """Rounding leaves equal values a tiny spread, which would give an absurd p."""
    return sd <= 1e-10 * max(float(np.abs(values).max()), 1e-3)


def intercept(values: Numbers, covariates: Numbers) -> Estimate:
    """Least squares on `separable` covariates, which may be collinear. The effect size is in residual SDs."""
    design = with_intercept(covariates)
    inverse = pseudo_inverse(design)
    coefficients = inverse @ values
    estimate, df = float(coefficients[0]), len(values) - rank(design)
    if df < 1:
        return Estimate(len(values), estimate, reason=TOO_FEW)
    sd = float(np.linalg.norm(values - design @ coefficients)) / math.sqrt(df)
    if is_flat(sd, values):
        return Estimate(len(values), round(estimate, 10), reason=NO_VARIANCE)
    se = sd * float(np.linalg.norm(inverse[0]))
    return t_estimate(len(values), estimate, se, df, sd)


def one_sample(values: ArrayLike) -> Estimate:
    """Student's t-test of a mean against 0; on differences, the paired test.

    Args:
        values: One for each participant. Missing ones are left out.
    """
    present = _present(values)
    n = len(present)
    if n < 2:
        return Estimate(n, float(present[0]) if n else None, reason=TOO_FEW)
    mean, sd = float(present.mean()), float(present.std(ddof=1))
    if is_flat(sd, present):
        return Estimate(n, round(mean, 10), reason=NO_VARIANCE)
    return t_estimate(n, mean, sd / math.sqrt(n), n - 1, sd)


def two_samples(first: ArrayLike, second: ArrayLike, *, pooled: bool = False) -> Estimate:
    """The first mean minus the second, by Welch's test unless pooled. The effect size is Cohen's d."""
    a, b = _present(first), _present(second)
    n = len(a) + len(b)
    if not len(a) or not len(b):
        return Estimate(n, reason="One of the groups has no data." if n else TOO_FEW)
    estimate = float(a.mean() - b.mean())
    if n < 3 or (min(len(a), len(b)) < 2 and not pooled):
        return Estimate(n, estimate, reason=TOO_FEW)
    sd = math.sqrt((len(a) * a.var() + len(b) * b.var()) / (n - 2))
    if is_flat(sd, np.concatenate([a, b])):
        return Estimate(n, estimate, reason=NO_VARIANCE)
    if pooled:
        return t_estimate(n, estimate, sd * math.sqrt(1 / len(a) + 1 / len(b)), n - 2, sd)
    variance_a, variance_b = float(a.var(ddof=1)) / len(a), float(b.var(ddof=1)) / len(b)  # of each mean
    df = welch_df(variance_a, len(a), variance_b, len(b))
    return t_estimate(n, estimate, math.sqrt(variance_a + variance_b), df, sd)


def welch_df(variance_a: float, n_a: int, variance_b: float, n_b: int) -> float:
    """Of the difference between two independent estimates that have these variances."""
    return (variance_a + variance_b) ** 2 / (variance_a**2 / (n_a - 1) + variance_b**2 / (n_b - 1))


def jackknife_variance(without_each: Numbers) -> float:
    """Of an estimate, from its values with each participant left out in turn."""
    return (len(without_each) - 1) * float(without_each.var())


def permutation_p(first: Numbers, second: Numbers) -> float | None:
    """Two-sided, by dealing the participants into the two groups anew; exact when there are few enough ways."""
    if min(len(first), len(second)) < 2:
        return None
    result = stats.permutation_test(
        (np.sort(first), np.sort(second)),  # so that the deals do not depend on how people are named
        lambda a, b, axis: a.mean(axis=axis) - b.mean(axis=axis),
        vectorized=True,
        n_resamples=9999 if len(first) + len(second) <= 500 else 1999,
        batch=200,
        rng=np.random.default_rng(0),
    )
    return float(result.pvalue)


def equivalence_p(difference: Estimate, margin: float) -> float | None:
    """Two one-sided tests (TOST) that the difference lies within ±margin."""
    if difference.estimate is None or difference.se is None:
        return None
    return float(special.stdtr(difference.df, (abs(difference.estimate) - margin) / difference.se))


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Holm's adjusted p values. A test that could not be run still counts in the family.

    statsmodels' version is slow, because it runs the garbage collector on every call.
    """
    adjusted: list[float | None] = [None] * len(ps)
    ascending = sorted((p, index) for index, p in enumerate(ps) if p is not None)
    running_max = 0.0
    for step, (p, index) in enumerate(ascending):
        tests_left = len(ps) - step
        running_max = max(running_max, p * tests_left)
        adjusted[index] = min(running_max, 1.0)
    return adjusted


def with_holm(family: Sequence[Estimate]) -> list[Estimate]:
    """Each interval takes the level at which Holm's procedure judged it, so it excludes 0 just when p_holm < α."""
    adjusted = holm([each.p for each in family])
    rejected = [each.p or 0 for each, p in zip(family, adjusted, strict=True) if p is not None and p < ALPHA]
    corrected = []
    for each, p in zip(family, adjusted, strict=True):
        rejected_before = sum(earlier < (each.p or 0) for earlier in rejected)
        alpha = ALPHA / (len(family) - rejected_before)
        corrected.append(replace(_at_level(each, alpha), p_holm=p))
    return corrected


def _at_level(found: Estimate, alpha: float) -> Estimate:
    if found.estimate is None or found.se is None or found.df is None:
        return found
    half_width = _critical_t(found.df, alpha) * found.se
    return replace(found, low=found.estimate - half_width, high=found.estimate + half_width)


def _present(values: ArrayLike) -> Numbers:
    array = np.asarray(values, dtype=float)
    return np.compress(~np.isnan(array), array)
