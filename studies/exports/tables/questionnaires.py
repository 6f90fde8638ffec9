"""The answers to questionnaires in wide form: a row for each participant and a column for each question."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from studies.exports.snapshot import Snapshot
from studies.exports.tables import schema
from studies.exports.tables.answers import ANSWERS
from studies.exports.tables.people import PARTICIPANTS
from studies.exports.tables.schema import Column, Table
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Questionnaire

if TYPE_CHECKING:
    import pandas as pd

LONGEST_NAME = 32  # Stata's limit


class WideColumn(NamedTuple):
    """A column of the wide table, and the answers that fill it."""

    column: Column
    step: str
    item: str
    option: int = 0  # of a multiple choice or ranking


def questionnaires(protocol: Protocol) -> Table:
    questions: dict[str, WideColumn] = {}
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


def _questions(step: Questionnaire, item: Item) -> Iterator[WideColumn]:
    name, note = f"{step.name}_{item.name}", f"Item {item.name} of step {step.name}."
    if item.kind in ("multiple", "ranking"):
        for number, option in enumerate(item.options, 1):
            if item.kind == "ranking":
                column = Column(f"{name}_{number}", "integer", f"Rank of {option} ({item.text})")
            else:
                column = Column(f"{name}_{number}", "boolean", f"{option} ({item.text})")
            yield WideColumn(replace(column, optional=True, note=note), step.name, item.name, number)
        return
    if item.reverse:
        note += " Reverse-keyed."
    kind: schema.Type = "number" if item.is_numeric else "integer"
    if item.kind == "text":
        kind = "string"
    labels = {} if item.is_numeric else {number: label for number, label in enumerate(item.options, 1) if label}
    column = Column(name, kind, item.text, optional=True, values=labels, note=note)
    yield WideColumn(column, step.name, item.name)


def _names(wanted: str) -> Iterator[str]:
    """Names that every format accepts, best first."""
    name = re.sub(r"^(?=[0-9])", "q", wanted.lower().replace("-", "_"))
    if len(name) <= LONGEST_NAME and not name.endswith("_"):
        yield name
    for number in count(1):
        yield f"{name[: LONGEST_NAME - len(str(number)) - 2]}_v{number}"


def _wide(questions: list[WideColumn], snapshot: Snapshot) -> "pd.DataFrame":
    import pandas as pd

    from studies.exports.tables.reading import read_table

    people = read_table(snapshot, PARTICIPANTS, ["participant", "group"])
    answers = read_table(snapshot, ANSWERS, ["participant", "step", "item", "part", "number", "text"])
    answers = answers.set_index("participant")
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
