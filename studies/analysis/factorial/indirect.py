"""Mediation between people: the paths of two regressions, and a bootstrap of the product that runs through both."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from studies.analysis.estimates import ALPHA, NO_VARIANCE, TOO_FEW, Estimate, is_flat, t_estimate
from studies.analysis.factorial.model import CONFOUNDED, refuse_oversized
from studies.analysis.factorial.predictors import (
    Formula,
    as_factor,
    as_names,
    as_numbers,
    column_products,
    columns_of,
    is_number,
    model_terms,
    read_predictors,
    row_space,
)
from studies.analysis.matrices import Numbers, partialled_out

DRAWS = 5_000
PICKS_AT_ONCE = 500_000
UNSTABLE = "Too many resamples have only one level of the treatment, or a mediator that does not vary."


@dataclass(frozen=True)
class Mediation:
    """The mediator was not randomised, so `b` and `indirect` are causal only if nothing else drives both ends of b."""

    n: int
    a: Estimate  # treatment → mediator
    b: Estimate  # mediator → outcome, at equal treatment
    direct: Estimate  # treatment → outcome, at equal mediator
    total: Estimate
    indirect: Estimate  # a × b, with a percentile interval and no p

    @property
    def is_clear(self) -> bool:
        low, high = self.indirect.low, self.indirect.high
        return low is not None and high is not None and (low > 0 or high < 0)


def mediation(
    frame: pd.DataFrame,
    treatment: str,
    mediator: str,
    outcome: str,
    seed: int = 0,
    *,
    covariates: Sequence[str] = (),
    draws: int = DRAWS,
    alpha: float = ALPHA,
) -> Mediation:
    """The effect of a treatment on an outcome, split into what runs through a mediator and what does not.

    Args:
        frame: A row for each person. Rows with a missing value are left out.
        treatment: Numbers, or two levels of which the first (sorted, or in a categorical's order) is the control.
        mediator: The column through which the effect may run.
        outcome: The column to explain.
        seed: Seeds the bootstrap.
        covariates: Columns to adjust both regressions for. Text is a factor.
        draws: How many resamples the interval rests on.
        alpha: The share of them that fall outside it.
    """
    if draws < 100:
        raise ValueError("a bootstrap interval needs at least 100 draws")
    covariates = as_names(covariates)
    rows = columns_of(frame, [treatment, mediator, outcome, *covariates]).dropna()
    n = len(rows)
    x, m, y = _treatment(rows[treatment]), as_numbers(rows[mediator]), as_numbers(rows[outcome])
    predictors, values = read_predictors(rows, (), covariates)
    formula = Formula(predictors, model_terms((), covariates, ()))
    refuse_oversized(formula)
    controls = formula.matrix(values, n)
    controls = controls @ row_space(controls)
    a = _slope(m, x, controls)
    b = _slope(y, m, np.column_stack([controls, x]))
    direct = _slope(y, x, np.column_stack([controls, m]))
    total = _slope(y, x, controls)
    if a.estimate is None or b.estimate is None or b.se is None:
        return Mediation(n, a, b, direct, total, Estimate(n, reason=a.reason or b.reason))

    products = _resampled_products(np.column_stack([x, m, y]), controls, draws, np.random.default_rng(seed))
    if len(products) < 0.95 * draws:
        return Mediation(n, a, b, direct, total, Estimate(n, a.estimate * b.estimate, reason=UNSTABLE))
    low, high = np.quantile(products, [alpha / 2, 1 - alpha / 2]).tolist()
    indirect = Estimate(n, a.estimate * b.estimate, float(products.std(ddof=1)), low, high)
    return Mediation(n, a, b, direct, total, indirect)


def _treatment(column: pd.Series) -> Numbers:
    if is_number(column):
        return as_numbers(column)
    factor, codes = as_factor(column)
    if len(factor.levels) > 2:
        raise ValueError(f"the treatment “{column.name}” has {len(factor.levels)} levels; keep the rows of two of them")
    return codes.astype(float)


def _slope(y: Numbers, x: Numbers, controls: Numbers) -> Estimate:
    """The coefficient of x in a regression of y on x and the controls."""
    if len(y) < 2:
        return Estimate(len(y), reason=TOO_FEW)
    both = np.column_stack([x, y])
    fit, _, rank, _ = np.linalg.lstsq(controls, both)
    x_residuals, y_residuals = (both - controls @ fit).T
    if is_flat(float(x_residuals.std()), x):
        return Estimate(len(y), reason=CONFOUNDED)
    slope, df = float(x_residuals @ y_residuals / (x_residuals @ x_residuals)), len(y) - int(rank) - 1
    if df < 1:
        return Estimate(len(y), slope, reason=TOO_FEW)
    sd = float(np.linalg.norm(y_residuals - slope * x_residuals)) / math.sqrt(df)
    if is_flat(sd, y):
        return Estimate(len(y), round(slope, 10), reason=NO_VARIANCE)
    return t_estimate(len(y), slope, sd / float(np.linalg.norm(x_residuals)), df)


def _resampled_products(xmy: Numbers, controls: Numbers, draws: int, rng: np.random.Generator) -> Numbers:
    """a × b in each resample where both paths can be estimated."""
    sds = xmy.std(axis=0)
    standardised = (xmy - xmy.mean(axis=0)) / sds
    moments = _resampled_moments(np.column_stack([standardised, controls]), draws, rng)
    partial = partialled_out(moments, kept=slice(3), controls=slice(3, None))
    x, m, y = range(3)
    xx, xm, xy = partial[:, x, x], partial[:, x, m], partial[:, x, y]
    mm, my = partial[:, m, m], partial[:, m, y]
    determinant = xx * mm - xm**2
    usable = determinant > 1e-10
    a = xm[usable] / xx[usable]
    b = (xx * my - xm * xy)[usable] / determinant[usable]
    return np.asarray(a * b * sds[y] / sds[x])


def _resampled_moments(columns: Numbers, draws: int, rng: np.random.Generator) -> Numbers:
    """The columns' mean cross-products in each resample.

    A resample is held as how often it picked each person, so a batch of them takes one matrix product.
    """
    n, width = columns.shape
    own_products = column_products(columns, columns)
    batch, batches = max(PICKS_AT_ONCE // n, 1), []
    for done in range(0, draws, batch):
        size = min(batch, draws - done)
        offsets = n * np.arange(size)[:, None]  # so that one bincount keeps the resamples apart
        picks = rng.integers(n, size=(size, n)) + offsets
        counts = np.bincount(picks.ravel(), minlength=size * n).reshape(size, n)
        batches.append(counts.astype(float) @ own_products / n)
    return np.concatenate(batches).reshape(draws, width, width)
