"""The power of the test of one term in a factorial design."""

import math
from dataclasses import replace

import pandas as pd

from studies.analysis.factorial.cards import FEWEST_SAMPLED_ARTICLES
from studies.analysis.factorial.design import Recipe
from studies.analysis.factorial.findings import Analyst
from studies.analysis.factorial.predictors import Continuous
from studies.analysis.factorial.questions import Question
from studies.analysis.power_plan import TOO_LITTLE, Assumptions, CannotPlan, PowerPlan, scaled_up
from studies.analysis.synthetic import PHASE_NOISE


def term_plan(question: Question, assumed: Assumptions) -> PowerPlan:
    """For the pattern that a dry run plants: each factor's other levels alike, and apart from its first."""
    if question.mediator:
        return _mediation_plan(question, assumed)
    recipe, kept = question.recipe, 1 - assumed.dropout
    effect, variance, correlation = _on_the_models_scale(question, assumed)
    # Of the term's centred coding. A factor with k levels is treated in all but one, which has variance (k − 1) ÷ k².
    coding_variance = math.prod((len(each.levels) - 1) / len(each.levels) ** 2 for each in question.factors)
    of_cards = any(factor in recipe.by_card for factor in question.factors)
    values_each = assumed.cards if recipe.is_by_card else len(recipe.periods)
    is_between = all(factor in recipe.between for factor in question.factors)
    if is_between:
        variance_share = (correlation + (1 - correlation) / values_each) * (1 - assumed.covariates**2)
    else:
        variance_share = (1 - correlation) / values_each / _efficiency(question)
    uneven = assumed.unevenness * abs(effect) if of_cards else 0
    unit_se = math.sqrt((variance * variance_share / coding_variance + uneven**2) / kept)
    plan = _with_degrees_of_freedom(PowerPlan(effect, unit_se, kept, 1), question, assumed.stimuli)
    if is_between or not _has_sampled_articles(recipe, assumed.stimuli):
        return plan
    # People's own levels cancel from the estimate, but not from the variance by article, which may be the largest.
    by_article = math.sqrt(variance / values_each / coding_variance / kept)
    return replace(plan, articles_se=uneven / math.sqrt(assumed.stimuli), judged_unit_se=by_article)


def term_plan_from(
    analyst: Analyst, question: Question, effect: float | None, recruited: float
) -> tuple[PowerPlan, float]:
    """From a pilot. Also returns the degrees of freedom on which its spread rests."""
    if question.mediator:
        return _mediation_plan_from(analyst, question, effect, recruited)
    recipe, model = question.recipe, analyst.model(question.recipe, question.moderator)
    found = model.against_first(question.predictors)
    if not found or not found.se or not found.df:
        raise CannotPlan(TOO_LITTLE)
    if effect is None:
        effect = found.estimate or 0
    else:
        moderator = model.predictors[question.predictors[-1]]
        effect = _in_the_pilots_units(question, effect, model.means()[0].estimate.estimate or 0, analyst.outcomes)
        effect /= moderator.sd if isinstance(moderator, Continuous) else 1
    stimuli = analyst.tested(recipe).articles
    return _with_degrees_of_freedom(scaled_up(found, effect, recruited), question, stimuli), found.df


def _on_the_models_scale(question: Question, assumed: Assumptions) -> tuple[float, float, float]:
    """The effect, the variance of one value, and the correlation between two values of one person."""
    recipe = question.recipe
    if recipe.is_logistic:  # a pick is one draw among the levels, so the coding's variance is all that it has
        return assumed.effect / _mean_lift(question, assumed.effect), 1, 0
    if not recipe.measure.ratio:
        return assumed.effect, assumed.sd**2, assumed.correlation
    variance, correlation = assumed.sd**2, assumed.correlation
    if recipe.measure.name == "articles-opened":
        of_the_rate = (1 + assumed.sd**2) * math.exp(PHASE_NOISE**2) - 1
        poisson_noise = 1 / assumed.articles
        variance = of_the_rate + poisson_noise
        correlation = assumed.sd**2 / variance
    return (
        assumed.effect / _mean_lift(question, assumed.effect),
        math.log1p(variance) if recipe.log else variance,
        correlation,
    )


def _mean_lift(question: Question, effect: float) -> float:
    """A main effect is a share of the control's mean, and the others are shares of the overall mean."""
    is_main = len(question.factors) == 1 and not question.moderator
    return 1 + effect * (1 - 1 / len(question.factors[0].levels)) if is_main else 1


def _in_the_pilots_units(question: Question, effect: float, mean: float, outcomes: pd.DataFrame) -> float:
    recipe, relative = question.recipe, effect / _mean_lift(question, effect)
    if recipe.is_logistic:
        return relative / (1 - mean) if recipe.one_is_chosen else relative
    if recipe.log:
        values = outcomes[recipe.measure.column].dropna()
        return relative * float((values / (1 + values)).mean())
    return relative * mean if recipe.measure.ratio else effect


def _efficiency(question: Question) -> float:
    """What is left of the information within people when each meets only some of the cells."""
    cells, met = math.prod(len(each.levels) for each in question.recipe.within), len(question.recipe.periods)
    return (1 - 1 / met) / (1 - 1 / cells) if question.recipe.unit == "phases" and met < cells else 1


def _has_sampled_articles(recipe: Recipe, stimuli: float) -> bool:
    return recipe.is_by_card and stimuli >= FEWEST_SAMPLED_ARTICLES


def _with_degrees_of_freedom(plan: PowerPlan, question: Question, stimuli: float) -> PowerPlan:
    recipe = question.recipe
    plan = replace(plan, df1=math.prod(len(factor.levels) - 1 for factor in question.factors))
    if recipe.unit != "people":
        return replace(plan, parameters=1, most_df=stimuli - 1 if _has_sampled_articles(recipe, stimuli) else math.inf)
    cells = math.prod(len(factor.levels) for factor in recipe.between) * (2 if question.moderator else 1)
    orders = max(len(set(recipe.orders.values())) - 1, 0)
    df_each = math.prod(len(factor.levels) - 1 for factor in question.factors if factor in recipe.within)
    return replace(plan, parameters=cells + len(recipe.covariates) + orders, df_each=df_each)


def _mediation_plan(question: Question, assumed: Assumptions) -> PowerPlan:
    """Both paths must be clear, which is close to what the percentile bootstrap asks."""
    levels = len(question.factors[0].levels)
    usable = (1 - assumed.dropout) * 2 / levels
    a_se, b_se = 2 / math.sqrt(usable), math.sqrt((1 - assumed.mediator**2) / usable)
    b = PowerPlan(assumed.mediator, b_se, usable, parameters=3, tests=levels - 1)
    return PowerPlan(assumed.effect, a_se, usable, parameters=2, tests=levels - 1, also=b)


def _mediation_plan_from(
    analyst: Analyst, question: Question, effect: float | None, recruited: float
) -> tuple[PowerPlan, float]:
    """The effect is the one on the mediator, in SDs. The path from there to the outcome is the pilot's own."""
    every_level = analyst.mediated(question).paths.values()
    if not (usable := [each for each in every_level if each.a.se and each.b.se]):
        raise CannotPlan(TOO_LITTLE)
    paths, tests = max(usable, key=lambda each: abs(each.a.t or 0)), len(every_level)
    sd = (paths.a.se or 0) * math.sqrt(paths.n) / 2
    a = scaled_up(paths.a, (paths.a.estimate or 0) if effect is None else effect * sd, recruited, tests)
    return replace(a, also=scaled_up(paths.b, paths.b.estimate or 0, recruited, tests)), paths.a.df or 1
