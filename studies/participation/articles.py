"""Opening an article from a card, and answering what is asked under it."""

from datetime import datetime
from typing import Any

from django.utils.datastructures import MultiValueDict

from studies.models import Article, Click, Cohort, Exposure, Participant, Rating
from studies.models.prepared import Select, insert, run
from studies.models.progress import ArticleAnswer
from studies.participation.asking import answers_from, as_asked
from studies.participation.cards.card_fields import article_fields, as_fields
from studies.participation.cards.drawing import card_id
from studies.participation.cards.stories import stories_of
from studies.participation.forms import LikertForm, QuestionnaireForm
from studies.participation.lists.feed import pass_over_list
from studies.participation.steps.reading import time_is_up
from studies.participation.turn import Screen, Turn, take_turn, version_sent
from studies.protocol.fields import field_name
from studies.protocol.steps import RatingTask, Reading

# Decoding these would cost more than the query, and an article's page has no use for them.
UNUSED = ("time", "seen_at", "evidence", "article__words", "article__keywords", "article__search_text")
OWN_CARD = Select(
    Exposure, "studies_exposure.id = %s AND participant_id = %s AND style = ''", related="article", defer=UNUSED
)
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
        elif first.exposure_id != exposure.pk:  # they opened it from another card, to which its events belong
            exposure = first.exposure
            step = _step_of(turn, exposure)
        given = exposure.ratings.first() if first else None
        form = LikertForm(step.question, step.labels, initial=given.value if given else None) if step.question else None
        questions = _questions(turn, exposure)
        answered = bool(first and questions is not None and exposure.answers.exists())
        if answered or not _has_required(questions) or exposure.article.state == Article.State.RETRACTED:
            _note_answered(turn, exposure)
        return _article_screen(turn, exposure, form, None if answered else questions, answered)

    return take_turn(participant, now, open_)


def unanswered_article(participant: Participant, now: datetime) -> Screen | None:
    """One whose required questions they have left by Back or in another tab. It comes before their next page."""
    for exposure_id in list(participant.step_state.get("unanswered", ())):
        screen = open_article(participant, exposure_id, now)
        if screen and exposure_id in participant.step_state.get("unanswered", ()):
            screen.context["sent_back"] = True
            return screen
    return None


def _note_answered(turn: Turn, exposure: Exposure) -> None:
    if exposure.pk in turn.state.get("unanswered", ()):
        turn.state["unanswered"].remove(exposure.pk)
        turn.unsaved = True


def rate_article(
    participant: Participant, exposure_id: int, data: MultiValueDict[str, str], now: datetime, *, whole: bool = True
) -> Screen | Exposure | None:
    """Saves what is asked under an opened article, or just the rating unless `whole`, and returns its card.

    The latest answers stand. A screen refuses the form; None means that nothing is asked for.
    """

    def rate(turn: Turn) -> Screen | Exposure | None:
        exposure = _own_card(turn, exposure_id)
        if exposure is None or not hasattr(exposure, "click"):
            return None
        if not accepts_late_events(participant):
            if whole:
                turn.note_stale(data)
            return None
        step = _step_of(turn, exposure)
        form = LikertForm(step.question, step.labels, data) if step.question else None
        questions = _questions(turn, exposure, data) if whole and "answered" not in data else None
        sent = [each for each in (form, questions) if each is not None]
        if not sent:
            return None
        if not all(each.is_valid() for each in sent):
            return _article_screen(turn, exposure, form, questions)
        with turn.saving():
            if form is not None:
                _save_rating(turn, exposure, form, data)
            if questions is not None:
                version = turn.version_seen(data)
                exposure.answers.all().delete()
                insert(*answers_from(turn, questions, ArticleAnswer, version, step=step.name, exposure=exposure))
                _note_answered(turn, exposure)
        return exposure

    return take_turn(participant, now, rate)


def _save_rating(turn: Turn, exposure: Exposure, form: LikertForm, data: MultiValueDict[str, str]) -> None:
    """In place of any earlier one, in one statement."""
    rating = Rating(
        exposure=exposure,
        kind=Rating.Kind.ARTICLE,
        value=form.value,
        points=len(form.options),
        version=turn.version_seen(data),
        article_version=version_sent(data.get("article_version"), exposure.article.version),
        time=turn.now,
    )
    replaced = ["value", "version", "article_version", "time"]
    Rating.objects.bulk_create(
        [rating], update_conflicts=True, unique_fields=["exposure", "kind"], update_fields=replaced
    )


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
            article_version=exposure.article_version if step.task == "choose" else exposure.article.version,
            visit=participant.visit,
            time=turn.now,
            late=late,
            # A page from before an erasure can hold a card that has lost its article, so nothing is read.
            chosen_only=step.task == "choose" or exposure.article.key == Article.STAND_IN,
        )
        insert(click)
        if in_step:
            turn.state["opened"] = turn.state.get("opened", 0) + 1
            if step.task == "choose":
                pass_over_list(turn)
            elif any(item.required for item in step.items):
                turn.state.setdefault("unanswered", []).append(exposure.pk)
        if exposure.shown:
            participant.clicks_by_kind[exposure.kind] = participant.clicks_by_kind.get(exposure.kind, 0) + 1
    cohort.click_sequence = sequence


def _questions(
    turn: Turn, exposure: Exposure, data: MultiValueDict[str, str] | None = None
) -> QuestionnaireForm | None:
    """Their rules and words can use the card's levels and draws and the article's fields."""
    items = _step_of(turn, exposure).items
    if not items:
        return None
    levels = turn.protocol.condition(exposure.condition).levels | (exposure.levels or {})
    [story] = stories_of(turn.cohort, [exposure.article_id]).values()
    of_card: dict[str, Any] = {field_name(factor): level for factor, level in levels.items()}
    of_card |= as_fields(exposure.draws or {})
    fields = turn.fields.with_values({**article_fields(story), "condition": exposure.condition, **of_card})
    asked = as_asked(items, fields)
    return QuestionnaireForm(asked, data) if asked else None


def _has_required(questions: QuestionnaireForm | None) -> bool:
    return questions is not None and any(item.required for item in questions.items)


def _article_screen(
    turn: Turn, exposure: Exposure, form: LikertForm | None, questions: QuestionnaireForm | None, answered: bool = False
) -> Screen:
    context = {
        "exposure": exposure,
        "article": exposure.article,
        "place": card_id(exposure),
        "records_areas": _step_of(turn, exposure).record_areas,
        "form": form,
        "questions": questions,
        "answered": answered,
        "must_answer": _has_required(questions),
        "sent_back": False,
    }
    return Screen("article", context)
