"""The power of a study's headline test, from assumptions or from a pilot."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from studies.analysis.comparison import compare
from studies.analysis.contrasts import Contrast, contrasts_of
from studies.analysis.data import StudyData
from studies.analysis.estimates import ALPHA, Estimate
from studies.analysis.factorial.card_table import card_table
from studies.analysis.factorial.findings import Analyst
from studies.analysis.factorial.planning import term_plan, term_plan_from
from studies.analysis.factorial.questions import Question, headline_question
from studies.analysis.flow import UNFINISHED
from studies.analysis.matrices import pseudo_inverse, rank, with_intercept
from studies.analysis.measures import Measure, primary_measure
from studies.analysis.measures.styles import baseline_of, explaining
from studies.analysis.power_plan import TOO_LITTLE, Assumptions, CannotPlan, PowerPlan, scaled_up
from studies.analysis.results import Results, analyze
from studies.analysis.synthetic import Readers, draw_counts
from studies.analysis.table import outcome_table, values_of
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, StyleRating

__all__ = ["Assumptions", "CannotPlan", "PilotPlan", "PowerPlan", "plan_from_assumptions", "plan_from_pilot"]

POPULATION = 24_000
NO_RATINGS = "This design has no ratings to compare, so there is no test to plan for."
NO_COMPARISON = "This design does not compare its outcome between conditions, so there is no test to plan for."


@dataclass(frozen=True)
class PilotPlan:
    plan: PowerPlan
    cautious: PowerPlan  # with the upper 95% limit of the pilot's SD
    recruited: int
    analysed: int
    median_minutes: float | None


def plan_from_assumptions(protocol: Protocol, assumed: Assumptions, question: Question | None = None) -> PowerPlan:
    """For that question, or else the headline's. With several comparisons, the plan is for the least precise."""
    if question := question or headline_question(protocol):
        return term_plan(question, assumed)
    measure, kept = primary_measure(protocol), 1 - assumed.dropout
    if protocol.analysis.outcome == "promotion":
        return _plan_for_gaps(protocol, assumed)
    if protocol.analysis.outcome == "style-rating":
        sd = assumed.sd * math.sqrt(2 * (1 - assumed.correlation))
        return PowerPlan(assumed.effect, sd / math.sqrt(kept), kept, 1, _pairs_of_paths(protocol))
    if measure is None:
        raise CannotPlan(NO_COMPARISON)
    contrasts, log = _contrasts(protocol, measure), measure.is_logged(protocol)
    if measure.name == "articles-opened":
        return _plan_for_counts(contrasts, assumed, log)
    effect = math.log1p(assumed.effect) if measure.loggable else assumed.effect
    sd = math.sqrt(math.log1p(assumed.sd**2)) if log else assumed.sd
    plans = []
    for contrast in contrasts:
        variance, groups, parameters = _variance_of_one_block(contrast, assumed.correlation)
        unit_se = sd * math.sqrt(variance * len(contrast.orders) / kept)
        plans.append(PowerPlan(effect, unit_se, kept * groups / len(contrast.orders), parameters, len(contrasts)))
    return max(plans, key=lambda plan: plan.unit_se)


def plan_from_pilot(
    data: StudyData, effect: float | None, further_loss: float = 0, question: Question | None = None
) -> PilotPlan:
    """Plans from a pilot's precision, which already reflects its dropouts and exclusions.

    Args:
        data: The pilot's tables.
        effect: The one to find, in the units of `Assumptions`. None takes the pilot's largest.
        further_loss: The share of people that the study will lose beyond what the pilot lost.
        question: The test to plan for, if it is not the headline's.
    """
    results = analyze(data)
    flow = results.flow
    recruited = sum(flow.consented.values()) - sum(flow.left_out.get(UNFINISHED, {}).values())
    if question := question or headline_question(data.protocol):
        table = outcome_table(data)
        analyst = Analyst(data.protocol, table, card_table(data, table, [question.recipe]))
        plan, df = term_plan_from(analyst, question, effect, recruited / (1 - further_loss))
    else:
        plan, df = _comparison_plan_from(data, results, effect, recruited / (1 - further_loss))
    upper_sd_ratio = math.sqrt(df / stats.chi2.ppf(ALPHA / 2, df))
    return PilotPlan(
        plan, plan.widened(upper_sd_ratio), recruited, sum(flow.analysed.values()), results.source.median_minutes
    )


def _comparison_plan_from(
    data: StudyData, results: Results, effect: float | None, recruited: float
) -> tuple[PowerPlan, float]:
    protocol, primary = data.protocol, results.primary
    if primary:
        tests = len(_contrasts(protocol, primary.measure))
        # A lift falls back on a plain difference where a mean is 0, and that is too little to plan from.
        usable = [each for each in primary.comparisons if each.basis != "difference" or not primary.measure.loggable]
        estimates = [each.difference for each in usable]
    elif protocol.analysis.outcome == "promotion":
        tests, bias = _questions_about_gaps(protocol), results.paired[0].bias
        estimates = [bias.beyond_baseline or bias.common]
    elif protocol.analysis.outcome == "style-rating":
        tests = _pairs_of_paths(protocol)
        estimates = [path.behind for path in results.favourites[0].paths if path.behind]
    else:
        raise CannotPlan(NO_COMPARISON)
    typical = _typical(estimates)
    if effect is None:
        typical = max(estimates, key=lambda each: abs(each.t or 0))
        effect = typical.estimate or 0
    elif primary and primary.measure.ratio:
        values = values_of(outcome_table(data), primary.measure)
        effect = _lift_on_scale(values, primary.comparisons[0].control, effect, primary.measure, primary.log)
    plan = scaled_up(typical, effect, recruited, tests)
    if not primary and protocol.analysis.outcome == "promotion":
        gaps = [style.difference for style in results.paired[0].styles]
        of_a_style = scaled_up(_typical(gaps), 0, recruited, len(gaps))
        plan = replace(plan, equivalence=replace(of_a_style, margin=protocol.analysis.equivalence_margin))
    return plan, typical.df or 1


def _typical(estimates: list[Estimate]) -> Estimate:
    """The middle one in precision: the worst of several noisy SEs would overstate the spread."""
    if not (usable := sorted((each for each in estimates if each.se), key=lambda each: each.se or 0)):
        raise CannotPlan(TOO_LITTLE)
    return usable[len(usable) // 2]


def _plan_for_gaps(protocol: Protocol, assumed: Assumptions) -> PowerPlan:
    """For the gap over all styles of explanation: against the baseline's, if there is one."""
    tests, kept = _questions_about_gaps(protocol), 1 - assumed.dropout
    styles = list[str](protocol.steps_of(PairedRating)[0].styles)
    # A person's gap in one style has a part that all their styles share, which subtracting the baseline cancels.
    shared, unique = assumed.correlation, 1 - assumed.correlation
    variance = unique / len(explaining(styles)) + (unique if baseline_of(styles) else shared)
    of_a_style = PowerPlan(0, assumed.sd / math.sqrt(kept), kept, 1, len(styles), protocol.analysis.equivalence_margin)
    return PowerPlan(assumed.effect, assumed.sd * math.sqrt(variance / kept), kept, 1, tests, equivalence=of_a_style)


def _plan_for_counts(contrasts: list[Contrast], assumed: Assumptions, log: bool) -> PowerPlan:
    """Zeros and small counts change both the effect and its spread, so a large made-up population is analysed."""
    readers = Readers(assumed.articles, assumed.sd, assumed.effect, assumed.dropout)
    orders, control = contrasts[0].orders, contrasts[0].control
    values = draw_counts(readers, orders, control, POPULATION, np.random.default_rng(0))
    estimates = [compare(values, contrast, log=log, ratio=not log).difference for contrast in contrasts]
    effect = math.log1p(assumed.effect)
    if log:
        # Midway between the conditions, where the slope is the mean slope.
        midway = replace(readers, articles=assumed.articles * math.sqrt(1 + assumed.effect), lift=0)
        counts = draw_counts(midway, orders, control, POPULATION, np.random.default_rng(1))
        effect *= _log_slope(counts, are_counts=True)
    return scaled_up(max(estimates, key=lambda each: each.se or 0), effect, POPULATION, len(contrasts))


def _lift_on_scale(values: pd.DataFrame, control: str, lift: float, measure: Measure, log: bool) -> float:
    """What a relative lift comes to on the scale of the analysis."""
    if not measure.loggable:
        return lift * float(values.loc[values["condition"] == control, "value"].mean())
    return math.log1p(lift) * (_log_slope(values, measure.name == "articles-opened") if log else 1)


def _log_slope(values: pd.DataFrame, are_counts: bool) -> float:
    """How fast the mean of log(1 + x) rises with the log of the rate. For Poisson counts it is exact."""
    x = values["value"].dropna()
    slopes = x * np.log1p(1 / x.clip(lower=1)) if are_counts else x / (1 + x)
    return float(slopes.mean())


def _variance_of_one_block(contrast: Contrast, correlation: float) -> tuple[float, int, int]:
    """The estimate's variance with one person a group and an SD of 1; the groups that it uses; its parameters."""
    if contrast.method == "between":
        treated = sum(bool(contrast.periods_in(group, contrast.treatment)) for group in contrast.orders)
        untreated = sum(bool(contrast.periods_in(group, contrast.control)) for group in contrast.orders)
        of_a_mean = correlation + (1 - correlation) / len(contrast.periods)
        return of_a_mean * (1 / treated + 1 / untreated), treated + untreated, 2
    timing = contrast.timing
    design = with_intercept(timing if contrast.method == "within" else np.empty((len(timing), 0)))
    weights = pseudo_inverse(design)[0]
    of_each_difference = (1 - correlation) * (timing**2).sum(axis=1)
    return float(weights**2 @ of_each_difference), len(timing), rank(design)


def _contrasts(protocol: Protocol, measure: Measure) -> list[Contrast]:
    contrasts = contrasts_of(protocol, measure.periods(protocol))
    if not contrasts or any(contrast.method == "none" for contrast in contrasts):
        raise CannotPlan(NO_COMPARISON)
    return contrasts


def _questions_about_gaps(protocol: Protocol) -> int:
    """A gap over all styles, one beyond the baseline's, and whether the styles differ."""
    if not (tasks := protocol.steps_of(PairedRating)):
        raise CannotPlan(NO_RATINGS)
    styles = list[str](tasks[0].styles)
    return 1 + bool(baseline_of(styles)) + (len(explaining(styles)) > 1)


def _pairs_of_paths(protocol: Protocol) -> int:
    strategies = Counter(path[0] for step in protocol.steps_of(StyleRating)[:1] for path in step.styles)
    if not (pairs := sum(math.comb(paths, 2) for paths in strategies.values())):
        raise CannotPlan(NO_RATINGS)
    return pairs
