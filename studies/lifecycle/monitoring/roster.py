"""Everybody in a cohort, and where each stands at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

from studies.lifecycle.interventions import is_taking_part
from studies.models import Cohort, Participant
from studies.participation.cursor import finished_before_closing
from studies.participation.steps import behaviour_of
from studies.participation.steps.base import ended_by_clock_or_researcher
from studies.participation.turn import Turn
from studies.protocol.steps import Step, Timed, Wait

Status = Participant.Status

AWAY_IN_ONE_SITTING = timedelta(hours=1)
AWAY_OVER_DAYS = timedelta(days=3)
LONG_WAIT_FOR_READERS = timedelta(minutes=15)
FEWEST_FOR_A_MEDIAN = 5
SPEEDER_SHARE_OF_MEDIAN = 1 / 3
UNUSED_FIELDS = ("token_hash", "panel_details", "interests", "clicks_by_kind")


@dataclass
class Standing:
    participant: Participant
    status: Status  # as it will be recorded: closing a study stops those who are in it
    step: Step
    held: bool = False  # in a wait that has not ended
    needs_researcher: bool = False  # in a step that nothing else will end, or long kept waiting for readers
    away: bool = False
    speeder: bool = False

    @property
    def active(self) -> bool:
        return self.status == Status.ACTIVE

    @property
    def minutes(self) -> float | None:
        """From consent to the end, for those who finished."""
        joined, ended = self.participant.joined_at, self.participant.ended_at
        return (ended - joined).total_seconds() / 60 if ended and self.status == Status.FINISHED else None

    @property
    def remains(self) -> bool:
        """Whether they have given, or look set to give, a whole set of data."""
        return not self.participant.exclusion and (self.status == Status.FINISHED or (self.active and not self.away))

    @property
    def stalled(self) -> bool:
        """Holding a place that could go to someone else."""
        return self.away and self.participant.exposed_at is None


SELECTIONS: dict[str, tuple[str, Callable[[Standing], bool]]] = {
    "active": ("Taking part", lambda each: each.active),
    "finished": ("Finished", lambda each: each.status == Status.FINISHED),
    "left": ("Left early", lambda each: each.status not in (Status.ACTIVE, Status.FINISHED)),
    "away": ("Away", lambda each: each.away),
    "stalled": ("Away before any condition", lambda each: each.stalled),
    "waiting": ("Waiting for you", lambda each: each.needs_researcher),
    "speeders": ("Speeders", lambda each: each.speeder),
    "failed-checks": ("Failed a check", lambda each: each.participant.failed_checks > 0),
    "excluded": ("Excluded", lambda each: bool(each.participant.exclusion)),
}


class Roster:
    """One query, however many there are. The latest to join comes first."""

    def __init__(self, cohort: Cohort, now: datetime) -> None:
        self.cohort, self.protocol, self.now = cohort, cohort.protocol, now
        self.away_after = AWAY_OVER_DAYS if self.protocol.spans_days else AWAY_IN_ONE_SITTING
        self._enough_readers: dict[str, bool] = {}
        participants = cohort.participants.defer(*UNUSED_FIELDS).order_by("-id")
        self.standings = [self._standing(participant) for participant in participants]
        minutes = [each.minutes for each in self.standings if each.minutes is not None]
        self.median_minutes = median(minutes) if minutes else None
        self.speeder_minutes = self.protocol.analysis.min_minutes or (
            median(minutes) * SPEEDER_SHARE_OF_MEDIAN if len(minutes) >= FEWEST_FOR_A_MEDIAN else 0
        )
        for each in self.standings:
            each.speeder = each.minutes is not None and each.minutes < self.speeder_minutes

    def select(self, selection: str) -> list[Standing]:
        return list(filter(SELECTIONS[selection][1], self.standings))

    def _standing(self, participant: Participant) -> Standing:
        turn = Turn(participant, self.now)
        step = turn.step
        if not is_taking_part(participant):
            on_closing = Status.FINISHED if turn.is_active and finished_before_closing(turn) else Status.STOPPED
            return Standing(participant, on_closing if turn.is_active else Status(participant.status), step)
        standing, silent_since = Standing(participant, Status.ACTIVE, step), participant.last_seen_at
        ending = ended_by_clock_or_researcher(turn, step) if isinstance(step, Timed) else None
        if isinstance(step, Timed) and not ending:
            standing.needs_researcher = step.ends_by == "researcher"
        if isinstance(step, Wait):
            standing.held = not ending and not self._has_enough_readers(turn, step)
            if standing.held and step.ends_by == "readers":
                standing.needs_researcher = self.now - participant.step_started_at >= LONG_WAIT_FOR_READERS
            silent_since = max(silent_since, ending.at) if ending and ending.at else silent_since
        standing.away = not standing.held and self.now - silent_since >= self.away_after
        return standing

    def _has_enough_readers(self, turn: Turn, step: Wait) -> bool:
        if step.ends_by == "readers" and step.name not in self._enough_readers:
            self._enough_readers[step.name] = behaviour_of(step).ending(turn, step) is not None
        return self._enough_readers.get(step.name, False)
