"""Analysis of variance with people as the unit: between them, within them or both, with covariates."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from studies.analysis.estimates import NO_VARIANCE, TOO_FEW, Estimate, t_estimate
from studies.analysis.factorial.model import (
    CONFOUNDED,
    ONE_LEVEL,
    Cell,
    Model,
    TermTest,
    cell_levels,
    cell_numbers,
    refuse_oversized,
)
from studies.analysis.factorial.predictors import (
    Formula,
    Point,
    Term,
    as_names,
    as_numbers,
    categoricals,
    columns_of,
    crossed,
    is_estimable,
    model_terms,
    read_predictors,
    row_space,
)
from studies.analysis.matrices import Numbers


def anova(
    frame: pd.DataFrame,
    outcome: str,
    between: Sequence[str] = (),
    within: Sequence[str] = (),
    covariates: Sequence[str] = (),
    participant: str | None = None,
    *,
    moderators: Sequence[str] = (),
    order: str | None = None,
) -> "Anova":
    """Type III tests, with the Greenhouse–Geisser correction for factors within people.

    Several rows of one person in one cell are averaged. Whoever lacks a cell or a predictor is left out.

    Args:
        frame: A row for each observation.
        outcome: The column to explain.
        between: Factors on which each person has one level.
        within: Factors of which each person meets every level.
        covariates: Columns to adjust for, with one value a person. Numbers are centred; text is a factor.
        participant: The column that names the person. Without it, each row is a person.
        moderators: As covariates, but each also interacts with the factors.
        order: The column that names each person's counterbalanced order, so that practice and tiredness count
            neither as an effect nor as noise.
    """
    between, within, covariates, moderators = map(as_names, (between, within, covariates, moderators))
    if within and participant is None:
        raise ValueError("factors within people need `participant`, the column that names the person")
    groupings, others = [*between, *as_names(order)], [*covariates, *moderators]
    rows = columns_of(frame, [outcome, *within, *groupings, *others, *as_names(participant)])
    rows[outcome] = as_numbers(rows[outcome])
    person, names = pd.factorize(rows[participant] if participant else rows.index)
    rows = rows.set_axis(person)[person >= 0]
    people = _one_row_each(rows[[*groupings, *others]])

    measured = rows.dropna(subset=[outcome, *within])
    repeated, codes = read_predictors(measured, within, ())
    occasions = Formula(repeated, crossed(within))
    refuse_oversized(occasions)
    cell = cell_numbers(categoricals(occasions, within), codes, len(measured))
    cell_means = measured[outcome].groupby([measured.index, cell]).mean().unstack()
    cell_means = cell_means.reindex(index=people.dropna().index, columns=range(occasions.width)).dropna()

    predictors, values = read_predictors(people.loc[cell_means.index], groupings, others)
    formula = Formula(predictors, model_terms(between, [*covariates, *as_names(order)], moderators))
    refuse_oversized(formula)
    groups = categoricals(formula, between)
    levels = cell_levels(groups)
    sizes = np.bincount(cell_numbers(groups, values, len(cell_means)), minlength=len(levels))
    cells = [Cell(each, int(size)) for each, size in zip(levels, sizes, strict=True)]
    design = formula.matrix(values, len(cell_means))
    model = Anova(formula, occasions, design, cell_means.to_numpy(float), cells)
    model.participants, model.left_out = names[cell_means.index].tolist(), len(people) - model.n
    return model


class Anova(Model):
    """One regression on the predictors between people for each contrast among a person's cell means."""

    def __init__(
        self,
        formula: Formula,
        occasions: Formula,
        design: Numbers,
        cell_means: Numbers,
        cells: list[Cell],
    ) -> None:
        self.predictors = {**formula.predictors, **occasions.predictors}
        self.cells, self.n = cells, len(design)
        self._formula, self._occasions = formula, occasions
        within = categoricals(occasions, list(occasions.predictors))
        coding = np.array([occasions.row(levels) for levels in cell_levels(within)]).reshape(-1, occasions.width)
        scores = cell_means @ np.linalg.pinv(coding).T if len(coding) else cell_means
        self._basis = row_space(design)
        reduced = design @ self._basis
        # (X′X)⁻¹: the coefficients' covariance, before it is scaled by the residual variance.
        self._unscaled = self._basis @ np.linalg.inv(reduced.T @ reduced) @ self._basis.T
        self._influence = self._unscaled @ design.T
        self._coefficients = self._influence @ scores
        self._residuals = scores - design @ self._coefficients
        self._leverage = (design * self._influence.T).sum(axis=1)
        self._df = self.n - self._basis.shape[1]
        # Rounding leaves equal values a tiny spread, which would give an absurd p.
        self._noise_floor = 1e-10 * max(float(np.abs(cell_means).max(initial=0)), 1e-100)

    def _tests(self) -> Iterator[TermTest]:
        for within in self._occasions.terms:
            for between in self._formula.terms:
                if between or within:
                    yield self._test(between, within)

    def _test(self, between: Term, within: Term) -> TermTest:
        parts = (*between, *within)
        # The hypothesis is that rows @ coefficients @ columns is 0.
        rows, columns = self._formula.selector(between), self._occasions.selector(within).T
        if not self.n:
            return TermTest(parts, reason=TOO_FEW)
        if not rows.size or not columns.size:
            return TermTest(parts, reason=ONE_LEVEL)
        if self._df < 1:
            return TermTest(parts, reason=TOO_FEW)
        if not is_estimable(rows, self._basis):
            return TermTest(parts, reason=CONFOUNDED)
        effect, residuals = rows @ self._coefficients @ columns, self._residuals @ columns
        error = residuals.T @ residuals
        hypothesis = effect.T @ np.linalg.solve(rows @ self._unscaled @ rows.T, effect)
        effect_squares, error_squares = float(np.trace(hypothesis)), float(np.trace(error))
        contrasts = columns.shape[1]
        df1, df2 = len(rows) * contrasts, self._df * contrasts
        if math.sqrt(error_squares / df2) <= self._noise_floor:
            return TermTest(parts, reason=NO_VARIANCE)
        f = (effect_squares / df1) / (error_squares / df2)
        epsilon = error_squares**2 / (contrasts * float((error**2).sum())) if contrasts > 1 else 1
        return TermTest(
            parts,
            f,
            df1 * epsilon,
            df2 * epsilon,
            float(stats.f.sf(f, df1 * epsilon, df2 * epsilon)),
            partial_eta_squared=effect_squares / (effect_squares + error_squares),
            epsilon=epsilon if contrasts > 1 else None,
            p_uncorrected=float(stats.f.sf(f, df1, df2)),
            p_robust=self._robust_p(rows, effect[:, 0], residuals[:, 0]) if contrasts == 1 else None,
        )

    def _robust_p(self, rows: Numbers, effect: Numbers, residuals: Numbers) -> float | None:
        """A Wald test with the HC3 covariance."""
        if self._leverage.max() > 1 - 1e-8:  # someone is alone in their cell
            return None
        contributions = rows @ self._influence * residuals / (1 - self._leverage)
        if np.linalg.matrix_rank(contributions, tol=self._noise_floor / self.n) < len(rows):
            return None
        covariance = contributions @ contributions.T
        f = effect @ np.linalg.solve(covariance, effect) / len(rows)
        return float(stats.f.sf(f, len(rows), self._df))

    def _row(self, point: Point) -> Numbers:
        return np.outer(self._formula.row(point), self._occasions.row(point))

    def _estimate(self, weights: Numbers) -> Estimate:
        if not self.n or not is_estimable(weights.T, self._basis):
            return Estimate(self.n, reason=CONFOUNDED if self.n else TOO_FEW)
        estimate = float((weights * self._coefficients).sum())
        if self._df < 1:
            return Estimate(self.n, estimate, reason=TOO_FEW)
        covariance = self._residuals.T @ self._residuals / self._df
        variance = float((weights.T @ self._unscaled @ weights * covariance).sum())
        se = math.sqrt(max(variance, 0))
        if se <= self._noise_floor * float(np.abs(weights).max()) / math.sqrt(self.n):
            return Estimate(self.n, round(estimate, 10), reason=NO_VARIANCE)
        return t_estimate(self.n, estimate, se, self._df)


def _one_row_each(traits: pd.DataFrame) -> pd.DataFrame:
    if traits.index.is_unique:
        return traits
    if traits.columns.empty:
        return traits[~traits.index.duplicated()]
    people = traits.groupby(level=0)
    for name, most in people.nunique().max().items():
        if most > 1:
            raise ValueError(
                f"“{name}” has several values for one participant; give each person a name of their own, "
                "or list it under `within` if it is a factor that varies within people"
            )
    return people.first()
