"""The style rating and the paired rating: a frozen queue of trials, one rating a page."""

from datetime import datetime

from studies.models import Article, Exposure, Participant, Passage, Rating
from studies.models.prepared import Select, insert
from studies.participation.cards.drawing import shown_explanation
from studies.participation.cards.exposures import refresh_trial
from studies.participation.forms import LikertForm
from studies.participation.steps.base import Behaviour, Ending, FormData
from studies.participation.trials import Task, draw_trials
from studies.participation.turn import Screen, Turn, version_sent
from studies.protocol.fields import fill
from studies.protocol.steps import PairedRating, StyleRating

# Decoding these would cost more than the query, and a trial's page has no use for them.
UNUSED = ("time", "seen_at", "article__words", "article__keywords", "article__search_text")
TRIAL = Select(Exposure, "studies_exposure.id = %s", related="article", defer=UNUSED)


class RatingBehaviour(Behaviour[Task]):
    def show(self, turn: Turn, step: Task) -> Screen | Ending:
        if "queue" not in turn.state:
            _freeze_trials(turn, step)
        while turn.state["position"] < len(turn.state["queue"]):
            if screen := _screen(turn, step):
                return screen
            with turn.saving():  # its article has been taken down
                turn.state["position"] += 1
        return Ending() if turn.state["queue"] else Screen("no_trials", {"step": step})

    def submit(self, turn: Turn, step: Task, data: FormData) -> Screen | Ending | None:
        state = turn.state
        if state.get("queue") == []:
            return Ending("no-trials")
        # Any other position is a repeat or an old page, and a given rating is locked.
        if (
            "queue" not in state
            or data.get("position") != str(state["position"])
            or state["position"] >= len(state["queue"])
        ):
            turn.note_stale(data)
            return None
        form = LikertForm("", step.labels, data)
        if not form.is_valid():
            return _screen(turn, step, data)
        exposure_id, kind = state["queue"][state["position"]]
        rating = Rating(
            exposure_id=exposure_id,
            kind=kind,
            value=form.value,
            points=len(step.labels),
            version=turn.version_seen(data),
            article_version=_article_version(turn, exposure_id, data),
            time=turn.now,
            response_ms=max(0, round((turn.now - datetime.fromisoformat(state["since"])).total_seconds() * 1000)),
        )
        turn.note_taken(data)
        with turn.saving():
            insert(rating)
            state.update({"position": state["position"] + 1, "since": turn.now.isoformat()})
        return None


def current_trial(participant: Participant) -> Exposure:
    state = participant.step_state
    exposure_id, _kind = state["queue"][state["position"]]
    [exposure] = TRIAL.all(exposure_id)
    return exposure


def _article_version(turn: Turn, exposure_id: int, data: FormData) -> int:
    """It takes a query only if the article was edited after the trials were drawn."""
    sent = data.get("article_version")
    as_drawn = turn.state.get("article_versions", {}).get(str(exposure_id))
    if as_drawn and sent == str(as_drawn):
        return as_drawn
    return version_sent(sent, current_trial(turn.participant).article.version)


def _freeze_trials(turn: Turn, step: Task) -> None:
    participant, trials = turn.participant, draw_trials(turn, step)
    with turn.saving():
        insert(*trials)
        ids = [exposure.pk for exposure in trials]
        turn.state.update({"queue": _queue(turn, step, ids), "position": 0, "since": turn.now.isoformat()})
        turn.state["article_versions"] = {str(trial.pk): trial.article_version for trial in trials}
        Passage.objects.filter(participant=participant, step=step.name).update(
            trials_planned=step.trials_planned, trials_drawn=len(trials)
        )
        turn.note_exposure()


def _queue(turn: Turn, step: Task, ids: list[int]) -> list[tuple[int, str]]:
    if isinstance(step, StyleRating):
        return [(exposure, Rating.Kind.STYLE.value) for exposure in ids]
    rounds = [Rating.Kind.EXPLANATION.value, Rating.Kind.ACTUAL.value]
    first, second = rounds if step.order == "explanation-first" else reversed(rounds)
    shuffled = turn.generator("second round", step.name).sample(ids, len(ids))
    return [(exposure, first) for exposure in ids] + [(exposure, second) for exposure in shuffled]


def _screen(turn: Turn, step: Task, data: FormData | None = None) -> Screen | None:
    """Only what may be seen goes into the context. None when the article has been taken down."""
    position, queue = turn.state["position"], turn.state["queue"]
    exposure, kind = current_trial(turn.participant), queue[position][1]
    article = exposure.article
    if article.state == Article.State.RETRACTED:
        return None
    question = step.question
    context: dict[str, object] = {"step": step, "kind": kind, "position": position, "total": len(queue)}
    context["article_version"] = article.version
    if isinstance(step, PairedRating) and kind == Rating.Kind.ACTUAL:
        question, context["article"] = step.actual_question, article
    else:
        named = isinstance(step, StyleRating) or step.reveal_title or exposure.style == "title"
        context["headline"] = article.title if named else ""
        refresh_trial(turn, exposure)
        context["explanation"] = shown_explanation(exposure, turn.protocol)
    question = fill(question, turn.fields) if "{" in question else question
    return Screen("rating", context | {"form": LikertForm(question, step.labels, data)})
