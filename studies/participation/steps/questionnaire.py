"""A page of questions, with its screening questions and attention checks."""

from collections.abc import Iterator
from itertools import chain, groupby

from studies.models import Answer, Participant
from studies.participation.forms import QuestionnaireForm
from studies.participation.steps.base import Behaviour, Ending, FormData
from studies.participation.turn import Screen, Turn
from studies.protocol.questions import Item
from studies.protocol.steps import Questionnaire


class QuestionnaireBehaviour(Behaviour[Questionnaire]):
    def applies(self, turn: Turn, step: Questionnaire) -> bool:
        return bool(_items(turn, step))

    def show(self, turn: Turn, step: Questionnaire) -> Screen:
        return Screen("questionnaire", {"step": step, "form": QuestionnaireForm(_items(turn, step))})

    def submit(self, turn: Turn, step: Questionnaire, data: FormData) -> Screen | Ending:
        version = turn.version_seen(data.get("version"))
        as_seen = turn.cohort.protocol_at(version).step(step.name)
        assert isinstance(as_seen, Questionnaire)
        form = QuestionnaireForm(_items(turn, as_seen), data)
        if not form.is_valid():
            return Screen("questionnaire", {"step": as_seen, "form": form, "version": version})
        answers = list(_answers(turn, form, version))
        failed = {answer.item for answer in answers if answer.passed is False}
        checks = [item.check for item in form.items if item.name in failed]
        turn.participant.failed_checks += checks.count("attention")
        leaving = Participant.Status.SCREENED_OUT if "screening" in checks else ""
        return Ending(leaving or "done", record=lambda: Answer.objects.bulk_create(answers), leaving=leaving)


def _phase_asked_about(turn: Turn) -> tuple[int | None, str]:
    """The reading phase before, unless they missed it and so have nothing to say of its condition."""
    before = turn.protocol.reading_before(turn.participant.step)
    can_be_missed = before and (before.ends_by == "date" or before.name in turn.cohort.released_steps)
    if before and can_be_missed and turn.participant.passages.filter(step=before.name, ended_by="missed").exists():
        return None, ""
    return turn.period_and_condition()


def _items(turn: Turn, step: Questionnaire) -> list[Item]:
    """Those that this participant is asked, in their own order."""
    condition = _phase_asked_about(turn)[1]
    if step.conditions and condition not in step.conditions:
        return []
    items = [item for item in step.items if not item.conditions or condition in item.conditions]
    if not step.shuffle:
        return items
    blocks = [list(block) for _, block in groupby(items, lambda item: item.grid or (item.name,))]
    draw = turn.generator("items", step.name)
    for block in blocks:
        draw.shuffle(block)
    draw.shuffle(blocks)
    return list(chain.from_iterable(blocks))


def _answers(turn: Turn, form: QuestionnaireForm, version: int) -> Iterator[Answer]:
    period, condition = _phase_asked_about(turn)
    for position, item in enumerate(form.items, 1):
        given = form.cleaned_data[item.name]
        if item.kind == "text":
            numbers = []
        else:
            numbers = sorted(set(given)) if item.kind == "multiple" else [] if given is None else [given]
        for number in numbers or [None]:
            label = item.options[number - 1] if item.options and number else ""
            yield Answer(
                participant=turn.participant,
                step=turn.step.name,
                item=item.name,
                part=number if item.kind == "multiple" and number else 0,
                position=position,
                period=period,
                condition=condition,
                number=number,
                text=given if item.kind == "text" else label,
                passed=item.passes(numbers) if item.check else None,
                version=version,
                time=turn.now,
            )
