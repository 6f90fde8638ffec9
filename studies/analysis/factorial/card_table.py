"""The outcomes of single cards and trials, from which their results and the export's scripts start."""

import numpy as np
import pandas as pd

from studies.analysis.data import StudyData
from studies.analysis.factorial.design import CHOSEN, Recipe, series_of, stimulus_levels
from studies.analysis.factorial.questions import card_recipes
from studies.analysis.measures.asked import Asked
from studies.analysis.measures.base import PHASE_KEY
from studies.analysis.measures.gaze import OfGaze
from studies.analysis.timeline import period_of
from studies.protocol.steps import TrialSeries

PLACE = ["participant", "period", "step", "article", "slot"]
TRIAL_KEY = ["participant", "step", "trial"]


def card_table(data: StudyData, outcomes: pd.DataFrame, recipes: list[Recipe] | None = None) -> pd.DataFrame:
    """A row for each card or trial in an analysed phase, with its own factors and a column for each of its outcomes.

    A trial's `article` is its stimulus, and its `slot` is its side if it has one, or else its place in the series.
    """
    recipes = recipes or card_recipes(data.protocol)
    parts = []
    if of_cards := [each for each in recipes if each.unit == "cards"]:
        parts.append(_cards(data, of_cards))
    if of_trials := [each for each in recipes if each.unit == "trials"]:
        parts.append(_trials(data, of_trials))
    if not parts:
        return pd.DataFrame(columns=PLACE)
    table = pd.concat(parts, ignore_index=True)
    return table[row_numbers(table, outcomes[outcomes["analysed"]]) >= 0]


def row_numbers(cards: pd.DataFrame, outcomes: pd.DataFrame) -> "pd.Series[int]":
    """The position of each card's phase among the outcomes' rows, or −1."""
    phases, wanted = (pd.MultiIndex.from_frame(each[PHASE_KEY].astype({"period": int})) for each in (outcomes, cards))
    return pd.Series(phases.get_indexer(wanted), cards.index)


def _cards(data: StudyData, recipes: list[Recipe]) -> pd.DataFrame:
    cards, clicks = data.exposures[data.exposures["period"].notna()], data.clicks_in_time
    table = cards[[*PLACE, *(factor.name for factor in recipes[0].by_card)]]
    for measure in (recipe.measure for recipe in recipes):
        if measure == CHOSEN:
            table[measure.column] = cards["exposure"].isin(clicks["exposure"]).astype(float)
            continue
        if isinstance(measure, OfGaze):  # of every card, opened or not
            table[measure.column] = measure.of_cards(data).reindex(cards["exposure"]).to_numpy()
            continue
        if isinstance(measure, Asked):
            values = _answered(data.article_answers, measure, ["exposure"])
        elif measure.name == "reading-time":
            values = clicks.set_index("exposure")["active_ms"] / 1000
        else:
            values = data.ratings.groupby("exposure")["value"].mean()
        in_time = values[values.index.isin(clicks["exposure"])].astype(float)
        table[measure.column] = in_time.reindex(cards["exposure"]).to_numpy()
    return table


def _trials(data: StudyData, recipes: list[Recipe]) -> pd.DataFrame:
    protocol, series = data.protocol, data.protocol.steps_of(TrialSeries)
    trials, answers = data.trials[data.trials["answered_at"].notna()], data.trial_answers
    has_sides = trials["step"].isin([step.name for step in series if step.shows != "one"])
    table = trials[["participant", "step"]].assign(
        period=trials["step"].map({step.name: period_of(protocol, step) or 0 for step in series}).astype(int),
        article=trials["stimulus"],
        slot=trials["side"].where(has_sides, trials["trial"]),
    )
    for factor in recipes[0].by_card:
        if factor.varies == "card":
            table[factor.name] = trials[factor.name]
        else:
            table[factor.name] = trials["stimulus"].map(stimulus_levels(series, factor.name))
    for measure in (recipe.measure for recipe in recipes):
        if isinstance(measure, Asked):
            values = _answered(answers, measure, TRIAL_KEY).reindex(pd.MultiIndex.from_frame(trials[TRIAL_KEY]))
        else:
            values = trials["preferred"]
        measures_it = trials["step"].isin([step.name for step in series_of(protocol, measure)])
        table[measure.column] = np.where(measures_it, values.to_numpy(dtype=float, na_value=np.nan), np.nan)
    return table[[*PLACE, *(name for name in table.columns if name not in PLACE)]]


def _answered(answers: pd.DataFrame, measure: Asked, key: list[str]) -> "pd.Series[float]":
    asked = [(asking.step, asking.item) for asking in measure.askings]
    rows = answers[pd.MultiIndex.from_frame(answers[["step", "item"]]).isin(asked)]
    return measure.averaged(rows, key)
