"""The funnel by step, and the balance of the groups."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q

from studies.lifecycle.monitoring.roster import Roster
from studies.models import Assignment, Passage
from studies.participation.standing import Status
from studies.protocol.steps import Consent, Debrief, Finish, Interests, Step

WAYS_OUT = (Status.SCREENED_OUT, Status.WITHDRAWN, Status.STOPPED)


@dataclass(frozen=True)
class Stage:
    step: Step
    reached: int
    here: int
    left: int


@dataclass(frozen=True)
class GroupCount:
    name: str
    places: int
    finished: int
    remaining: int


def funnel(roster: Roster) -> list[Stage]:
    """Without the last two steps, which those who leave early reach too, or questions asked within a phase."""
    passages = Passage.objects.filter(participant__cohort=roster.cohort).values("step")
    by_step = passages.annotate(reached=Count("id"), left=Count("id", filter=Q(ended_by__in=WAYS_OUT)))
    counts = {row["step"]: (row["reached"], row["left"]) for row in by_step}
    here = Counter(each.step.name for each in roster.select("active"))
    cut_short = Counter(
        each.step.name
        for each in roster.standings
        if each.status == Status.STOPPED and each.participant.status == Status.ACTIVE
    )
    stages = []
    for step in roster.protocol.steps:
        if isinstance(step, Consent) or (isinstance(step, Interests) and step.with_consent):
            stages.append(Stage(step, len(roster.standings), 0, 0))
        elif not isinstance(step, Debrief | Finish) and step.kind != "daily-questions":
            reached, left = counts.get(step.name, (0, 0))
            stages.append(Stage(step, reached, here[step.name], left + cut_short[step.name]))
    return stages


def balance(roster: Roster) -> list[GroupCount]:
    held = roster.cohort.assignments.filter(state=Assignment.State.HELD)
    places = dict(held.values_list("group").annotate(Count("id")))
    finished = Counter(each.participant.group for each in roster.select("finished"))
    remaining = Counter(each.participant.group for each in roster.standings if each.remains)
    names = [group.name for group in roster.protocol.groups]
    return [GroupCount(name, places.get(name, 0), finished[name], remaining[name]) for name in names]
