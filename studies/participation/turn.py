"""One thing that one participant does at one moment, and how it is saved without losing or repeating anything."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypeVar, cast

from django.db import IntegrityError, transaction
from django.utils.datastructures import MultiValueDict

from studies.models import Cohort, Participant
from studies.models.prepared import update_if_unchanged
from studies.participation.fields import Fields, answer_fields, design_fields, stored_answers
from studies.participation.randomness import derive_seed, generator
from studies.participation.rendering import markdown
from studies.participation.state import StepState
from studies.protocol import Protocol
from studies.protocol.fields import Values, fill
from studies.protocol.steps import BaseStep, Finish, Questionnaire, Reading, Step

T = TypeVar("T")
S = TypeVar("S", bound=BaseStep)

VISIT_GAP = timedelta(minutes=30)
IDLE_GAP = timedelta(minutes=3)  # a longer silence is not counted as active time
WORTH_SAVING = timedelta(seconds=15)  # below this, a request that changes nothing else writes nothing
ATTEMPTS = 8
ANSWER_INPUTS = ("q-", "rating", "interests")  # how the names of inputs that hold an answer begin

CURSOR_FIELDS = (
    "interests",
    "status",
    "failed_checks",
    "exposed_at",
    "ended_at",
    "last_seen_at",
    "days_present",
    "step",
    "step_started_at",
    "step_state",
    "active_seconds",
    "visit",
    "draws",
    "clicks_by_kind",
)


class Overtaken(Exception):
    """Another request changed the participant first."""


@dataclass
class Screen:
    """What to show: a template under participation/, and its context."""

    template: str
    context: dict[str, Any] = field(default_factory=dict)


class Turn:
    def __init__(self, participant: Participant, now: datetime) -> None:
        self.participant = participant
        self.cohort: Cohort = participant.cohort
        self.protocol: Protocol = self.cohort.protocol
        self.now = now
        self.unsaved = False
        # These two outlive a step, whose state is emptied when it ends, so `saving` puts them back.
        self._last_form = self.state.get("last_form")
        self._stale = self.state.get("stale", False)

    @property
    def step(self) -> Step:
        """A draft in preview may have no finish step, so one is implied."""
        steps, index = self.protocol.steps, self.participant.step
        return steps[index] if index < len(steps) else Finish(name="finish")

    @property
    def state(self) -> StepState:
        """The current step's own notes, emptied when it ends."""
        state: StepState = self.participant.step_state
        return state

    @property
    def is_active(self) -> bool:
        return self.participant.status == Participant.Status.ACTIVE

    @property
    def fields(self) -> Fields:
        """Their code, levels, link parameters and earlier answers. Answers cost a query a step, and only where used."""
        participant = self.participant
        _, condition = self.phase_met()
        design = design_fields(self.protocol, participant.group, participant.step, condition)
        from_link = dict.fromkeys(self.protocol.recruitment.link_fields) | participant.link_fields
        return Fields({**from_link, "participant": participant.code, **design}, self._earlier_answers)

    def _earlier_answers(self) -> Values:
        questionnaires = self.protocol.steps_of(Questionnaire)
        if not questionnaires:
            return {}
        if "answers" not in self.state:
            self.state["answers"] = stored_answers(self.participant)
            self.unsaved = True
        return answer_fields(questionnaires, self.state["answers"])

    def phase_met(self) -> tuple[int | None, str]:
        """The period and condition of this or the latest reading phase, unless they missed or skipped it."""
        before = None if isinstance(self.step, Reading) else self.protocol.reading_before(self.participant.step)
        # Only such a phase can be missed or skipped, so any other needs no query.
        if before and (before.when or before.ends_by == "date" or before.name in self.cohort.released_steps):
            passage = self.participant.passages.filter(step=before.name).exclude(ended_by="missed")
            if not passage.exists():
                return None, ""
        return self.period_and_condition()

    def note_taken(self, form: MultiValueDict[str, str]) -> None:
        """Remembers the form whose answers are about to be saved, to know it if it comes again."""
        self._last_form = _fingerprint(form)

    def note_stale(self, form: MultiValueDict[str, str]) -> None:
        """A form has come too late. Unless it is a repeat or holds no answer, their next page says so."""
        answered = any(name.startswith(ANSWER_INPUTS) and any(values) for name, values in form.lists())
        if answered and _fingerprint(form) != self._last_form:
            self._stale = self.unsaved = True

    def personalise(self, screen: Screen) -> None:
        """Adds the notice of a stale form, and fills in the fields of the step's title and text."""
        if self._stale:
            screen.context["stale"] = True
            self._stale = False
            self.unsaved = True
        step = screen.context.get("step")
        if step and ("{" in step.title or "{" in step.text):
            fields = self.fields
            words = {"title": fill(step.title, fields), "text": markdown(step.text, fields)}
            screen.context["step"] = step.model_copy(update=words)

    def period_and_condition(self) -> tuple[int | None, str]:
        return self.protocol.period_and_condition(self.participant.group, self.participant.step)

    def generator(self, *purpose: object) -> random.Random:
        return generator(self.participant.seed, *purpose)

    def version_seen(self, form: MultiValueDict[str, str]) -> int:
        """The protocol's version on the form's page, which an amendment may since have replaced."""
        return version_sent(form.get("version"), self.cohort.version)

    def as_seen(self, step: S, form: MultiValueDict[str, str]) -> tuple[S, int]:
        """The step as the form's page had it, and that version's number."""
        version = self.version_seen(form)
        return cast(S, self.cohort.protocol_at(version).step(step.name)), version

    def seconds_until(self, due: datetime) -> int:
        """Rounded up, so that a page which waits this long finds the time over."""
        return int((due - self.now).total_seconds()) + 1

    def note_exposure(self) -> None:
        """They are about to see a condition, after which their place in the sequence stays taken."""
        self.participant.exposed_at = self.participant.exposed_at or self.now

    def note_presence(self) -> None:
        participant = self.participant
        gap = self.now - participant.last_seen_at
        if gap <= timedelta() or not self.is_active:
            return
        if gap > VISIT_GAP:
            participant.visit += 1
        elif gap <= IDLE_GAP:
            participant.active_seconds += gap.total_seconds()
        if self.protocol.day_of(self.now) != self.protocol.day_of(participant.last_seen_at):
            participant.days_present += 1
        participant.last_seen_at = self.now
        self.unsaved = gap >= WORTH_SAVING

    @contextmanager
    def saving(self) -> Iterator[None]:
        """One short transaction for the block's writes and the cursor. Rank and word things before it."""
        participant = self.participant
        with transaction.atomic():
            yield
            if self._last_form or self._stale or "stale" in self.state:
                self.state.update({"last_form": self._last_form, "stale": self._stale})
            if not update_if_unchanged(participant, CURSOR_FIELDS, participant.revision):
                raise Overtaken
        participant.revision += 1
        self.unsaved = False


def version_sent(sent: object, latest: int) -> int:
    """The version number in a form, or the latest if it names no earlier one."""
    earlier = {str(number): number for number in range(1, latest)}
    return earlier.get(str(sent), latest)


def _fingerprint(form: MultiValueDict[str, str]) -> str:
    inputs = [(name, values) for name, values in form.lists() if name != "csrfmiddlewaretoken"]
    return str(derive_seed(*sorted(inputs)))


def take_turn(participant: Participant, now: datetime, action: Callable[[Turn], T], *, present: bool = True) -> T:
    """Runs the action, and runs it again on fresh data if a double click or a second tab got there first."""
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            turn = Turn(participant, now)
            if present:
                turn.note_presence()
            result = action(turn)
            if isinstance(result, Screen):
                turn.personalise(result)
            if turn.unsaved:
                with turn.saving():
                    pass
            return result
        except (Overtaken, IntegrityError):
            if not attempts_left:
                raise
            cohort = participant.cohort
            participant.refresh_from_db()
            cohort.refresh_from_db()
            participant.cohort = cohort
    raise AssertionError("unreachable")
