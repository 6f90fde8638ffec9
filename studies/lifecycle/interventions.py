"""What a researcher does to one participant.

The log outlives erasure, so it gets their random code and nothing else about them. The reason for an exclusion stays on
their own row, and goes when they do.
"""

import time
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction

from studies.lifecycle.steering import Refused
from studies.models import Participant
from studies.participation import cursor, erasure, joining
from studies.participation.standing import status_of
from studies.participation.turn import Turn
from studies.protocol.steps import Questionnaire

# Seconds. An erasure makes every turn under way start again, so in a large study a run of them must leave gaps.
BETWEEN_ERASURES = 0.5
EXCLUDED = "excluded"


def is_taking_part(participant: Participant, now: datetime) -> bool:
    return status_of(Turn(participant, now)) == Participant.Status.ACTIVE


def check_can_move_on(participant: Participant, step: str) -> None:
    if "released" in participant.step_state:
        raise Refused(f"{participant.code} has been moved on already, and meets the next step on returning.")
    named = participant.cohort.protocol.step(step)
    if isinstance(named, Questionnaire) and any(item.check == "screening" for item in named.items):
        raise Refused(
            f"“{step}” has a screening question, so moving {participant.code} on would admit them unscreened. "
            "Let them answer it, or stop them."
        )


def move_on(participant: Participant, step: str, actor: User | None, now: datetime) -> None:
    """`step` is the one that the researcher saw them in, so that a stale page never ends the next one."""
    check_can_move_on(participant, step)
    if not cursor.move_on(participant, step, now):
        raise Refused(f"{participant.code} is no longer in that step, so nothing was changed.")
    _log(participant, actor, "moved on", f" from {step}")


def stop(participant: Participant, actor: User | None, now: datetime) -> None:
    was_taking_part = is_taking_part(participant, now)
    if was_taking_part:
        cursor.leave(participant, Participant.Status.STOPPED, now)
    if not was_taking_part or participant.status != Participant.Status.STOPPED:
        raise Refused(f"The study has already ended for {participant.code}.")
    _log(participant, actor, "stopped")


def exclude(participant: Participant, reason: str, actor: User | None, now: datetime) -> None:
    """From the analysis. Someone who has seen no condition is stopped too, which frees their place."""
    if not reason.strip():
        raise Refused("An exclusion needs a reason.")
    with transaction.atomic():
        if not Participant.objects.filter(pk=participant.pk, exclusion="").update(exclusion=reason):
            raise Refused(f"{participant.code} is excluded already.")
        _log(participant, actor, EXCLUDED)
        participant.refresh_from_db(fields=["exclusion", "exposed_at", "status"])
    if participant.exposed_at is None and is_taking_part(participant, now):
        stop(participant, actor, now)


def include(participant: Participant, actor: User | None) -> None:
    """Undoes an exclusion. Someone who was stopped stays stopped, since their place may have gone to another."""
    with transaction.atomic():
        if Participant.objects.filter(pk=participant.pk).exclude(exclusion="").update(exclusion=""):
            _log(participant, actor, "undid an exclusion")


def erase(participant: Participant, actor: User | None) -> None:
    with transaction.atomic():
        erasure.erase(participant)
        _log(participant, actor, "erased")
    if participant.cohort.pending_erasures.exists():
        time.sleep(BETWEEN_ERASURES)


def reissue_token(participant: Participant, actor: User | None) -> str:
    with transaction.atomic():
        token = joining.reissue_token(participant)
        _log(participant, actor, "reissued a personal link")
    return token


def _log(participant: Participant, actor: User | None, action: str, more: str = "") -> None:
    participant.cohort.study.log(actor, action, participant.code + more)
