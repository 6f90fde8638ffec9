"""Questions, with their screening questions and attention checks. One that depends on an answer starts a new page."""

from itertools import chain, groupby

from studies.models import Answer, Participant
from studies.participation.asking import answers_from, as_asked, failed_checks
from studies.participation.forms import QuestionnaireForm
from studies.participation.steps.base import Behaviour, Ending, FormData
from studies.participation.turn import Screen, Turn
from studies.protocol.questions import Item
from studies.protocol.steps import Questionnaire


class QuestionnaireBehaviour(Behaviour[Questionnaire]):
    def applies(self, turn: Turn, step: Questionnaire) -> bool:
        return super().applies(turn, step) and bool(_page(turn, step)[0])

    def show(self, turn: Turn, step: Questionnaire) -> Screen | Ending:
        items, _ = _page(turn, step)
        return _screen(turn, step, QuestionnaireForm(items), turn.cohort.version) if items else Ending()

    def submit(self, turn: Turn, step: Questionnaire, data: FormData) -> Screen | Ending | None:
        if data.get("page", "0") != str(turn.state.get("items_done", 0)):
            turn.note_stale(data)
            return None
        as_seen, version = turn.as_seen(step, data)
        items, done = _page(turn, as_seen)
        form = QuestionnaireForm(items, data)
        if not form.is_valid():
            return _screen(turn, as_seen, form, version)
        period, condition = turn.phase_met()
        answers = answers_from(turn, form, Answer, version, step=step.name, period=period, condition=condition)
        failed = failed_checks(form, answers)
        turn.participant.failed_checks += failed.count("attention")
        turn.note_taken(data)
        leaving = Participant.Status.SCREENED_OUT if "screening" in failed else ""
        if leaving or done == len(step.items):
            return Ending(leaving or "done", record=lambda: Answer.objects.bulk_create(answers), leaving=leaving)
        with turn.saving():
            Answer.objects.bulk_create(answers)
            turn.state["items_done"] = done
            turn.state.pop("answers", None)
        # At once, so that someone with no more to answer has finished the step whether or not they see another page.
        return None if _page(turn, step)[0] else Ending()


def _screen(turn: Turn, step: Questionnaire, form: QuestionnaireForm, version: int) -> Screen:
    place = {"page": turn.state.get("items_done", 0)}
    return Screen("questionnaire", {"step": step, "form": form, "version": version, "place": place})


def _page(turn: Turn, step: Questionnaire) -> tuple[list[Item], int]:
    """What they are asked next, in their own order, and how many of the step's items are done with after that."""
    fields, done = turn.fields, turn.state.get("items_done", 0)
    items: list[Item] = []
    awaited: set[str] = set()  # the fields that this page's answers will give
    for item in step.items[done:]:
        if awaited & item.fields_used:
            break
        if asked := as_asked([item], fields):
            items += asked
            awaited |= item.fields_given
        done += 1
    return (_shuffled(turn, step, items) if step.shuffle else items), done


def _shuffled(turn: Turn, step: Questionnaire, items: list[Item]) -> list[Item]:
    """The rows of a grid stay together."""
    blocks: list[list[Item]] = []
    for grid, run in groupby(items, lambda item: item.grid):
        rows = list(run)
        blocks += [rows] if grid else [[item] for item in rows]
    draw = turn.generator("items", step.name)
    for block in blocks:
        draw.shuffle(block)
    draw.shuffle(blocks)
    return list(chain.from_iterable(blocks))
