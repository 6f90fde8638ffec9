"""Tables that are made from the others, to save each researcher from making them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from studies.analysis.contrasts import contrasts_of
from studies.analysis.factorial.questions import card_recipes, needs_model
from studies.analysis.measures import Measure, clocks_column, measures_of
from studies.analysis.measures.gaze import OfGaze
from studies.exports.snapshot import Snapshot
from studies.exports.tables import schema
from studies.exports.tables.answers import ANSWERS
from studies.exports.tables.gaze import UNCHECKED_CLOCKS
from studies.exports.tables.people import PARTICIPANTS, STEPS
from studies.exports.tables.schema import Column, Table
from studies.exports.tables.setting import STUDY
from studies.models import Passage
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Questionnaire

if TYPE_CHECKING:
    import pandas as pd

LONGEST_NAME = 32  # Stata's limit
PERIOD = Column("period", "integer", "Period, from 1")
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
    from studies.exports.tables.reading import frame

    return phase_table(snapshot.protocol, *(frame(snapshot, table) for table in (STUDY, PARTICIPANTS, STEPS)))


PHASES = Table(
    "phases",
    "One row for each participant and analysed reading phase, whether or not they reached it.",
    ("participant", "period"),
    lambda cohort: Passage.objects.filter(participant__cohort=cohort).exclude(period=None),
    (
        schema.participant(),
        schema.group(),
        PERIOD,
        schema.step(),
        schema.condition(label="Condition that their group has in this period"),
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
            labels = {level.name: level.label or level.name for level in factor.levels}
            yield Column(factor.name, "string", f"Level of {factor.name}", values=labels)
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
    return f"Where outcomes.{clocks_column(protocol)} is 0, clocks were not checked: {UNCHECKED_CLOCKS}."


OUTCOMES = Table(
    "outcomes",
    "One row for each participant and analysed phase, with its factors and outcomes. The results start from it. An "
    "outcome is empty where the phase does not count. A study with no such phase has one row a person, as period 1.",
    ("participant", "period"),
    PARTICIPANTS.rows,
    (
        schema.participant(),
        schema.group(),
        PERIOD,
        schema.step(),
        schema.condition(label="Condition that their group has in this period"),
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


class Question(NamedTuple):
    """A column of the wide table, and the answers that fill it."""

    column: Column
    step: str
    item: str
    option: int = 0  # of a multiple choice or ranking


def questionnaires(protocol: Protocol) -> Table:
    questions: dict[str, Question] = {}
    for step in protocol.steps_of(Questionnaire):
        for item in step.items:
            for question in _questions(step, item):
                name = next(each for each in _names(question.column.name) if each not in questions)
                questions[name] = question._replace(column=replace(question.column, name=name))
    return Table(
        "questionnaires",
        "The answers again, with one row for each participant and one column for each question. None is reversed.",
        ("participant",),
        PARTICIPANTS.rows,
        (schema.participant(), schema.group(), *(question.column for question in questions.values())),
        compute=partial(_wide, list(questions.values())),
    )


def _questions(step: Questionnaire, item: Item) -> Iterator[Question]:
    name, note = f"{step.name}_{item.name}", f"Item {item.name} of step {step.name}."
    if item.kind in ("multiple", "ranking"):
        for number, option in enumerate(item.options, 1):
            if item.kind == "ranking":
                column = Column(f"{name}_{number}", "integer", f"Rank of {option} ({item.text})")
            else:
                column = Column(f"{name}_{number}", "boolean", f"{option} ({item.text})")
            yield Question(replace(column, optional=True, note=note), step.name, item.name, number)
        return
    if item.reverse:
        note += " Reverse-keyed."
    kind: schema.Type = "string" if item.kind == "text" else "number" if item.is_numeric else "integer"
    labels = {} if item.is_numeric else {number: label for number, label in enumerate(item.options, 1) if label}
    column = Column(name, kind, item.text, optional=True, values=labels, note=note)
    yield Question(column, step.name, item.name)


def _names(wanted: str) -> Iterator[str]:
    """Names that every format accepts, best first."""
    name = re.sub(r"^(?=[0-9])", "q", wanted.lower().replace("-", "_"))
    if len(name) <= LONGEST_NAME and not name.endswith("_"):
        yield name
    for number in count(1):
        yield f"{name[: LONGEST_NAME - len(str(number)) - 2]}_v{number}"


def _wide(questions: list[Question], snapshot: Snapshot) -> "pd.DataFrame":
    import pandas as pd

    from studies.exports.tables.reading import frame

    people = frame(snapshot, PARTICIPANTS, ["participant", "group"])
    answers = frame(snapshot, ANSWERS, ["participant", "step", "item", "part", "number", "text"]).set_index(
        "participant"
    )
    by_item = dict(iter(answers.groupby(["step", "item"])))
    columns = {}
    for column, step, item, option in questions:
        given = by_item.get((step, item), answers.iloc[:0])
        if column.type == "boolean":
            values = given["number"].eq(option).groupby(level=0).any()
        elif option:
            values = given.loc[given["part"] == option, "number"]
        else:
            values = given["text" if column.type == "string" else "number"]
        columns[column.name] = values.reindex(people["participant"]).to_numpy()
    return people.join(pd.DataFrame(columns))
