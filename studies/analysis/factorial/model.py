"""What a fitted model can say: a test of each term, estimated means, and the comparisons that follow them up."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from studies.analysis.estimates import ALPHA, Estimate, with_holm
from studies.analysis.factorial.predictors import Categorical, Codes, Continuous, Formula, Point, Term
from studies.analysis.matrices import Numbers

SMALL_CELL = 10  # participants
MOST_COLUMNS = 1000  # of a design matrix, and cells within a person
ONE_LEVEL = "Only one level of a factor has data."
CONFOUNDED = "A cell is empty, or a predictor is constant or repeats another, so this effect cannot be told apart."


class TooLarge(ValueError):
    """A predictor with very many levels is usually an id that was given the wrong role."""


@dataclass(frozen=True)
class TermTest:
    """What cannot be computed is None, never NaN, and `reason` says why."""

    parts: Term
    f: float | None = None
    df1: float | None = None
    df2: float | None = None
    p: float | None = None
    partial_eta_squared: float | None = None
    epsilon: float | None = None  # Greenhouse–Geisser's, already in the df and p
    p_uncorrected: float | None = None
    p_robust: float | None = None  # HC3, which does not assume equal variances
    contrast: Estimate | None = None  # with 1 df: the second level less the first, a difference of those, or a slope
    reason: str = ""

    @property
    def name(self) -> str:
        return ":".join(self.parts)

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < ALPHA


class Terms(dict[str, TermTest]):
    """By name, as in “a:b”. “b:a” finds the same."""

    def __missing__(self, name: str) -> TermTest:
        for test in self.values():
            if name in map(":".join, permutations(test.parts)):
                return test
        raise KeyError(f"there is no term “{name}”; the terms are: {', '.join(self)}")


@dataclass(frozen=True)
class Cell:
    """One combination of the factors' levels."""

    levels: dict[str, str]
    participants: int
    separated: bool = False  # in a logistic model, every card has the same outcome

    @property
    def mark(self) -> str:
        if not self.participants:
            return "empty"
        if self.separated:
            return "separated"
        return "small" if self.participants < SMALL_CELL else ""


@dataclass(frozen=True)
class Mean:
    at: dict[str, str | float]
    estimate: Estimate


@dataclass(frozen=True)
class Difference:
    """`level` less `against`. In a logistic model it is in log odds."""

    factor: str
    level: str
    against: str
    at: dict[str, str | float]
    estimate: Estimate


class Model(ABC):
    predictors: Mapping[str, Categorical | Continuous]
    cells: list[Cell]
    n: int
    participants: list[Any]  # those n who are in the analysis
    left_out: int  # how many others lack a value that it needs
    logistic = False

    @abstractmethod
    def _tests(self) -> Iterator[TermTest]: ...

    @abstractmethod
    def _row(self, point: Point) -> Numbers:
        """The weights of the coefficients that predict the outcome there."""

    @abstractmethod
    def _estimate(self, weights: Numbers) -> Estimate: ...

    @cached_property
    def terms(self) -> Terms:
        tests = sorted(self._tests(), key=lambda test: len(test.parts))
        return Terms({test.name: replace(test, contrast=self._single_contrast(test.parts)) for test in tests})

    def levels(self, factor: str) -> tuple[str, ...]:
        found = self.predictors.get(factor)
        if not isinstance(found, Categorical):
            raise ValueError(f"“{factor}” is not a factor of this model")
        return found.levels

    def points(self, names: Sequence[str]) -> list[dict[str, str | float]]:
        """Every combination of these factors' levels, with a number at −1 SD, its mean and +1 SD."""
        axes: list[Sequence[str | float]] = []
        for name in names:
            found = self.predictors.get(name)
            axes.append(_spread(found) if isinstance(found, Continuous) else self.levels(name))
        return [dict(zip(names, values, strict=True)) for values in product(*axes)]

    def means(self, *names: str) -> list[Mean]:
        """Estimated marginal means: other factors' levels count equally, and covariates are at their means."""
        return [Mean(point, self._as_outcome(self._estimate(self._row(point)))) for point in self.points(names)]

    def differences(self, factor: str, by: Sequence[str] = ()) -> list[Difference]:
        """Each pair of levels, at each of the `points` of `by`: follow-ups, simple effects or simple slopes.

        Together they are one family, corrected by Holm's method in `p_holm`.
        """
        pairs = [(point, *pair) for point in self.points(by) for pair in combinations(self.levels(factor), 2)]
        estimates = [
            self._estimate(self._row({**point, factor: level}) - self._row({**point, factor: against}))
            for point, against, level in pairs
        ]
        return [
            Difference(factor, level, against, point, estimate)
            for (point, against, level), estimate in zip(pairs, with_holm(estimates), strict=True)
        ]

    def against_first(self, names: Sequence[str]) -> Estimate | None:
        """The other levels' mean less the first level, a difference of such differences, or its slope in a number."""
        axes: list[dict[str | float, float]] = []  # for each predictor, the contrast's weight at each of its points
        for part in (self.predictors[name] for name in names):
            if isinstance(part, Continuous):
                axes.append({part.mean: -1, part.mean + 1: 1})
            elif part.width:
                first, *others = part.levels
                axes.append({first: -1, **dict.fromkeys(others, 1 / len(others))})
            else:
                return None
        weights = np.zeros_like(self._row({}))
        for corner in product(*axes):
            weight = math.prod(axis[at] for axis, at in zip(axes, corner, strict=True))
            weights += weight * self._row(dict(zip(names, corner, strict=True)))
        return self._estimate(weights) if weights.any() else None

    def _single_contrast(self, term: Term) -> Estimate | None:
        return self.against_first(term) if all(self.predictors[name].width == 1 for name in term) else None

    def _as_outcome(self, linear: Estimate) -> Estimate:
        """A mean has an interval, but no test against 0. A logit becomes a probability."""
        mean = replace(linear, t=None, p=None)
        if not self.logistic or mean.estimate is None:
            return mean
        low, share, high = (
            None if x is None else float(special.expit(x)) for x in (mean.low, mean.estimate, mean.high)
        )
        se = mean.se * share * (1 - share) if mean.se and share else None  # by the delta method
        return replace(mean, estimate=share, se=se, low=low, high=high)


def cell_numbers(factors: Sequence[Categorical], codes: Mapping[str, NDArray[np.generic]], rows: int) -> Codes:
    """Each row's place among the `cell_levels`."""
    numbers = np.zeros(rows, dtype=np.intp)
    for factor in factors:
        numbers = numbers * len(factor.levels) + codes[factor.name].astype(np.intp)
    return numbers


def cell_levels(factors: Sequence[Categorical]) -> list[dict[str, str]]:
    names = [factor.name for factor in factors]
    return [dict(zip(names, levels, strict=True)) for levels in product(*(factor.levels for factor in factors))]


def refuse_oversized(formula: Formula) -> None:
    if formula.width > MOST_COLUMNS:
        widest = max(formula.predictors.values(), key=lambda predictor: predictor.width)
        raise TooLarge(
            f"the model would have {formula.width:,} columns, and the limit is {MOST_COLUMNS}; "
            f"“{widest.name}” has {widest.width + 1:,} levels"
        )


def _spread(number: Continuous) -> list[float]:
    return list(dict.fromkeys(number.mean + number.sd * step for step in (-1, 0, 1)))
