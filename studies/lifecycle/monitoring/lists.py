"""Lists to download. None has both a panel id and the code, times or row order that would join it to the export."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from studies.lifecycle.monitoring.roster import Roster, Standing, Status
from studies.models import Passage
from studies.participation.assignment import group_at
from studies.protocol.steps import Page, Wait

REMIND_AFTER = timedelta(hours=24)


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[list[object]]


def reminders(roster: Roster) -> Sheet:
    """Those who could carry on, but have not been here for a day, or since their wait ended."""
    rows: list[list[object]] = []
    for each in _by_panel_id(roster):
        silence, wait_is_over = roster.now - each.participant.last_seen_at, isinstance(each.step, Wait)
        if each.active and not each.held and each.participant.panel_id and (wait_is_over or silence >= REMIND_AFTER):
            reason = "wait is over" if wait_is_over else "away"
            rows.append([each.participant.panel_id, reason, silence.days, each.step.name])
    return Sheet(["panel_id", "reason", "days_away", "step"], rows)


def payments(roster: Roster) -> Sheet:
    """By attendance alone. Clicks, answers and exclusions from the analysis play no part."""
    recruitment = roster.protocol.recruitment
    waves = [step.name for step in roster.protocol.steps if isinstance(step, Page | Wait) and step.code]
    reached = defaultdict(set)
    passages = Passage.objects.filter(participant__cohort=roster.cohort, step__in=waves)
    for participant_id, step in passages.values_list("participant_id", "step"):
        reached[participant_id].add(step)
    rows: list[list[object]] = []
    for each in _by_panel_id(roster):
        person, finished = each.participant, each.status == Status.FINISHED
        earned = finished and person.days_present >= recruitment.paid_after_days
        row = [person.panel_id, person.completion_code(recruitment), earned, each.status.value, person.days_present]
        rows.append([*row, *(wave in reached[person.pk] for wave in waves)])
    header = ["panel_id", "completion_code", "earned", "status", "days_present"]
    return Sheet([*header, *(f"reached_{wave}" for wave in waves)], rows)


def assignments(roster: Roster) -> Sheet:
    """Every taking of a place, beside the group that the protocol's seed gives that place."""
    takings = roster.cohort.assignments.order_by("place", "id")
    size, rows = len(roster.protocol.groups), []
    for place, group, code, state in takings.values_list("place", "group", "participant__code", "state"):
        expected = group_at(roster.protocol, place)
        rows.append([place, place // size, expected, group, expected == group, code or "erased", state])
    return Sheet(["place", "block", "expected_group", "group", "as_expected", "participant", "state"], rows)


def _by_panel_id(roster: Roster) -> list[Standing]:
    return sorted(roster.standings, key=lambda each: (each.participant.panel_id, each.participant.receipt))


SHEETS: dict[str, Callable[[Roster], Sheet]] = {
    "reminders": reminders,
    "payments": payments,
    "assignments": assignments,
}
