"""Power as a function of the number recruited, whatever the test."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

from scipy import stats

from studies.analysis.estimates import ALPHA, Estimate

MOST_RECRUITS = 100_000
TOO_LITTLE = "This data is too little, or varies too little, to plan from. Plan from assumptions instead."


class CannotPlan(ValueError):
    """Its message is meant for the researcher."""


@dataclass(frozen=True)
class Assumptions:
    """For counts, times, rates and cards chosen, the effect and the SD are shares of the mean; otherwise points."""

    effect: float
    sd: float = 1
    dropout: float = 0
    correlation: float = 0.5  # between two values of one person
    articles: float = 8  # opened in a phase
    covariates: float = 0  # their multiple correlation with a person's mean outcome
    cards: float = 10  # that each person chooses or rates, in all
    stimuli: float = 100  # different articles or stimuli in the study
    unevenness: float = 0  # the SD of a card factor's effect between people, and between articles, as a share of it
    mediator: float = 0.4  # its correlation with the outcome, within a level. The effect is then on it, in SDs


@dataclass(frozen=True)
class PowerPlan:
    """With N recruited, the estimate has the SE unit_se ÷ √N, on usable × N − parameters degrees of freedom."""

    effect: float  # on the scale of the analysis
    unit_se: float
    usable: float  # the share of recruits who enter the test
    parameters: int
    tests: int = 1  # each is planned at α ÷ tests, the strictest step of Holm's correction
    margin: float | None = None  # plans to show equivalence, when there is truly no effect
    df1: int = 1
    df_each: int = 1  # the degrees of freedom that each further person brings
    most_df: float = math.inf
    articles_se: float = 0  # what no number of people removes, since the articles are a sample too
    judged_unit_se: float = 0  # the SE that the test will use, where that is larger than the true one
    also: "PowerPlan | None" = None  # a second test that must succeed, as in a mediation
    equivalence: "PowerPlan | None" = None  # for one style of a paired rating

    def power(self, recruited: int) -> float:
        df = min((recruited * self.usable - self.parameters) * self.df_each, self.most_df)
        if df < 1:
            return 0
        alpha, se = ALPHA / self.tests, self._se(self.unit_se, recruited)
        noncentrality = min((self.margin or abs(self.effect)) / se, 1000)
        if self.margin:
            of_one_side = float(stats.nct.sf(stats.t.isf(alpha, df), df, noncentrality))
            return max(2 * of_one_side - 1, 0)
        judged_se = max(self._se(self.judged_unit_se, recruited), se)
        critical_f = stats.f.isf(alpha, self.df1, df) * (judged_se / se) ** 2
        power = float(stats.ncf.sf(critical_f, self.df1, df, max(noncentrality**2, 1e-12)))
        return power * self.also.power(recruited) if self.also else power

    def _se(self, unit_se: float, recruited: int) -> float:
        return math.hypot(unit_se / math.sqrt(recruited), self.articles_se)

    def recruits(self, target: float, groups: int) -> int | None:
        """The fewest, in whole blocks, that reach this power; None beyond MOST_RECRUITS."""
        sizes = range(groups, MOST_RECRUITS + 1, groups)
        index = bisect_left(sizes, True, key=lambda size: self.power(size) >= target)
        return sizes[index] if index < len(sizes) else None

    def widened(self, by: float) -> "PowerPlan":
        return replace(self, unit_se=self.unit_se * by, also=self.also and self.also.widened(by))


def scaled_up(estimate: Estimate, effect: float, recruited: float, tests: int = 1) -> PowerPlan:
    """From the precision that so many people gave."""
    parameters = min(max(round(estimate.n - (estimate.df or 0)), 1), 4)  # Welch's test can lose many more
    return PowerPlan(effect, (estimate.se or 0) * math.sqrt(recruited), estimate.n / recruited, parameters, tests)
