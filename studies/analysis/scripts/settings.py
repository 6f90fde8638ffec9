"""Which script a design gets, and what is written into it from the protocol."""

from typing import Any

from studies.analysis.contrasts import conditions_of, contrasts_of
from studies.analysis.factorial.design import ORDER, Recipe, factors_of
from studies.analysis.factorial.questions import (
    factor_terms,
    mediated_questions,
    moderators_of,
    needs_model,
    planned_questions,
    planned_recipes,
)
from studies.analysis.factorial.variables import option_labels
from studies.analysis.measures import (
    Measure,
    lining_up_checks,
    measure_named,
    pace_measure,
    primary_measure,
    style_columns,
)
from studies.analysis.measures.gaze import OfGaze
from studies.analysis.measures.styles import baseline_of, explaining
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, StyleRating

Settings = dict[str, Any]


def templates_and_settings(protocol: Protocol) -> tuple[list[str], Settings]:
    if needs_model(protocol):
        return ["factorial"], _factorial(protocol)
    outcome = protocol.analysis.outcome
    if outcome == "promotion" and (paired := protocol.steps_of(PairedRating)):
        return ["common", "paired"], _paired(protocol, paired[0])
    if outcome == "style-rating" and (rated := protocol.steps_of(StyleRating)):
        return ["common", "favourites"], _favourites(protocol, rated[0])
    return ["common", "phases"], _phases(protocol, primary_measure(protocol))


def _paired(protocol: Protocol, task: PairedRating) -> Settings:
    gaps = style_columns(protocol, task.name, "gap")
    return {
        "STYLES": list(gaps),
        "GAPS": list(gaps.values()),
        "EXPLAINING": explaining(list(gaps)),
        "BASELINE": baseline_of(list(gaps)) or "",
        "MARGIN": protocol.analysis.equivalence_margin,
    }


def _favourites(protocol: Protocol, task: StyleRating) -> Settings:
    ratings, cited = style_columns(protocol, task.name, "rating"), style_columns(protocol, task.name, "cited")
    return {"PATHS": list(ratings), "RATINGS": list(ratings.values()), "CITED": list(cited.values())}


def _phases(protocol: Protocol, measure: Measure | None) -> Settings:
    contrasts = contrasts_of(protocol, measure.periods(protocol)) if measure else []
    pace = pace_measure(protocol, measure) if measure else None
    stayed = measure_named(protocol, "stayed")
    of_amounts = "log" if protocol.analysis.log_scale else "lift"
    return {
        "OUTCOME": measure.column if measure else "",
        "BASIS": of_amounts if measure and measure.loggable else "difference",
        "PACE": pace.column if pace else "",
        "PACE_BASIS": of_amounts,
        "STAYED": stayed.column if stayed else "",
        "GAZE_CHECKS": _gaze_checks(protocol, [measure]),
        "CONTROL": next(iter(conditions_of(protocol)), ""),
        "TREATMENTS": [contrast.treatment for contrast in contrasts],
        "METHODS": [contrast.method for contrast in contrasts],
        "PERIODS": [" ".join(map(str, contrast.periods)) for contrast in contrasts],
    }


def _factorial(protocol: Protocol) -> Settings:
    return {
        "LEVELS": {factor.name: factor.levels for factor in factors_of(protocol)},
        "MODELS": [
            _model(protocol, recipe, moderator)
            for recipe in planned_recipes(protocol)
            for moderator in (None, *moderators_of(protocol, recipe))
        ],
    }


def _model(protocol: Protocol, recipe: Recipe, moderator: Measure | None) -> Settings:
    covariates = [each for each in recipe.covariates if each != moderator]
    moderators = [moderator] if moderator else []
    mediators = [] if moderator else [each.mediator for each in mediated_questions(protocol, recipe)]
    asked = [each for each in planned_questions(protocol) if each.recipe == recipe and each.moderator == moderator]
    terms = [tuple(factor.name for factor in each.factors) for each in asked]
    terms += [term for term in factor_terms(recipe) if not moderator or len(term) == 1]
    return {
        "outcome": recipe.measure.column,
        "unit": recipe.unit,
        "periods": recipe.periods,
        "log": recipe.log,
        "logistic": recipe.is_logistic,
        "between": [factor.name for factor in recipe.between],
        "within": [factor.name for factor in recipe.within],
        "by_card": [factor.name for factor in recipe.by_card],
        "covariates": [each.column for each in covariates],
        "moderators": [each.column for each in moderators],
        "nominal": [each.column for each in (*covariates, *moderators) if option_labels(each)],
        "nuisances": ["group_order" if name == ORDER else name for name in recipe.nuisances],
        "orders": recipe.orders,
        "terms": [[*term, *(each.column for each in moderators)] for term in dict.fromkeys(terms)],
        "mediators": list(dict.fromkeys(each.column for each in mediators if each)),
        "gaze_checks": _gaze_checks(protocol, [recipe.measure, *mediators]),
    }


def _gaze_checks(protocol: Protocol, measures: list[Measure | None]) -> dict[str, str]:
    """By subject, the columns that say what was checked of a recording, if any of these measures is of gaze."""
    is_of_gaze = any(isinstance(each, OfGaze) and each.periods(protocol) for each in measures)
    return {check.subject: check.column for check in lining_up_checks(protocol)} if is_of_gaze else {}
