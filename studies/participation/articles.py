"""Opening an article from a card, and rating it."""

from datetime import datetime

from django.utils.datastructures import MultiValueDict

from studies.models import Click, Cohort, Exposure, Participant, Rating
from studies.models.prepared import Select, insert, run
from studies.participation.feed import pass_over_list
from studies.participation.forms import LikertForm
from studies.participation.steps.reading import time_is_up
from studies.participation.turn import Screen, Turn, take_turn
from studies.protocol.steps import RatingTask, Reading

OWN_CARD = Select(Exposure, "studies_exposure.id = %s AND participant_id = %s AND style = ''", related="article")
FIRST_CLICK = Select(Click, "participant_id = %s AND article_id = %s")
NEXT_SEQUENCE = "UPDATE studies_cohort SET click_sequence = click_sequence + 1 WHERE id = %s RETURNING click_sequence"


def open_article(participant: Participant, exposure_id: int, now: datetime) -> Screen | None:
    """Records the click once, in the phase that showed the card. None sends them back to their current step."""

    def open_(turn: Turn) -> Screen | None:
        exposure = _own_card(turn, exposure_id)
        if exposure is None or not turn.is_active or turn.cohort.state == Cohort.State.CLOSED:
            return None
        step = _step_of(turn, exposure)
        first = FIRST_CLICK.first(participant.pk, exposure.article_id)
        if step.task == "choose":
            if first is None and exposure.pk in turn.state.get("list", ()):
                _record_click(turn, step, exposure)
            return None
        if first is None and isinstance(turn.step, RatingTask):
            return None  # it could be one of their trials, which must not be read ahead
        if first is None:
            _record_click(turn, step, exposure)
        elif first.exposure_id != exposure.pk:
            exposure = first.exposure
        given = exposure.ratings.first() if first else None
        return _article_screen(turn, exposure, initial=given.value if given else None)

    return take_turn(participant, now, open_)


def rate_article(
    participant: Participant, exposure_id: int, data: MultiValueDict[str, str], now: datetime
) -> Screen | Rating | None:
    """The latest rating of an opened article stands. A screen refuses the form; None means that none is asked for."""

    def rate(turn: Turn) -> Screen | Rating | None:
        exposure = _own_card(turn, exposure_id)
        if exposure is None or not accepts_late_events(participant) or not hasattr(exposure, "click"):
            return None
        step = _step_of(turn, exposure)
        if not step.question:
            return None
        form = LikertForm(step.question, step.labels, data)
        if not form.is_valid():
            return _article_screen(turn, exposure, form=form)
        rating = Rating(
            exposure=exposure,
            kind=Rating.Kind.ARTICLE,
            value=form.value,
            points=len(step.labels),
            version=turn.version_seen(data.get("version")),
            time=now,
        )
        with turn.saving():
            Rating.objects.bulk_create(
                [rating],
                update_conflicts=True,
                unique_fields=["exposure", "kind"],
                update_fields=["value", "version", "time"],
            )
        return rating

    return take_turn(participant, now, rate)


def accepts_late_events(participant: Participant) -> bool:
    """A page left open can still report, but not for someone who withdrew or was stopped."""
    return participant.status in (Participant.Status.ACTIVE, Participant.Status.FINISHED)


def _own_card(turn: Turn, exposure_id: int) -> Exposure | None:
    return OWN_CARD.first(exposure_id, turn.participant.pk)


def _step_of(turn: Turn, exposure: Exposure) -> Reading:
    step = turn.protocol.step(exposure.step)
    assert isinstance(step, Reading)
    return step


def _record_click(turn: Turn, step: Reading, exposure: Exposure) -> None:
    participant, cohort = turn.participant, turn.cohort
    in_step = turn.step.name == step.name
    late = not in_step or time_is_up(turn, step) is not None
    with turn.saving():
        # The update takes the cohort's row lock, so sequence numbers commit in order.
        [(sequence,)] = run(NEXT_SEQUENCE, [cohort.pk])
        click = Click(
            exposure_id=exposure.pk,
            cohort_id=cohort.pk,
            sequence=sequence,
            participant_id=participant.pk,
            article_id=exposure.article_id,
            visit=participant.visit,
            time=turn.now,
            late=late,
            chosen_only=step.task == "choose",
        )
        insert(click)
        if in_step:
            turn.state["opened"] = turn.state.get("opened", 0) + 1
            if step.task == "choose":
                pass_over_list(turn)
        if exposure.shown:
            participant.clicks_by_kind[exposure.kind] = participant.clicks_by_kind.get(exposure.kind, 0) + 1
    cohort.click_sequence = sequence


def _article_screen(
    turn: Turn, exposure: Exposure, initial: int | None = None, form: LikertForm | None = None
) -> Screen:
    step = _step_of(turn, exposure)
    if step.question and form is None:
        form = LikertForm(step.question, step.labels, initial=initial)
    return Screen("article", {"exposure": exposure, "article": exposure.article, "form": form})
