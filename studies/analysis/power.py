"""The power of a study's headline test, from assumptions or from a pilot."""

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from studies.analysis.comparison import compare
from studies.analysis.contrasts import Contrast, contrasts_of, measured_periods
from studies.analysis.data import StudyData
from studies.analysis.estimates import ALPHA, Estimate
from studies.analysis.flow import UNFINISHED
from studies.analysis.matrices import rank, with_intercept
from studies.analysis.measures import Measure, primary_measure
from studies.analysis.outcomes import values_of
from studies.analysis.phases import phase_table
from studies.analysis.results import analyze
from studies.analysis.synthetic import Readers, draw_counts
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, StyleRating

MOST = 100_000
POPULATION = 24_000


class CannotPlan(ValueError):
    """Its message is meant for the researcher."""


@dataclass(frozen=True)
class Assumptions:
    """For counts, times and rates, the effect and the SD are shares of the mean; otherwise they are scale points."""

    effect: float
    sd: float
    dropout: float
    correlation: float = 0.5  # between one person's values in two conditions
    articles: float = 8


@dataclass(frozen=True)
class Plan:
    """With N recruited, the estimate has the SE unit_se ÷ √N, on usable × N − parameters degrees of freedom."""

    effect: float  # on the scale of the analysis
    unit_se: float
    usable: float
    parameters: int
    tests: int  # each is planned at α ÷ tests, the strictest step of Holm's correction
    margin: float | None = None  # plans to show equivalence, when there is truly no effect

    def power(self, recruited: int) -> float:
        df, se = recruited * self.usable - self.parameters, self.unit_se / math.sqrt(recruited)
        if df < 1:
            return 0
        alpha = ALPHA / self.tests
        shift = min((self.margin or abs(self.effect)) / se, 1000)
        if self.margin:
            return max(2 * float(stats.nct.sf(stats.t.isf(alpha, df), df, shift)) - 1, 0)
        return float(stats.ncf.sf(stats.f.isf(alpha, 1, df), 1, df, max(shift**2, 1e-12)))

    def recruits(self, target: float, groups: int) -> int | None:
        """The fewest, in whole blocks, that reach this power; None beyond MOST."""
        sizes = range(groups, MOST + 1, groups)
        index = bisect_left(sizes, True, key=lambda size: self.power(size) >= target)
        return sizes[index] if index < len(sizes) else None


@dataclass(frozen=True)
class PilotPlan:
    plan: Plan
    cautious: Plan  # with the upper 95% limit of the pilot's SD
    recruited: int
    analysed: int
    median_minutes: float | None


def plan_from_assumptions(protocol: Protocol, assumed: Assumptions) -> Plan:
    """With several comparisons, the plan is for the least precise."""
    measure, kept = primary_measure(protocol), 1 - assumed.dropout
    if measure is None:
        paired = protocol.analysis.outcome == "promotion"
        sd = assumed.sd if paired else assumed.sd * math.sqrt(2 * (1 - assumed.correlation))
        return Plan(assumed.effect, sd / math.sqrt(kept), kept, 1, _rating_tests(protocol))
    contrasts, log = _contrasts(protocol, measure), measure.loggable and protocol.analysis.log_scale
    if measure.name == "articles-opened":
        return _plan_for_counts(contrasts, assumed, log)
    effect, sd = assumed.effect, assumed.sd
    if log:
        effect, sd = math.log1p(effect), math.sqrt(math.log1p(sd**2))
    plans = []
    for contrast in contrasts:
        variance, groups, parameters = _variance_of_one_block(contrast, assumed.correlation)
        unit_se = sd * math.sqrt(variance * len(contrast.orders) / kept)
        plans.append(Plan(effect, unit_se, kept * groups / len(contrast.orders), parameters, len(contrasts)))
    return max(plans, key=lambda plan: plan.unit_se)


def plan_from_pilot(data: StudyData, effect: float | None, further_loss: float = 0) -> PilotPlan:
    """The pilot's dropouts and exclusions are already in its precision. With no effect given, its largest is used."""
    results, protocol = analyze(data), data.protocol
    if results.primary:
        tests = len(_contrasts(protocol, results.primary.measure))
        estimates = [each.difference for each in results.primary.comparisons]
    else:
        tests = _rating_tests(protocol)
        if protocol.analysis.outcome == "promotion":
            estimates = [style.difference for style in results.paired[0].styles]
        else:
            estimates = [path.behind for path in results.favourites[0].paths if path.behind]
    if not (estimates := [each for each in estimates if each.se]):
        raise CannotPlan("This data is too little, or varies too little, to plan from. Plan from assumptions instead.")
    if effect is None:
        chosen = max(estimates, key=lambda each: abs(each.t or 0))
        effect = chosen.estimate or 0
    else:
        # The middle one: the worst of several noisy SEs would overstate the spread.
        chosen = sorted(estimates, key=lambda each: each.se or 0)[len(estimates) // 2]
        if results.primary and results.primary.measure.ratio:
            phases = phase_table(protocol, data.study, data.participants, data.steps)
            values, control = values_of(data, phases, results.primary.measure), results.primary.comparisons[0].control
            effect = _lift_on_scale(values, control, effect, results.primary.measure.name, results.primary.log)
    flow = results.flow
    recruited = sum(flow.consented.values()) - sum(flow.left_out.get(UNFINISHED, {}).values())
    plan = _scaled(chosen, effect, recruited / (1 - further_loss), tests)
    widening = math.sqrt((chosen.df or 1) / stats.chi2.ppf(ALPHA / 2, chosen.df))
    cautious = replace(plan, unit_se=plan.unit_se * widening)
    return PilotPlan(plan, cautious, recruited, sum(flow.analysed.values()), results.source.median_minutes)


def _scaled(estimate: Estimate, effect: float, recruited: float, tests: int) -> Plan:
    parameters = min(max(round(estimate.n - (estimate.df or 0)), 1), 4)  # Welch's test can lose many more
    return Plan(effect, (estimate.se or 0) * math.sqrt(recruited), estimate.n / recruited, parameters, tests)


def _plan_for_counts(contrasts: list[Contrast], assumed: Assumptions, log: bool) -> Plan:
    """Zeros and small counts change both the effect and its spread, so a large made-up population is analysed."""
    readers = Readers(assumed.articles, assumed.sd, assumed.effect, assumed.dropout)
    orders, control = contrasts[0].orders, contrasts[0].control
    values = draw_counts(readers, orders, control, POPULATION, np.random.default_rng(0))
    estimates = [compare(values, contrast, log=log, ratio=False).difference for contrast in contrasts]
    # Midway between the conditions, where the slope is the mean slope.
    midway = replace(readers, articles=assumed.articles * math.sqrt(1 + assumed.effect), lift=0)
    values = values if not log else draw_counts(midway, orders, control, POPULATION, np.random.default_rng(1))
    effect = _lift_on_scale(values, control, assumed.effect, "articles-opened", log)
    return _scaled(max(estimates, key=lambda each: each.se or 0), effect, POPULATION, len(contrasts))


def _lift_on_scale(values: pd.DataFrame, control: str, lift: float, outcome: str, log: bool) -> float:
    """What a relative lift comes to on the scale of the analysis."""
    x = values["value"].dropna()
    if not log:
        return lift * float(values.loc[values["condition"] == control, "value"].mean())
    # The slope of the mean of log(1 + x) in the log of the rate; the first is exact for Poisson counts.
    slope = x * np.log1p(1 / x.clip(lower=1)) if outcome == "articles-opened" else x / (1 + x)
    return math.log1p(lift) * float(slope.mean())


def _variance_of_one_block(contrast: Contrast, correlation: float) -> tuple[float, int, int]:
    """The estimate's variance with one person a group and an SD of 1; the groups that it uses; its parameters."""
    ours, theirs = contrast.treatment, contrast.control
    if contrast.method == "between":
        sides = [sum(bool(contrast.periods_in(group, name)) for group in contrast.orders) for name in (ours, theirs)]
        of_a_mean = correlation + (1 - correlation) / len(contrast.periods)
        return of_a_mean * (1 / sides[0] + 1 / sides[1]), sum(sides), 2
    timing = contrast.timing
    design = with_intercept(timing if contrast.method == "within" else timing[:, :0])
    weights = np.linalg.pinv(design, rcond=1e-10)[0]
    variance = (1 - correlation) * float(weights**2 @ (timing**2).sum(axis=1))
    return variance, len(timing), rank(design)


def _contrasts(protocol: Protocol, measure: Measure) -> list[Contrast]:
    contrasts = contrasts_of(protocol, measured_periods(protocol, measure.name, measure.scale))
    if not contrasts or any(contrast.method == "none" for contrast in contrasts):
        raise CannotPlan(
            "This design does not compare its outcome between conditions, so there is no test to plan for."
        )
    return contrasts


def _rating_tests(protocol: Protocol) -> int:
    if protocol.analysis.outcome == "promotion":
        tests = sum(len(step.styles) for step in protocol.steps_of(PairedRating)[:1])
    else:
        strategies = Counter(path[0] for step in protocol.steps_of(StyleRating)[:1] for path in step.styles)
        tests = max((math.comb(paths, 2) for paths in strategies.values()), default=0)
    if not tests:
        raise CannotPlan("This design has no ratings to compare, so there is no test to plan for.")
    return tests
