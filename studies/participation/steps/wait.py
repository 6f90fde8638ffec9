"""A washout, or a hold until enough people have read."""

from studies.models import Passage
from studies.participation.steps.base import Behaviour, Ending, ended_by_clock_or_researcher
from studies.participation.turn import Screen, Turn
from studies.protocol.steps import Reading, Wait

POLL_SECONDS = 10


class WaitBehaviour(Behaviour[Wait]):
    def applies(self, turn: Turn, step: Wait) -> bool:
        return step.ends_by != "readers" or turn.protocol.evidence.background == "none"

    def show(self, turn: Turn, step: Wait) -> Screen | Ending:
        if ending := ended_by_clock_or_researcher(turn, step):
            return ending
        readers = _readers_so_far(turn) if step.ends_by == "readers" else None
        if readers is not None and readers >= (step.amount or 0):
            return Ending("readers")
        due = step.due(turn.participant.step_started_at)
        context = {
            "step": step,
            "due": due,
            "seconds_left": int((due - turn.now).total_seconds()) + 1 if due else POLL_SECONDS,
            "readers": readers,
            "needed": int(step.amount or 0),
            "code": step.code,
            "return_link": turn.protocol.recruitment.return_link(step.code, turn.participant.panel_id, finished=False),
        }
        return Screen("wait", context)


def _readers_so_far(turn: Turn) -> int:
    """How many have come to the end of the reading step before this one, without leaving the study there."""
    before = [step.name for step in turn.protocol.steps[: turn.participant.step] if isinstance(step, Reading)]
    passages = Passage.objects.filter(participant__cohort=turn.cohort, step__in=before[-1:], ended_at__isnull=False)
    return passages.exclude(ended_by__in=("missed", "withdrawn", "stopped")).count()
