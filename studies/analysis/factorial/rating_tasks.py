"""A rating task in a study with factors between people: their effects, and how those differ from style to style."""

from dataclasses import replace

import pandas as pd

from studies.analysis.factorial.design import DesignFactor, Recipe, factors_of
from studies.analysis.factorial.findings import Analyst, Findings
from studies.analysis.factorial.finishing import finishing_of
from studies.analysis.factorial.variables import pretests
from studies.analysis.measures import Measure, catalogue
from studies.analysis.measures.base import Words
from studies.analysis.measures.styles import OfStyle
from studies.protocol import Protocol

STYLE = "explanation style"  # with a space, which no factor's name has
TASK_MEASURES = {
    "promotion": Measure(
        name="gap",
        column="mean.gap",
        label="Rating gap by factor and style",
        unit="points",
        definition="a participant’s mean rating from the explanation less that after reading, in each style",
        words=Words("the rating gap", "The rating gap was"),
    ),
    "style-rating": Measure(
        name="rating",
        column="mean.rating",
        label="Rating by factor and style",
        unit="points",
        definition="a participant’s mean rating of the explanations of each meta path",
        words=Words("ratings of the explanations", "Ratings of the explanations were"),
    ),
}


def task_findings_of(protocol: Protocol, outcomes: pd.DataFrame) -> Findings | None:
    """Of the task that the headline is about, with its styles as a factor within people."""
    measure = TASK_MEASURES.get(protocol.analysis.outcome)
    between = [factor for factor in factors_of(protocol) if factor.varies == "between" and factor.name in outcomes]
    if not measure or not between:
        return None
    of_styles = [each for each in catalogue(protocol) if isinstance(each, OfStyle) and each.quantity == measure.name]
    of_styles = [each for each in of_styles if each.step == of_styles[0].step]
    if not of_styles:
        return None
    rows = pd.concat([outcomes.rename(columns={each.column: measure.column}) for each in of_styles], ignore_index=True)
    rows[STYLE] = [each.style for each in of_styles for _ in outcomes.index]
    # A style that nobody could be shown would otherwise leave everybody with a missing cell.
    rated = set(rows.loc[rows[measure.column].notna(), STYLE])
    styles = DesignFactor(STYLE, "within", {each.style: each.style for each in of_styles if each.style in rated})
    recipe = Recipe(
        measure=measure,
        unit="people",
        between=between,
        within=[styles] if len(styles.levels) > 1 else [],
        by_card=[],
        covariates=pretests(protocol, protocol.analysis.covariates),
        periods=[of_styles[0].period],
        orders={},
        log=False,
        one_is_chosen=False,
    )
    analyst = Analyst(protocol, rows, pd.DataFrame())
    return Findings(
        factors={factor.name: factor for factor in recipe.factors},
        answers=[],
        planned=[replace(analyst.in_full(recipe), has_fixed_order=False)],  # each person's trials are shuffled
        further=[],
        analysed=analyst.model(recipe).participants,
        finishing=finishing_of(protocol, outcomes),
    )
