"""From a recipe and the outcomes to a fitted model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from studies.analysis.estimates import ALPHA
from studies.analysis.factorial.card_table import row_numbers
from studies.analysis.factorial.cards import card_model
from studies.analysis.factorial.design import ORDER, DesignFactor, Recipe
from studies.analysis.factorial.indirect import Mediation, mediation
from studies.analysis.factorial.model import Model
from studies.analysis.factorial.variables import option_labels
from studies.analysis.factorial.variance import anova
from studies.analysis.measures import Measure


def fit(recipe: Recipe, outcomes: pd.DataFrame, cards: pd.DataFrame, moderator: Measure | None = None) -> Model:
    covariates = [each for each in recipe.covariates if each != moderator]
    moderators = [moderator] if moderator else []
    rows = _phases(recipe, outcomes, [*covariates, *moderators])
    outcome = recipe.measure.column
    if recipe.is_by_card:
        rows = _with_cards(recipe, rows, cards)
    else:
        rows[outcome] = outcomes[outcome]
    if recipe.log:
        rows[outcome] = np.log1p(rows[outcome])
    adjusted_for, moderated_by = [each.column for each in covariates], [each.column for each in moderators]
    if recipe.unit == "people":
        between, within = [factor.name for factor in recipe.between], [factor.name for factor in recipe.within]
        order = ORDER if recipe.orders else None
        return anova(rows, outcome, between, within, adjusted_for, "participant", moderators=moderated_by, order=order)
    return card_model(
        rows,
        outcome,
        recipe.factor_names,
        "participant",
        None if recipe.unit == "phases" else "article",
        [*adjusted_for, *recipe.nuisances],
        moderators=moderated_by,
        logistic=recipe.is_logistic,
        weigh_articles=True,  # a ranker shows some far more than others
    )


def mediate(recipe: Recipe, outcomes: pd.DataFrame, factor: DesignFactor, mediator: Measure) -> dict[str, Mediation]:
    """Each level against the control, on people's means, adjusted for the other factors between people.

    Together the intervals hold at 95%.
    """
    traits = [*(each.name for each in recipe.between), *(each.column for each in recipe.covariates)]
    # In order of arrival, so that a public release's fresh codes draw the same resamples.
    people = _phases(recipe, outcomes, recipe.covariates).groupby("participant", sort=False)[traits].first()
    outcome = recipe.measure.column
    control, *others = factor.levels
    values = outcomes[["participant", outcome, mediator.column]]
    if recipe.log:
        values[outcome] = np.log1p(values[outcome])
    people = people.join(values.groupby("participant").mean())
    return {
        level: mediation(
            people[people[factor.name].isin([control, level])],
            factor.name,
            mediator.column,
            outcome,
            covariates=[name for name in traits if name != factor.name],
            alpha=ALPHA / len(others),
        )
        for level in others
    }


def _phases(recipe: Recipe, outcomes: pd.DataFrame, pretests: Sequence[Measure]) -> pd.DataFrame:
    """The predictors of each analysed phase, with levels in the protocol's order."""
    rows = outcomes[outcomes["analysed"] & outcomes["period"].isin(recipe.periods)]
    phases = rows[["participant", "period"]]
    phases[ORDER] = rows["group"].map(recipe.orders)
    for factor in (*recipe.between, *recipe.within):
        phases[factor.name] = _categories(rows[factor.name], factor.levels)
    for measure in pretests:
        phases[measure.column] = rows[measure.column]
        if labels := option_labels(measure):
            phases[measure.column] = _categories(rows[measure.column].map(labels), list(labels.values()))
    return phases.astype({"period": "category"})


def _with_cards(recipe: Recipe, phases: pd.DataFrame, cards: pd.DataFrame) -> pd.DataFrame:
    cards = cards[cards[recipe.measure.column].notna()]
    numbers = row_numbers(cards, phases)
    cards, numbers = cards[numbers >= 0], numbers[numbers >= 0]
    rows = phases.astype({"participant": "category"}).take(numbers.to_numpy()).set_axis(cards.index)
    for factor in recipe.by_card:
        rows[factor.name] = _categories(cards[factor.name], factor.levels)
    return rows.assign(article=cards["article"], slot=cards["slot"].astype(float)).join(cards[recipe.measure.column])


def _categories(column: pd.Series, levels: Sequence[str]) -> pd.Series:
    return column.astype("category").cat.set_categories(list(dict.fromkeys(levels)))
