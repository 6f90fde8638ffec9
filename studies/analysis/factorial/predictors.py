"""From a frame's columns to a design matrix: sum-to-zero contrasts for factors, and centred numbers."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from studies.analysis.matrices import Numbers

Codes = NDArray[np.intp]
Term = tuple[str, ...]
Point = Mapping[str, str | float]
"""A level or a value for some predictors. The other factors are averaged over, and the other numbers at their mean."""


@dataclass(frozen=True)
class Categorical:
    name: str
    levels: tuple[str, ...]

    @cached_property
    def contrasts(self) -> Numbers:
        """A row for each level. The columns are orthonormal, which tests within people need."""
        size = len(self.levels)
        helmert = np.triu(np.ones((size, size)), 1) - np.diag(np.arange(size))
        return np.asarray(helmert[:, 1:] / np.linalg.norm(helmert[:, 1:], axis=0))

    @property
    def width(self) -> int:
        return max(len(self.levels) - 1, 0)

    def coded(self, values: NDArray[np.generic]) -> Numbers:
        return np.asarray(self.contrasts[values.astype(np.intp)])

    def at(self, level: str | float) -> Numbers:
        if str(level) not in self.levels:
            raise ValueError(f"“{self.name}” has no level “{level}”; its levels are: {', '.join(self.levels)}")
        return self.contrasts[[self.levels.index(str(level))]]


@dataclass(frozen=True)
class Continuous:
    name: str
    mean: float
    sd: float
    width = 1

    def coded(self, values: NDArray[np.generic]) -> Numbers:
        """In SDs, so that one tolerance suits every unit. A constant is all zeros, and adjusts for nothing."""
        centred = values.astype(float)[:, None] - self.mean
        return np.asarray(centred / self.sd if self.sd else centred * 0)

    def at(self, value: str | float) -> Numbers:
        return self.coded(np.array([value], dtype=float))


@dataclass(frozen=True)
class Formula:
    """A model's terms, and the columns that each has. The intercept is the empty term."""

    predictors: Mapping[str, Categorical | Continuous]
    terms: Sequence[Term]

    def matrix(self, values: Mapping[str, NDArray[np.generic]], rows: int) -> Numbers:
        return self._joined({name: each.coded(values[name]) for name, each in self.predictors.items()}, rows)

    def row(self, point: Point) -> Numbers:
        coded = {
            name: each.at(point[name]) if name in point else np.zeros((1, each.width))
            for name, each in self.predictors.items()
        }
        return np.asarray(self._joined(coded, 1)[0])

    def selector(self, term: Term) -> Numbers:
        """The rows of the identity matrix that pick this term's coefficients."""
        start = sum(map(self._width_of, self.terms[: self.terms.index(term)]))
        return np.eye(self._width_of(term), self.width, start)

    @property
    def width(self) -> int:
        return sum(map(self._width_of, self.terms))

    def _width_of(self, term: Term) -> int:
        return math.prod(self.predictors[name].width for name in term)

    def _joined(self, coded: Mapping[str, Numbers], rows: int) -> Numbers:
        blocks = []
        for term in self.terms:
            block = np.ones((rows, 1))
            for name in term:
                block = column_products(block, coded[name])
            blocks.append(block)
        return np.hstack(blocks)


def column_products(left: Numbers, right: Numbers) -> Numbers:
    """Every column of the one times every column of the other, as in an interaction."""
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), left.shape[1] * right.shape[1])


def crossed(names: Sequence[str]) -> list[Term]:
    """The intercept, the main effects and every interaction."""
    return [term for size in range(len(names) + 1) for term in combinations(names, size)]


def model_terms(factors: Sequence[str], covariates: Sequence[str], moderators: Sequence[str]) -> list[Term]:
    """Each moderator is crossed with the factors, but not with another moderator."""
    moderated = [(*term, moderator) for moderator in moderators for term in crossed(factors)]
    return [*crossed(factors), *((name,) for name in covariates), *moderated]


def as_names(names: str | Iterable[str] | None) -> list[str]:
    if names is None:
        return []
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def columns_of(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Those columns, with empty texts and infinite numbers as missing."""
    for name, times in Counter(names).items():
        if not isinstance(name, str):
            raise ValueError(f"the column {name!r} needs a text as its name; frame.rename(columns=str) gives it one")
        if name not in frame.columns:
            raise ValueError(f"there is no column “{name}”; the columns are: {', '.join(map(str, frame.columns))}")
        if times > 1:
            raise ValueError(f"the column “{name}” is given {times} roles; give it one")
        if list(frame.columns).count(name) > 1:
            raise ValueError(f"several columns are named “{name}”")
    chosen = frame[list(names)].reset_index(drop=True)
    for name in names:
        absent = chosen[name].isin([np.inf, -np.inf] if is_number(chosen[name]) else [""])
        if absent.any():
            chosen[name] = chosen[name].mask(absent)
    return chosen


def is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column.infer_objects())


def as_numbers(column: pd.Series) -> Numbers:
    try:
        return column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        raise ValueError(f"the column “{column.name}” must hold numbers") from None


def as_factor(column: pd.Series) -> tuple[Categorical, Codes]:
    """The levels that occur: in a categorical's own order, or else sorted."""
    codes, levels = pd.factorize(column, sort=True)
    return Categorical(str(column.name), tuple(map(str, levels))), codes


def read_predictors(
    rows: pd.DataFrame, factors: Sequence[str], others: Sequence[str]
) -> tuple[dict[str, Categorical | Continuous], dict[str, NDArray[np.generic]]]:
    """Each predictor, and its codes or values. Of the others, those that do not hold numbers are factors too."""
    predictors: dict[str, Categorical | Continuous] = {}
    values: dict[str, NDArray[np.generic]] = {}
    for name in [*factors, *others]:
        if name in factors or not is_number(rows[name]):
            predictors[name], values[name] = as_factor(rows[name])
        else:
            values[name] = numbers = as_numbers(rows[name])
            varies = len(numbers) > 1 and numbers.min() < numbers.max()
            mean = float(numbers.mean()) if len(numbers) else 0
            predictors[name] = Continuous(name, mean, float(numbers.std(ddof=1)) if varies else 0)
    return predictors, values


def categoricals(formula: Formula, names: Iterable[str]) -> list[Categorical]:
    return [found for name in names if isinstance(found := formula.predictors[name], Categorical)]


def row_space(design: Numbers) -> Numbers:
    """An orthonormal basis, in columns, of the combinations of coefficients that the data can identify."""
    eigenvalues, eigenvectors = np.linalg.eigh(design.T @ design)
    return np.asarray(eigenvectors[:, eigenvalues > 1e-11 * max(eigenvalues.max(initial=0), 1)])


def is_estimable(weights: Numbers, basis: Numbers) -> bool:
    return bool(np.allclose(weights @ basis @ basis.T, weights, atol=1e-6 * np.abs(weights).max(initial=0)))
