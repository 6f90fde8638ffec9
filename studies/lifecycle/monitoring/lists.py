"""Lists to download. None has both a panel id and the code, times or row order that would join it to the export."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from itertools import count, product
from operator import itemgetter

from studies.lifecycle.monitoring.roster import Roster
from studies.models import Passage
from studies.participation.assignment import drawn_place, group_at
from studies.participation.standing import Standing
from studies.participation.waves import MOST_WAVES, detail_name, wave_ends

REMIND_AFTER = timedelta(hours=24)


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[list[object]]


def reminders(roster: Roster) -> Sheet:
    """Those who could carry on, but have not been here for a day, or since their wait ended."""
    rows: list[list[object]] = []
    for each in _by_panel_id(roster):
        silence, wait_is_over = roster.now - each.participant.last_seen_at, each.wait is not None
        if each.active and not each.held and each.participant.panel_id and (wait_is_over or silence >= REMIND_AFTER):
            reason = "wait is over" if wait_is_over else "away"
            rows.append([each.participant.panel_id, reason, silence.days, (each.wait or each.step).name])
    return Sheet(["panel_id", "reason", "days_away", "step"], rows)


def payments(roster: Roster) -> Sheet:
    """By attendance alone. Clicks, answers and exclusions from the analysis play no part."""
    waves = [step.name for step in wave_ends(roster.protocol)]
    people = _by_panel_id(roster)
    stored = {name for each in people for name in each.participant.panel_details}
    possible = product(range(1, MOST_WAVES + 1), roster.protocol.recruitment.parameters)
    ids = [name for wave, parameter in possible if (name := detail_name(parameter, wave)) in stored]
    reached = defaultdict(set)
    passages = Passage.objects.filter(participant__cohort=roster.cohort, step__in=waves)
    for participant_id, step in passages.values_list("participant_id", "step"):
        reached[participant_id].add(step)
    rows: list[list[object]] = []
    for each in people:
        person = each.participant
        row = [person.panel_id, each.code, each.earned, each.status.value, person.days_present]
        attended = [wave in reached[person.pk] for wave in waves]
        rows.append([*row, *attended, *(person.panel_details.get(name, "") for name in ids)])
    header = ["panel_id", "completion_code", "earned", "status", "days_present"]
    return Sheet([*header, *(f"reached_{wave}" for wave in waves), *ids], rows)


def assignments(roster: Roster) -> Sheet:
    """Every taking of a place, beside the group that the seed gives that place and, for a replacement, its draw."""
    protocol, replacements = roster.protocol, count()
    takings = roster.cohort.assignments.order_by("id")
    rows: list[list[object]] = []
    for place, group, code, state, among in takings.values_list(
        "place", "group", "participant__code", "state", "drawn_from"
    ):
        expected = group_at(protocol, drawn_place(protocol, among, next(replacements)) if among else place)
        block, drawn_from = place // len(protocol.groups), "|".join(map(str, among))
        rows.append([place, block, expected, group, expected == group, code or "erased", state, drawn_from])
    header = ["place", "block", "expected_group", "group", "as_expected", "participant", "state", "drawn_from"]
    return Sheet(header, sorted(rows, key=itemgetter(0)))


def _by_panel_id(roster: Roster) -> list[Standing]:
    return sorted(roster.standings, key=lambda each: (each.participant.panel_id, each.participant.receipt))


SHEETS: dict[str, Callable[[Roster], Sheet]] = {
    "reminders": reminders,
    "payments": payments,
    "assignments": assignments,
}
