"""Regression with cards as the unit, and errors clustered by participant and by article."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, sparse, special, stats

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
    Codes,
    Formula,
    Point,
    Term,
    as_factor,
    as_names,
    as_numbers,
    categoricals,
    columns_of,
    is_estimable,
    is_number,
    model_terms,
    read_predictors,
    row_space,
)
from studies.analysis.matrices import Numbers

FEWEST_SAMPLED_ARTICLES = 10
NEWTON_STEPS = 25
SEPARATED = "Some combination of the predictors always has the same outcome (separation), so its odds have no estimate."
LONE_CELL = "A cell rests on one participant or one article, so its error cannot be estimated."


def card_model(
    frame: pd.DataFrame,
    outcome: str,
    factors: Sequence[str],
    participant: str,
    article: str | None = None,
    covariates: Sequence[str] = (),
    *,
    moderators: Sequence[str] = (),
    logistic: bool | None = None,
    weigh_articles: bool = False,
) -> "CardModel":
    """Wald tests of each term, by the largest of the two-way and the two one-way clustered variances (HC1).

    They have min(participants, articles) − 1 degrees of freedom. Fewer than ten articles are fixed effects instead,
    and the result holds for those articles alone. Rows with a missing value are left out.

    Args:
        frame: A row for each card or trial.
        outcome: The column to explain: numbers, or two values of which the later in sorted order counts as 1.
        factors: The factors, fully crossed. They may vary by card, by article or by person.
        participant: The column that names the person.
        article: The column that names the article, if there is one.
        covariates: Columns to adjust for, such as the slot. Numbers are centred; text is a factor.
        moderators: As covariates, but each also interacts with the factors.
        logistic: Whether to fit a logit, whose effects are population averages. By default, if the outcome is 0 or 1.
        weigh_articles: Whether the degrees of freedom go by the effective number of articles, which is smaller when
            a few of them carry most of the information.
    """
    factors, covariates, moderators = map(as_names, (factors, covariates, moderators))
    given = columns_of(frame, [outcome, *factors, *covariates, *moderators, participant, *as_names(article)])
    rows = given.dropna()
    y = _outcome(rows[outcome])
    is_binary = bool(np.isin(y, (0, 1)).all())
    if logistic and not is_binary:
        raise ValueError(f"a logistic model needs “{outcome}” to be 0 or 1")
    predictors, values = read_predictors(rows, factors, [*covariates, *moderators])
    formula = Formula(predictors, model_terms(factors, covariates, moderators))
    refuse_oversized(formula)
    people, names = pd.factorize(rows[participant])
    articles = pd.factorize(rows[article])[0] if article else np.zeros(len(rows), dtype=np.intp)
    logistic = is_binary if logistic is None else logistic
    model = CardModel(formula, factors, values, y, people, articles, logistic, weigh_articles)
    model.participants, model.left_out = names.tolist(), given[participant].nunique() - model.n
    return model


class CardModel(Model):
    """Cards that are alike in every predictor share a row of the design, so that a million are quick to fit."""

    def __init__(
        self,
        formula: Formula,
        factors: Sequence[str],
        values: Mapping[str, NDArray[np.generic]],
        y: Numbers,
        people: Codes,
        articles: Codes,
        logistic: bool,
        weigh_articles: bool,
    ) -> None:
        self.predictors, self.logistic, self._formula = formula.predictors, logistic, formula
        self.cards, self.n, self.articles = len(y), _count(people), _count(articles)
        self.articles_are_fixed = self.articles < FEWEST_SAMPLED_ARTICLES
        sampled = _effective_number(articles, y, logistic) if weigh_articles else self.articles
        clusters = self.n if self.articles_are_fixed else min(self.n, sampled)
        self._df = clusters - 1
        crossed = categoricals(formula, factors)
        levels, cell = cell_levels(crossed), cell_numbers(crossed, values, len(y))
        sizes, shares = _distinct_in(cell, people, len(levels)), _means_in(cell, y, len(levels))
        self.cells = [
            Cell(each, int(size), logistic and share in (0, 1))
            for each, size, share in zip(levels, sizes, shares.tolist(), strict=True)
        ]
        is_lone = 1 in sizes or (not self.articles_are_fixed and 1 in _distinct_in(cell, articles, len(levels)))
        if self._df < 1:
            self._obstacle = TOO_FEW
        elif y.min() == y.max():
            self._obstacle = NO_VARIANCE
        elif any(cell.separated for cell in self.cells):
            self._obstacle = SEPARATED
        else:
            self._obstacle = LONE_CELL if is_lone else self._fit(values, y, people, articles)

    def _fit(self, values: Mapping[str, NDArray[np.generic]], y: Numbers, people: Codes, articles: Codes) -> str:
        """Returns what stands in the way, if anything does."""
        if self.logistic and self.articles_are_fixed:
            # An article that nobody or everybody chose says nothing about the odds, and its own would be infinite.
            informative = ~np.isin(_means_in(articles, y, self.articles), (0, 1))[articles]
            if not informative.any():
                return SEPARATED
            values = {name: column[informative] for name, column in values.items()}
            y, people, articles = (
                y[informative],
                pd.factorize(people[informative])[0],
                pd.factorize(articles[informative])[0],
            )
        # Each distinct combination of predictors is a pattern, whose row of the design comes from one example of it.
        pattern = _combined([*values.values(), *([articles] if self.articles_are_fixed else [])], len(y))
        example = np.empty(_count(pattern), dtype=np.intp)
        example[pattern] = np.arange(len(y))
        design = self._formula.matrix({name: column[example] for name, column in values.items()}, len(example))
        if self.articles_are_fixed:
            design = np.hstack([design, _article_effects(design, articles[example])])
        self._basis = row_space(design)
        design = design @ self._basis
        if len(y) <= design.shape[1] or _count(people) < 2:
            return TOO_FEW

        counts, means = np.bincount(pattern).astype(float), _means_in(pattern, y, len(example))
        coefficients = _logit(design, means, counts) if self.logistic else _least_squares(design, means, counts)
        if coefficients is None:
            return SEPARATED
        fitted = special.expit(design @ coefficients) if self.logistic else design @ coefficients
        weights = counts * fitted * (1 - fitted) if self.logistic else counts
        bread = self._basis @ np.linalg.inv(design.T @ (design * weights[:, None]))
        residuals = y - fitted[pattern]

        def clustered(cluster: Codes) -> Numbers:
            """The sandwich estimate of the coefficients' covariance."""
            size = _count(cluster)
            scores = sparse.coo_array((residuals, (cluster, pattern)), shape=(size, len(design))) @ design
            hc1 = size / (size - 1) * (len(y) - 1) / (len(y) - design.shape[1])
            meat = scores.T @ scores
            return np.asarray(hc1 * bread @ meat @ bread.T)

        by_person = clustered(people)
        self._covariances = [by_person]
        if not self.articles_are_fixed:
            by_article, by_both = clustered(articles), clustered(_combined([people, articles], len(y)))
            self._covariances += [by_article, by_person + by_article - by_both]
        self._coefficients = self._basis @ coefficients
        self._noise_floor = 1e-9 * float(np.abs(y).max()) / math.sqrt(len(y))
        return ""

    def _tests(self) -> Iterator[TermTest]:
        return (self._test(term) for term in self._formula.terms if term)

    def _test(self, term: Term) -> TermTest:
        rows = self._formula.selector(term)
        if self._obstacle or not rows.size:
            return TermTest(term, reason=self._obstacle or ONE_LEVEL)
        rows = self._padded(rows)
        if not is_estimable(rows, self._basis):
            return TermTest(term, reason=CONFOUNDED)
        if len(rows) > self._df:
            return TermTest(term, reason=TOO_FEW)
        effect, variances = rows @ self._coefficients, [rows @ each @ rows.T for each in self._covariances]
        usable = [each for each in variances if np.linalg.eigvalsh(each)[0] > self._noise_floor**2]
        if not usable:
            return TermTest(term, reason=NO_VARIANCE)
        wald = min(float(effect @ np.linalg.solve(each, effect)) for each in usable)
        f = wald / len(rows)
        return TermTest(term, f, len(rows), self._df, float(stats.f.sf(f, len(rows), self._df)))

    def _row(self, point: Point) -> Numbers:
        return self._formula.row(point)

    def _estimate(self, weights: Numbers) -> Estimate:
        if self._obstacle:
            return Estimate(self.n, reason=self._obstacle)
        weights = self._padded(weights[None])[0]
        if not is_estimable(weights, self._basis):
            return Estimate(self.n, reason=CONFOUNDED)
        estimate = float(weights @ self._coefficients)
        variance = max(float(weights @ each @ weights) for each in self._covariances)
        se = math.sqrt(max(variance, 0))
        if se <= self._noise_floor * float(np.abs(weights).max()):
            return Estimate(self.n, round(estimate, 10), reason=NO_VARIANCE)
        return t_estimate(self.n, estimate, se, self._df)

    def _padded(self, rows: Numbers) -> Numbers:
        """With no weight on the fixed articles' effects, which averages over the articles."""
        return np.pad(rows, ((0, 0), (0, len(self._coefficients) - rows.shape[1])))


def _outcome(column: pd.Series) -> Numbers:
    if not is_number(column) and column.nunique() == 2:
        return as_factor(column)[1].astype(float)
    return as_numbers(column)


def _count(codes: Codes) -> int:
    return int(codes.max(initial=-1)) + 1


def _effective_number(articles: Codes, y: Numbers, logistic: bool) -> int:
    """Kish's effective sample size: how many equally informative articles would give as steady an average."""
    information = np.bincount(articles).astype(float)
    if logistic:
        shares = _means_in(articles, y, len(information))
        information *= shares * (1 - shares)
    if not information.any():
        return len(information)
    effective = float(information.sum() ** 2 / (information**2).sum())
    return math.floor(effective + 0.5)


def _combined(columns: Sequence[NDArray[np.generic]], rows: int) -> Codes:
    """A code for each combination of values that occurs."""
    combined = np.zeros(rows, dtype=np.intp)
    for column in columns:
        codes, distinct = pd.factorize(column)
        combined = pd.factorize(combined * len(distinct) + codes)[0]
    return combined


def _means_in(group: Codes, y: Numbers, groups: int) -> Numbers:
    counts = np.bincount(group, minlength=groups)
    return np.asarray(np.bincount(group, y, groups) / np.where(counts, counts, np.nan))


def _distinct_in(group: Codes, members: Codes, groups: int) -> Codes:
    """How many different members each group has."""
    pairs = pd.unique(members * groups + group)  # one number for each member in each group
    return np.bincount(pairs % max(groups, 1), minlength=groups)


def _article_effects(design: Numbers, articles: Codes) -> Numbers:
    """Contrasts among the articles, less those that a factor of the articles themselves already makes."""
    of_article = np.empty((_count(articles), design.shape[1]))
    of_article[articles] = design
    is_constant = (of_article[articles] == design).all(axis=0)
    return np.asarray(linalg.null_space(of_article[:, is_constant].T)[articles])


def _least_squares(design: Numbers, means: Numbers, weights: Numbers) -> Numbers:
    weighted = design.T * weights
    return np.asarray(np.linalg.solve(weighted @ design, weighted @ means), dtype=float)


def _logit(design: Numbers, shares: Numbers, counts: Numbers) -> Numbers | None:
    """By Newton's method. Under separation its steps never shrink, and there is no answer."""
    coefficients = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        fitted = special.expit(design @ coefficients)
        information = design.T @ (design * (counts * fitted * (1 - fitted))[:, None])
        if np.linalg.cond(information) > 1e13:
            return None
        gradient = design.T @ (counts * (shares - fitted))
        step = np.linalg.solve(information, gradient)
        coefficients = coefficients + step
        if np.abs(step).max() < 1e-7:
            return coefficients
    return None
