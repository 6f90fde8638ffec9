"""Everybody in a cohort, and where each stands at one moment."""

from collections.abc import Callable
from datetime import datetime
from statistics import median

from studies.models import Cohort
from studies.participation.standing import Standing, Standings, Status

FEWEST_FOR_A_MEDIAN = 5
SPEEDER_SHARE_OF_MEDIAN = 1 / 3
UNUSED_FIELDS = ("token_hash", "interests", "clicks_by_kind")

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


class Roster(Standings):
    """One query, however many there are. The latest to join comes first."""

    def __init__(self, cohort: Cohort, now: datetime) -> None:
        super().__init__(cohort, now)
        participants = cohort.participants.defer(*UNUSED_FIELDS).order_by("-id")
        self.standings = [self.of(participant) for participant in participants]
        minutes = [each.minutes for each in self.standings if each.minutes is not None]
        self.median_minutes = median(minutes) if minutes else None
        self.speeder_minutes = self.protocol.analysis.min_minutes or (
            median(minutes) * SPEEDER_SHARE_OF_MEDIAN if len(minutes) >= FEWEST_FOR_A_MEDIAN else 0
        )
        for each in self.standings:
            each.speeder = each.minutes is not None and each.minutes < self.speeder_minutes

    def select(self, selection: str) -> list[Standing]:
        return list(filter(SELECTIONS[selection][1], self.standings))
