"""A washout, or a hold until enough people have read."""

import math

from django.db.models import Q

from studies.models import Participant, Passage
from studies.participation.steps.base import Behaviour, Ending, ended_by_clock_or_researcher
from studies.participation.turn import Screen, Turn
from studies.participation.waves import code_and_link
from studies.protocol.steps import Wait

POLL_SECONDS = 10
NOT_READ = ("missed", "withdrawn", "stopped")


class WaitBehaviour(Behaviour[Wait]):
    def applies(self, turn: Turn, step: Wait) -> bool:
        needed = step.ends_by != "readers" or turn.protocol.evidence.background == "none"
        return needed and super().applies(turn, step)

    def ending(self, turn: Turn, step: Wait) -> Ending | None:
        return _ending(turn, step, _readers_so_far(turn, step))

    def show(self, turn: Turn, step: Wait) -> Screen | Ending:
        readers = _readers_so_far(turn, step)
        ending = _ending(turn, step, readers)
        wave = code_and_link(turn, step)
        if wave["code"] and "code_shown" not in turn.state:
            with turn.saving():  # so that even someone who arrives after the wait gets their wave's code
                turn.state["code_shown"] = True
        elif ending:
            return ending
        due = step.due(turn.participant.step_started_at)
        context = {
            "step": step,
            "due": due,
            "seconds_left": turn.seconds_until(due) if due else POLL_SECONDS,
            "over": ending is not None,
            "readers": readers,
            "needed": int(step.amount or 0),
            **wave,
        }
        return Screen("wait", context)


def _ending(turn: Turn, step: Wait, readers: int | None) -> Ending | None:
    enough = readers is not None and readers >= (step.amount or 0)
    return ended_by_clock_or_researcher(turn, step) or (Ending("readers") if enough else None)


def _readers_so_far(turn: Turn, step: Wait) -> int | None:
    """How many have come to the end of the reading step before this one, without leaving the study there."""
    if step.ends_by != "readers":
        return None
    before = turn.protocol.reading_before(turn.participant.step)
    if before is None:
        return 0
    ended = Q(ended_at__isnull=False) & ~Q(ended_by__in=NOT_READ)
    # A phase ends only when its reader comes back to the list, but their last story is in the graph by then.
    fewest = max(before.min_articles, before.amount or 0) if before.ends_by == "articles" else before.min_articles
    on_last_story = Q(
        ended_at=None,
        participant__status=Participant.Status.ACTIVE,
        participant__step_state__opened__gte=max(math.ceil(fewest), 1),
    )
    if before.ends_by != "articles":
        on_last_story &= Q(due_at__lte=turn.now)
    return Passage.objects.filter(ended | on_last_story, participant__cohort=turn.cohort, step=before.name).count()
