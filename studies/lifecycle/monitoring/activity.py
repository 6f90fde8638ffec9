"""Joining, finishing and reading over time, on the study's own wall clock."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import CharField, Count
from django.db.models.functions import Cast, Left

from studies.models import Cohort, Participant
from studies.protocol import Protocol

MOST_INTERVALS = 72
INTERVALS = {
    "minute": timedelta(minutes=1),
    "10 minutes": timedelta(minutes=10),
    "hour": timedelta(hours=1),
    "6 hours": timedelta(hours=6),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
}
ORIGIN = datetime.min  # noqa: DTZ901  # a Monday's midnight on any wall clock


@dataclass(frozen=True)
class Activity:
    interval: str
    starts: list[datetime]
    joined: list[int]
    finished: list[int]
    opened: list[int] | None


def activity(cohort: Cohort) -> Activity | None:
    people = list(cohort.participants.values_list("joined_at", "ended_at", "status"))
    if not people:
        return None
    joined = Counter(joined_at for joined_at, _, _ in people)
    finished = Counter(ended for _, ended, status in people if ended and status == Participant.Status.FINISHED)
    opened = _opened_by_minute(cohort) if _time_hides_conditions(cohort.protocol) else None
    times = [*joined, *finished, *(opened or ())]
    span = max(times) - min(times)
    name = next((name for name, length in INTERVALS.items() if span <= length * MOST_INTERVALS), "week")
    length, zone = INTERVALS[name], ZoneInfo(cohort.protocol.time_zone)

    def by_interval(counts: dict[datetime, int]) -> Counter[int]:
        totals: Counter[int] = Counter()
        for time, count in counts.items():
            totals[(time.astimezone(zone).replace(tzinfo=None) - ORIGIN) // length] += count
        return totals

    series = [by_interval(counts) for counts in (joined, finished, opened or {})]
    used = set().union(*series)
    numbers = range(min(used), max(used) + 1)
    joins, finishes, openings = ([totals[number] for number in numbers] for totals in series)
    starts = [ORIGIN + number * length for number in numbers]
    return Activity(name, starts, joins, finishes, openings if opened else None)


def _time_hides_conditions(protocol: Protocol) -> bool:
    """Unless every period has the same mix of conditions, reading over time would show the effect."""
    mixes = {tuple(sorted(period)) for period in zip(*(group.order for group in protocol.groups), strict=True)}
    return len(mixes) <= 1


def _opened_by_minute(cohort: Cohort) -> dict[datetime, int]:
    """Cuts the UTC time's text short, because on SQLite Django's Trunc calls back into Python for every row."""
    minutes = cohort.clicks.annotate(minute=Left(Cast("time", CharField()), len("2000-01-01 00:00")))
    counts = minutes.values_list("minute").annotate(Count("id"))
    return {datetime.fromisoformat(minute).replace(tzinfo=UTC): count for minute, count in counts}
