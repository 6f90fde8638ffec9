"""What is known of a participant, by the names that texts, filters and rules use."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from statistics import fmean

from studies.models import Answer, Participant
from studies.participation.state import Rows, StoredAnswers
from studies.protocol import Protocol
from studies.protocol.fields import Chosen, Values, field_name
from studies.protocol.questions import Item
from studies.protocol.steps import Questionnaire, Reading


class Fields(Mapping[str, object]):
    """Earlier answers are fetched only when a name is asked for that is not among those `at_hand`."""

    def __init__(self, at_hand: Values, fetch_answers: Callable[[], Values]) -> None:
        self._at_hand, self._fetch_answers = at_hand, fetch_answers

    def with_values(self, values: Values) -> "Fields":
        """These go before the participant's own of the same name."""
        return Fields({**self._at_hand, **values}, self._fetch_answers)

    @cached_property
    def _all(self) -> dict[str, object]:
        return {**self._fetch_answers(), **self._at_hand}

    def __getitem__(self, name: str) -> object:
        return self._at_hand[name] if name in self._at_hand else self._all[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def __bool__(self) -> bool:
        return True  # or a test for emptiness would fetch the answers


def design_fields(protocol: Protocol, group: str, step_index: int, condition: str) -> dict[str, object]:
    """Their group, condition and levels. `next_` gives those of the coming phase, for a page that introduces it."""
    fields: dict[str, object] = {"group": group}
    for prefix, name in (("", condition), ("next_", _coming_condition(protocol, group, step_index))):
        fields[f"{prefix}condition"] = name
        if protocol.factors:
            levels = protocol.levels_of(group) | (protocol.condition(name).levels if name else {})
            for factor in protocol.person_factors:
                theirs = levels.get(factor.name)
                fields[prefix + field_name(factor.name)] = theirs
                fields |= {prefix + field: values.get(theirs or "") for field, values in factor.constants.items()}
    return fields


def _coming_condition(protocol: Protocol, group: str, step_index: int) -> str:
    for index in range(step_index + 1, len(protocol.steps)):
        if isinstance(protocol.steps[index], Reading):
            _, condition = protocol.period_and_condition(group, index)
            return condition
    return ""


def stored_answers(participant: Participant) -> StoredAnswers:
    stored: StoredAnswers = {}
    rows = Answer.objects.filter(participant=participant).order_by("id").values_list("step", "item", "number", "text")
    for step, item, number, text in rows:
        stored.setdefault(step, {}).setdefault(item, []).append([number, text])
    return stored


def answer_fields(questionnaires: Sequence[Questionnaire], stored: StoredAnswers) -> dict[str, object]:
    """Each item's answer and each scale's mean. The latest stands, and what was not asked is empty."""
    fields: dict[str, object] = dict.fromkeys(
        name for step in questionnaires for item in step.items for name in item.fields_given
    )
    for step in questionnaires:
        given = stored.get(step.name, {})
        scores = defaultdict(list)
        for item in step.items:
            if rows := given.get(item.name):
                fields[field_name(item.name)] = _value(item, rows)
                number, _text = rows[0]
                if item.scale and (score := item.score(number)) is not None:
                    scores[field_name(item.scale)].append(score)
        fields |= {scale: round(fmean(some), 2) for scale, some in scores.items()}
    return fields


def _value(item: Item, rows: Rows) -> object:
    number, text = rows[0]
    if item.kind == "text":
        return text
    if item.is_numeric or number is None:
        return number
    if item.kind == "ranking":
        return min(rows)[1]  # their first choice
    chosen = [Chosen(label or str(int(option)), option) for option, label in rows]
    return chosen if item.kind == "multiple" else chosen[0]
