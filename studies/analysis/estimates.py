"""An estimate with its interval and test, or else the reason why there is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from studies.analysis.matrices import Numbers, rank, with_intercept

ALPHA = 0.05
TOO_FEW = "There are too few participants with data."
NO_VARIANCE = "The values do not vary between participants, so no test is possible."


@dataclass(frozen=True)
class Estimate:
    """What cannot be computed is None, never NaN, and `reason` says why. The interval is 95% and `p` two-sided."""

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


def number(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def t_estimate(n: int, estimate: float, se: float, df: float, sd: float | None = None) -> Estimate:
    t, reach = estimate / se, float(stats.t.ppf(1 - ALPHA / 2, df)) * se
    p = 2 * float(stats.t.sf(abs(t), df))
    size = estimate / sd if sd else None
    return Estimate(n, estimate, se, estimate - reach, estimate + reach, t, df, p, effect_size=size)


def is_flat(sd: float, values: Numbers) -> bool:
    """Rounding leaves equal values a tiny spread, which would give an absurd p."""
    return sd <= 1e-10 * max(float(np.abs(values).max()), 1e-3)


def intercept(values: Numbers, covariates: Numbers) -> Estimate:
    """Least squares on `separable` covariates, which may be collinear. The effect size is in residual SDs."""
    design = with_intercept(covariates)
    inverse = np.linalg.pinv(design, rcond=1e-10)
    coefficients = inverse @ values
    estimate, df = float(coefficients[0]), len(values) - rank(design)
    if df < 1:
        return Estimate(len(values), estimate, reason=TOO_FEW)
    sd = float(np.linalg.norm(values - design @ coefficients)) / math.sqrt(df)
    if is_flat(sd, values):
        return Estimate(len(values), round(estimate, 10), reason=NO_VARIANCE)
    return t_estimate(len(values), estimate, sd * float(np.linalg.norm(inverse[0])), df, sd)


def one_sample(values: ArrayLike) -> Estimate:
    """Student's t-test of a mean against 0; on differences, the paired test. Missing values are left out."""
    present = _present(values)
    return intercept(present, np.empty((len(present), 0))) if len(present) else Estimate(0, reason=TOO_FEW)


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
    of_a, of_b = float(a.var(ddof=1)) / len(a), float(b.var(ddof=1)) / len(b)
    df = (of_a + of_b) ** 2 / (of_a**2 / (len(a) - 1) + of_b**2 / (len(b) - 1))
    return t_estimate(n, estimate, math.sqrt(of_a + of_b), df, sd)


def permutation_p(first: Numbers, second: Numbers) -> float | None:
    """Two-sided, by dealing the participants into the two groups anew; exact when there are few enough ways."""
    if min(len(first), len(second)) < 2:
        return None
    result = stats.permutation_test(
        (first, second),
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
    return float(stats.t.sf((margin - abs(difference.estimate)) / difference.se, difference.df))


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """A test that could not be run still counts in the family. statsmodels' own runs the garbage collector."""
    adjusted: list[float | None] = [None] * len(ps)
    floor = 0.0
    for place, (p, index) in enumerate(sorted((p, index) for index, p in enumerate(ps) if p is not None)):
        adjusted[index] = floor = min(max(floor, p * (len(ps) - place)), 1.0)
    return adjusted


def with_holm(family: Sequence[Estimate]) -> list[Estimate]:
    return [replace(each, p_holm=p) for each, p in zip(family, holm([each.p for each in family]), strict=True)]


def _present(values: ArrayLike) -> Numbers:
    array = np.asarray(values, dtype=float)
    return np.compress(~np.isnan(array), array)
