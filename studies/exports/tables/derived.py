"""Tables that are made from the others, to save each researcher from making them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from studies.exports.snapshot import Snapshot
from studies.exports.tables import schema
from studies.exports.tables.people import ANSWERS, PARTICIPANTS, STEPS
from studies.exports.tables.schema import Column, Table
from studies.exports.tables.setting import STUDY
from studies.models import Passage
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Questionnaire

if TYPE_CHECKING:
    import pandas as pd

LONGEST_NAME = 32  # Stata's limit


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
        Column("period", "integer", "Period, from 1"),
        schema.step(),
        schema.condition(label="Condition that their group has in this period"),
        Column("cards", "integer", "Exposures in it"),
        Column(
            "state",
            "string",
            "How the phase stands for them",
            values={
                "completed": "They came to its end",
                "left": "It is over without them",
                "unfinished": "Still to run, or cut short by the researcher",
            },
        ),
        Column("analysed", "boolean", "Whether it counts in the headline result"),
    ),
    compute=_phases,
)


class Question(NamedTuple):
    """A column of the wide table, and the answers that fill it."""

    column: Column
    step: str
    item: str
    option: int = 0  # of a multiple choice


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
    if item.kind == "multiple":
        for number, option in enumerate(item.options, 1):
            column = Column(f"{name}_{number}", "boolean", f"{option} ({item.text})", optional=True, note=note)
            yield Question(column, step.name, item.name, number)
        return
    note += " Reverse-keyed." * item.reverse
    kind: schema.Type = "string" if item.kind == "text" else "number" if item.kind == "number" else "integer"
    column = Column(name, kind, item.text, optional=True, values=dict(enumerate(item.options, 1)), note=note)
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
    answers = frame(snapshot, ANSWERS, ["participant", "step", "item", "number", "text"]).set_index("participant")
    by_item = dict(iter(answers.groupby(["step", "item"])))
    columns = {}
    for column, step, item, option in questions:
        given = by_item.get((step, item), answers.iloc[:0])
        if option:
            values = given["number"].dropna().eq(option).groupby(level=0).any()
        else:
            values = given["text" if column.type == "string" else "number"]
        columns[column.name] = values.reindex(people["participant"]).to_numpy()
    return people.join(pd.DataFrame(columns))
