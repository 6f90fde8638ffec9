"""A series of trials, one a page. Each is recorded when it is shown, and locked when it is answered."""

from typing import NamedTuple

from studies.models import Passage
from studies.models.prepared import insert
from studies.models.progress import Trial, TrialAnswer
from studies.participation.asking import answers_from, as_asked, failed_checks
from studies.participation.cards.drawing import Card, as_cards
from studies.participation.forms import LikertForm, QuestionnaireForm
from studies.participation.rendering import markdown
from studies.participation.series import draw_trial, fields_of_trial
from studies.participation.steps.base import Behaviour, Ending, FormData
from studies.participation.translating import gettext as _
from studies.participation.turn import Screen, Turn
from studies.protocol.fields import Values, fill
from studies.protocol.steps import Stimulus, TrialSeries


class Side(NamedTuple):
    trial: Trial
    fields: Values
    stimulus: Stimulus | None = None  # with its fields filled in
    card: Card | None = None


class SeriesBehaviour(Behaviour[TrialSeries]):
    def show(self, turn: Turn, step: TrialSeries) -> Screen | Ending:
        sides = _sides(turn, step)
        if not sides or _is_outdated(sides):
            if not _start_trial(turn, step):
                return Ending("no-articles") if turn.state.get("answered") else Screen("no_trials", {"step": step})
            sides = _sides(turn, step)
        return _screen(turn, step, sides, turn.cohort.version)

    def submit(self, turn: Turn, step: TrialSeries, data: FormData) -> Screen | Ending | None:
        if "shown" not in turn.state:
            return Ending("no-trials") if turn.state.get("ran_out") else None
        as_seen, version = turn.as_seen(step, data)
        sides = _sides(turn, as_seen) if data.get("trial") == str(turn.state["shown"]) else []
        if not sides:
            turn.note_stale(data)
            return None
        screen = _screen(turn, as_seen, sides, version, data)
        form, preference = screen.context["form"], screen.context["preference"]
        if not form.is_valid() or (preference and not preference.is_valid()):
            if _is_outdated(sides):  # it must not be shown again, so another trial takes its place
                turn.note_stale(data)
                return None
            return screen
        trials = [side.trial for side in sides]
        about = trials[0] if len(trials) == 1 else None
        answers = answers_from(turn, form, TrialAnswer, version, step=step.name, ordinal=trials[0].ordinal, about=about)
        turn.participant.failed_checks += len(failed_checks(form, answers))
        turn.note_taken(data)

        def record() -> None:
            TrialAnswer.objects.bulk_create(answers)
            for trial in trials:
                preferred = trial.side == preference.value if preference else None
                Trial.objects.filter(pk=trial.pk).update(answered_at=turn.now, preferred=preferred)

        answered = turn.state.get("answered", 0) + 1
        if answered >= step.trials_planned:
            return Ending(record=record)
        with turn.saving():
            record()
            turn.state["answered"] = answered
        return None


def _start_trial(turn: Turn, step: TrialSeries) -> bool:
    """False if there is nothing more to show."""
    answered, ordinal = turn.state.get("answered", 0), turn.state.get("shown", 0) + 1
    trials, exposures, fallbacks = draw_trial(turn, step, answered, ordinal)
    with turn.saving():
        if ordinal == 1 or not trials:
            passage = Passage.objects.filter(participant=turn.participant, step=step.name)
            passage.update(trials_planned=step.trials_planned, trials_drawn=step.trials_planned if trials else answered)
        if not trials:
            turn.state["ran_out"] = True
            turn.state.pop("shown", None)
            return False
        insert(*exposures, *fallbacks)
        for trial, exposure in zip(trials, exposures, strict=False):
            trial.exposure = exposure
        Trial.objects.bulk_create(trials)
        turn.state["shown"] = ordinal
        turn.note_exposure()
    return True


def _sides(turn: Turn, step: TrialSeries) -> list[Side]:
    """Of the trial that awaits its answers, if there is one."""
    rows = turn.participant.trials.filter(step=step.name, ordinal=turn.state.get("shown", 0), answered_at=None)
    trials = list(rows.select_related("exposure").order_by("side"))
    if step.source == "table":
        return [_of_table(turn, step, trial) for trial in trials]
    cards = as_cards(turn, [trial.exposure for trial in trials if trial.exposure])
    return [
        Side(trial, fields_of_trial(turn, trial, card.story.title, card.story.columns), card=card)
        for trial, card in zip(trials, cards, strict=True)
    ]


def _is_outdated(sides: list[Side]) -> bool:
    return any(side.card and side.card.outdated for side in sides)


def _of_table(turn: Turn, step: TrialSeries, trial: Trial) -> Side:
    stimulus = next(each for each in step.stimuli if each.name == trial.stimulus)
    fields = fields_of_trial(turn, trial, stimulus.title, stimulus.columns)
    words = {"title": fill(stimulus.title, fields), "text": markdown(stimulus.text, fields)}
    return Side(trial, fields, stimulus.model_copy(update=words))


def _screen(turn: Turn, step: TrialSeries, sides: list[Side], version: int, data: FormData | None = None) -> Screen:
    fields = sides[0].fields if len(sides) == 1 else turn.fields  # a question about a pair is about neither alone
    letters = [_("A"), _("B")]
    context = {
        "step": step,
        "sides": sides,
        "letters": letters,
        "form": QuestionnaireForm(as_asked(step.items, fields), data),
        "preference": LikertForm(fill(step.preference, fields), letters, data) if step.preference else None,
        "position": turn.state.get("answered", 0),
        "total": step.trials_planned,
        "place": {"trial": turn.state["shown"]},
        "version": version,
    }
    return Screen("series", context)
