"""Questions that come once a day, in place of a reading phase's list until they are answered."""

from studies.models.progress import DailyAnswer
from studies.participation.asking import answers_from, as_asked, failed_checks
from studies.participation.forms import QuestionnaireForm
from studies.participation.state import Today
from studies.participation.steps.base import Behaviour, Ending, FormData
from studies.participation.turn import Screen, Turn
from studies.protocol.questions import Item
from studies.protocol.rules import holds
from studies.protocol.steps import DailyQuestions, Reading


class NeverEntered(Behaviour[DailyQuestions]):
    """The cursor passes over the step itself. Its questions come up in the phases that it names."""

    def applies(self, turn: Turn, step: DailyQuestions) -> bool:
        return False

    def show(self, turn: Turn, step: DailyQuestions) -> Ending:
        return Ending()


class WithDailyQuestions(Behaviour[Reading]):
    def __init__(self, reading: Behaviour[Reading]) -> None:
        self.reading = reading

    def applies(self, turn: Turn, step: Reading) -> bool:
        return self.reading.applies(turn, step)

    def ending(self, turn: Turn, step: Reading) -> Ending | None:
        return self.reading.ending(turn, step)

    def show(self, turn: Turn, step: Reading) -> Screen | Ending:
        due = _due(turn, step)
        if due is None or self.ending(turn, step):
            return self.reading.show(turn, step)
        return _screen(turn, due, QuestionnaireForm(_items(turn, due)), turn.cohort.version)

    def submit(self, turn: Turn, step: Reading, data: FormData) -> Screen | Ending | None:
        if "daily" not in data:
            return self.reading.submit(turn, step, data)
        due = _due(turn, step)
        # A page from before midnight counts for today, when the questions would be asked again at once.
        if due is None or data["daily"] != due.name:
            turn.note_stale(data)
            return None
        as_seen, version = turn.as_seen(due, data)
        form = QuestionnaireForm(_items(turn, as_seen), data)
        if not form.is_valid():
            return _screen(turn, as_seen, form, version)
        today = _today(turn)
        period, condition = turn.period_and_condition()
        place = {"step": due.name, "phase": step.name, "day": today["day"], "period": period, "condition": condition}
        answers = answers_from(turn, form, DailyAnswer, version, **place)
        turn.participant.failed_checks += len(failed_checks(form, answers))
        turn.note_taken(data)
        with turn.saving():
            DailyAnswer.objects.bulk_create(answers)
            today["answered"].append(due.name)
        return None


def _due(turn: Turn, phase: Reading) -> DailyQuestions | None:
    for step in turn.protocol.steps_of(DailyQuestions):
        if step.runs_in(phase):
            today = _today(turn)
            opened = turn.state.get("opened", 0) - today["opened_before"]
            reached = today["day"] >= step.first_day and opened >= step.after_articles
            if reached and step.name not in today["answered"] and holds(step.when, turn.fields) and _items(turn, step):
                return step
    return None


def _today(turn: Turn) -> Today:
    day = (turn.protocol.day_of(turn.now) - turn.protocol.day_of(turn.participant.step_started_at)).days + 1
    if "today" not in turn.state or turn.state["today"]["day"] != day:
        turn.state["today"] = {"day": day, "opened_before": turn.state.get("opened", 0), "answered": []}
        turn.unsaved = True
    return turn.state["today"]


def _items(turn: Turn, step: DailyQuestions) -> list[Item]:
    return as_asked(step.items, turn.fields)


def _screen(turn: Turn, step: DailyQuestions, form: QuestionnaireForm, version: int) -> Screen:
    under_phase = step.model_copy(update={"name": turn.step.name})  # the form is sent to the step that they are in
    place = {"daily": step.name, "day": _today(turn)["day"]}
    return Screen("questionnaire", {"step": under_phase, "form": form, "version": version, "place": place})
