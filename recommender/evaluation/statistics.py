"""Means with intervals, and paired tests. One reader's clicks are alike, so errors are clustered by reader."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from recommender.records import Floats, Indexes


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None = None
    high: float | None = None
    """The 95% interval. There is none from a single reader."""
    p: float | None = None
    """Of a paired one-sided t-test that the best method beats this one. The best has none."""


def estimate(values: Floats, best: Floats | None, readers: Indexes, scale: float = 1.0) -> Estimate:
    """The mean of `values`, times `scale`, tested against the `best` method's values on the same clicks.

    The values lie between 0 and 1, and `readers` numbers the reader of each from 0.
    """
    mean, freedom = float(values.mean()), int(readers.max())
    if not freedom:
        return Estimate(mean * scale)
    margin = float(stdtrit(freedom, 0.975)) * _standard_error(values, readers)
    if mean in (0, 1):  # With no variation to go by, the exact binomial bound stands in.
        margin = 1 - 0.025 ** (1 / (freedom + 1))
    p = None
    if best is not None:
        gap, error = float((best - values).mean()), _standard_error(best - values, readers)
        p = float(stdtr(freedom, -gap / error)) if error else float(gap <= 0)
    return Estimate(mean * scale, max(0.0, mean - margin) * scale, min(1.0, mean + margin) * scale, p)


def _standard_error(values: Floats, readers: Indexes) -> float:
    """Cluster-robust, with the usual correction for few clusters."""
    residual_sums = np.bincount(readers, values - values.mean())
    correction = len(residual_sums) / (len(residual_sums) - 1)
    return math.sqrt(correction * float(residual_sums @ residual_sums)) / len(values)
