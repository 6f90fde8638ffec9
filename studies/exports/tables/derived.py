"""Tables that are made from the others, to save each researcher from making them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from studies.analysis.contrasts import contrasts_of
from studies.analysis.factorial.questions import card_recipes, needs_model
from studies.analysis.measures import Measure, lining_up_checks, measures_of
from studies.analysis.measures.gaze import OfGaze
from studies.exports.snapshot import Snapshot
from studies.exports.tables import schema
from studies.exports.tables.people import PARTICIPANTS, STEPS
from studies.exports.tables.questionnaires import questionnaires
from studies.exports.tables.schema import Column, Table
from studies.exports.tables.setting import STUDY
from studies.models import Passage
from studies.protocol import Protocol

if TYPE_CHECKING:
    import pandas as pd

PERIOD = Column("period", "integer", "Period, from 1")
WHOSE_PHASE = (
    schema.participant(),
    schema.group(),
    PERIOD,
    schema.step(),
    schema.condition(label="Condition that their group has in this period"),
)
STATE = Column(
    "state",
    "string",
    "How the phase stands for them",
    values={
        "completed": "They came to its end",
        "left": "It is over without them",
        "unfinished": "Still to run, or cut short by the researcher",
    },
)
ANALYSED = Column("analysed", "boolean", "Whether it counts: it was shown, it is over, and they are not excluded")


def _phases(snapshot: Snapshot) -> "pd.DataFrame":
    from studies.analysis.phases import phase_table
    from studies.exports.tables.reading import read_table

    study, participants, steps = (read_table(snapshot, table) for table in (STUDY, PARTICIPANTS, STEPS))
    return phase_table(snapshot.protocol, study, participants, steps)


PHASES = Table(
    "phases",
    "One row for each participant and analysed reading phase, whether or not they reached it.",
    ("participant", "period"),
    lambda cohort: Passage.objects.filter(participant__cohort=cohort).exclude(period=None),
    (
        *WHOSE_PHASE,
        Column("cards", "integer", "Exposures in it"),
        STATE,
        ANALYSED,
    ),
    compute=_phases,
)


def _outcomes(snapshot: Snapshot) -> "pd.DataFrame":
    from studies.analysis.table import outcome_table
    from studies.exports.study_data import study_data

    return outcome_table(study_data(snapshot, with_cards=False))


def _outcome_columns(protocol: Protocol) -> Iterator[Column]:
    for factor in protocol.factors:
        if factor.varies != "card":
            yield Column(factor.name, "string", f"Level of {factor.name}", values=schema.level_labels(factor))
    for measure in measures_of(protocol):
        note = f"It is {measure.definition}."
        if measure.baseline:
            note += " It was taken before the manipulation, and stands on each of their rows."
        elif any(each.compares_orders for each in contrasts_of(protocol, measure.periods(protocol))):
            note += " It was taken only after people had met several conditions, so it compares orders."
        yield Column(
            measure.column, "number", measure.label, optional=True, note=f"{note} {_caveat(protocol, measure)}".strip()
        )


def _caveat(protocol: Protocol, measure: Measure) -> str:
    if not isinstance(measure, OfGaze):
        return ""
    checks = lining_up_checks(protocol)
    where = [f"Where outcomes.{each.column} is 0, {each.subject} were not checked." for each in checks]
    return " ".join([*where, "Fixations may then have been counted on the wrong cards."])


OUTCOMES = Table(
    "outcomes",
    "One row for each participant and analysed phase, with its factors and outcomes. The results start from it. An "
    "outcome is empty where the phase does not count. A study with no such phase has one row a person, as period 1.",
    ("participant", "period"),
    PARTICIPANTS.rows,
    (
        *WHOSE_PHASE,
        replace(STATE, name="phase_state"),
        ANALYSED,
    ),
    compute=_outcomes,
    study_columns=_outcome_columns,
)


def _card_outcomes(snapshot: Snapshot) -> "pd.DataFrame":
    from studies.analysis.factorial.card_table import card_table
    from studies.analysis.table import outcome_table
    from studies.exports.study_data import study_data

    data = study_data(snapshot)
    cards = card_table(data, outcome_table(data)).reset_index(drop=True)
    return cards.assign(row_number=cards.index + 1)


def _card_outcome_columns(protocol: Protocol) -> Iterator[Column]:
    recipes = card_recipes(protocol)
    for name, factor in {factor.name: factor for recipe in recipes for factor in recipe.by_card}.items():
        yield Column(name, "string", f"Level of {name}", values=factor.labels)
    for column, measure in {recipe.measure.column: recipe.measure for recipe in recipes}.items():
        yield Column(column, "number", measure.label, optional=True, note=_caveat(protocol, measure))


CARD_OUTCOMES = Table(
    "card_outcomes",
    "One row for each card or trial that is analysed, with its own factors and outcomes. Join it to outcomes on "
    "participant and period.",
    ("row_number",),
    PARTICIPANTS.rows,
    (
        schema.participant(),
        PERIOD,
        schema.step(),
        Column("article", "string", "Article's id, or the name of a trial's stimulus"),
        Column("slot", "integer", "Position on screen; in a series, its side, or else its place"),
        Column("row_number", "integer", "Row's number, from 1"),
    ),
    compute=_card_outcomes,
    study_columns=_card_outcome_columns,
)


def tables_for(protocol: Protocol) -> list[Table]:
    """Those that this design calls for, besides the ones that every export has."""
    of_cards = [CARD_OUTCOMES] if needs_model(protocol) and card_recipes(protocol) else []
    return [*of_cards, questionnaires(protocol)]
