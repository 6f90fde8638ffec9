"""Which questions a person is asked, in which words, and the rows that their answers become."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from studies.models.progress import BaseAnswer
from studies.participation.forms import QuestionnaireForm
from studies.participation.turn import Turn
from studies.protocol.fields import Values, fill
from studies.protocol.questions import Item
from studies.protocol.rules import holds

A = TypeVar("A", bound=BaseAnswer)


def as_asked(items: Iterable[Item], fields: Values) -> list[Item]:
    """Those whose rules hold, with the fields in their words filled in."""
    return [_filled(item, fields) for item in items if holds(item.when, fields)]


def _filled(item: Item, fields: Values) -> Item:
    if not any("{" in words for words in (item.text, item.grid, *item.options)):
        return item
    options = [fill(option, fields) for option in item.options]
    return item.model_copy(
        update={"text": fill(item.text, fields), "grid": fill(item.grid, fields), "options": options}
    )


def answers_from(turn: Turn, form: QuestionnaireForm, model: type[A], version: int, **columns: Any) -> list[A]:
    """Unsaved, from a valid form. `columns` are the step's name and whatever else the model has."""
    answers = []
    for position, item in enumerate(form.items, 1):
        rows = list(_rows(item, form.cleaned_data[item.name]))
        passed = item.passes([number for _, number, _ in rows if number is not None])
        answers += [
            model(
                participant_id=turn.participant.pk,
                item=item.name,
                part=part,
                position=position,
                number=number,
                text=text,
                passed=passed,
                version=version,
                time=turn.now,
                **columns,
            )
            for part, number, text in rows
        ]
    return answers


def failed_checks(form: QuestionnaireForm, answers: Sequence[BaseAnswer]) -> list[str | None]:
    """The kind of each check that was failed."""
    failed = {answer.item for answer in answers if answer.passed is False}
    return [item.check for item in form.items if item.name in failed]


def _rows(item: Item, given: Any) -> Iterator[tuple[int, float | None, str]]:
    """The part, number and text of each."""
    if given in (None, "", []):
        yield 0, None, ""
    elif item.kind == "text":
        yield 0, None, given
    elif item.is_numeric:
        yield 0, given, ""
    elif item.kind == "multiple":
        yield from ((option, option, item.options[option - 1]) for option in sorted(set(given)))
    elif item.kind == "ranking":
        yield from ((option, rank, item.options[option - 1]) for option, rank in enumerate(given, 1))
    else:
        yield 0, given, item.options[given - 1]
