"""A simulated reader's way through a study, from consent to the last page or to dropping out."""

import math
from collections.abc import Callable
from typing import Any

from studies.models import Participant, Rating
from studies.participation.cursor import leave
from studies.participation.forms import InterestsForm
from studies.participation.joining import Arrival, join
from studies.participation.steps.interests import interests_form
from studies.participation.steps.rating import current_trial
from studies.participation.turn import Screen
from studies.protocol.steps import Debrief, Interests, OutsideSurvey, PairedRating, Reading, StyleRating, Wait
from studies.simulation.answers import answer_questions, past_daily_questions
from studies.simulation.reader import Acts, Reader
from studies.simulation.reading import READ_SECONDS, Phase
from studies.simulation.series import judge_trial

DROPOUT_SHARE = 0.08
WITHDRAWING_SHARE = 0.25  # of dropouts; the rest just never come back
POLLS, POLL_SECONDS = 30, 120  # before someone who waits for other readers leaves it to the researcher


def take_part(reader: Reader) -> Acts[None]:
    cohort = reader.world.cohort
    on_consent_page = [step for step in reader.protocol.steps_of(Interests) if step.with_consent]
    interests = _topics(reader, interests_form(cohort, on_consent_page[0], reader.now)) if on_consent_page else []
    arrival = Arrival(identity=f"simulated-{reader.world.seed}-{reader.number}")
    participant = reader.participant = join(cohort, arrival, reader.now, interests)
    # Chance alone decides who drops out and where, so attrition is no part of the effect.
    end = reader.protocol.end_index
    drops_out = reader.rng.random() < DROPOUT_SHARE
    drops_at = reader.rng.uniform(participant.step, end) if drops_out else math.inf  # 2.5 is halfway through step 2
    while (screen := past_daily_questions(reader, reader.look())).template != "finish":
        step, steps_left = reader.step, drops_at - participant.step
        if isinstance(step, Reading):
            yield from Phase(reader, step, screen).read(share=min(max(steps_left, 0), 1))
        elif steps_left >= 1 or isinstance(step, Debrief):
            yield from BEHAVIOURS[step.kind](reader, step, screen)
        if steps_left < 1:
            if reader.rng.random() < WITHDRAWING_SHARE:
                leave(participant, Participant.Status.WITHDRAWN, reader.now)
            return


def _read_page(reader: Reader, step: Any, screen: Screen) -> Acts[None]:
    yield from reader.pause(reader.seconds(20))
    reader.send()


def _pick_interests(reader: Reader, step: Interests, screen: Screen) -> Acts[None]:
    yield from reader.pause(reader.seconds(15))
    reader.send(interests=_topics(reader, screen.context["form"]))


def _topics(reader: Reader, form: InterestsForm) -> list[str]:
    liked = sorted((option.value for option in form.options), key=lambda topic: -reader.trait("topic", topic))
    return sorted(liked[: max(form.minimum, reader.rng.randint(1, 3))])


def _wait(reader: Reader, step: Wait, screen: Screen) -> Acts[None]:
    if due := screen.context["due"]:
        yield from reader.until(due)
        return
    index = reader.participant.step
    for _ in range(POLLS if step.ends_by == "readers" else 0):
        yield from reader.pause(POLL_SECONDS)
        reader.look()
        if reader.participant.step != index:
            return
    yield None


def _take_outside_survey(reader: Reader, step: OutsideSurvey, screen: Screen) -> Acts[None]:
    """Nothing is sent to the other site."""
    yield from reader.pause(reader.seconds(180))
    reader.send(code=step.return_code)


def _rate_trial(reader: Reader, step: PairedRating | StyleRating, screen: Screen) -> Acts[None]:
    if screen.template == "no_trials":
        yield from _read_page(reader, step, screen)
        return
    context = screen.context
    has_read = context["kind"] == Rating.Kind.ACTUAL
    yield from reader.pause(reader.seconds(READ_SECONDS if has_read else 8))
    trial = current_trial(reader.participant)
    style = "" if has_read else trial.style
    if isinstance(step, StyleRating):
        opinion, outcome, treated = 0.6 * reader.trait("style", style), "style-rating", style == step.styles[0]
    else:
        opinion = 0.8 * reader.attraction(trial.article.category, trial.article.title)
        outcome, treated = "promotion", not has_read and style not in ("title", "baseline")
    liking = reader.liking(opinion, noise=0.7)
    rating = reader.planting.task_push(outcome, treated).rating(liking, len(step.labels), reader.rng)
    reader.send(position=context["position"], rating=rating)


BEHAVIOURS: dict[str, Callable[[Reader, Any, Screen], Acts[None]]] = {
    "page": _read_page,
    "debrief": _read_page,
    "interests": _pick_interests,
    "wait": _wait,
    "questionnaire": answer_questions,
    "outside-survey": _take_outside_survey,
    "trial-series": judge_trial,
    "style-rating": _rate_trial,
    "paired-rating": _rate_trial,
}
