"""Removing every trace of a participant but a count."""

from functools import partial

from django.db import transaction
from django.db.models import F

from studies import erasure_log
from studies.models import Cohort, Erasure, Participant
from studies.participation.assignment import free_place


def erase(participant: Participant) -> None:
    """Deleting the row takes their events, panel id and background clicks with it, and blanks where they are cited."""
    with transaction.atomic():
        # First, so that locks are taken in the order that a click takes them.
        participant.cohort.collection.announce_changes()
        current = Participant.objects.select_for_update().filter(pk=participant.pk).first()
        if current is None:
            return
        free_place(current)
        Erasure.objects.get_or_create(code=current.code)
        Cohort.objects.filter(pk=current.cohort_id).update(erasures=F("erasures") + 1)
        transaction.on_commit(partial(erasure_log.record, current.code), robust=True)
        current.delete()
