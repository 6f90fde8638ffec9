"""Removing every trace of a participant but a count."""

from collections.abc import Collection
from functools import partial

from django.db import transaction
from django.db.models import F, Q, QuerySet

from studies import erasure_log
from studies.models import BackgroundClick, Cohort, Erasure, Participant
from studies.models.participant import SpentId
from studies.participation.assignment import free_place
from studies.participation.traces.clearing import clear_traces, is_quick_to_clear, note_traces


def _cohorts_that_count(cohort: int, participants: Collection[int]) -> QuerySet[Cohort]:
    """Their own, and those that have borrowed their clicks."""
    borrowers = BackgroundClick.objects.filter(participant__in=participants).values("cohort")
    return Cohort.objects.filter(Q(pk=cohort) | Q(pk__in=borrowers))


def announce_departures(cohort: int, participants: Collection[int]) -> None:
    """Call first in the transaction that deletes them. Workers rebuild the graphs that hold their clicks."""
    cohorts = _cohorts_that_count(cohort, participants)
    cohorts.update(epoch=F("epoch") + len(participants))
    # A list that is being drawn at this moment counts them, so its turn must find itself overtaken and start again.
    Participant.objects.filter(cohort__in=cohorts, status=Participant.Status.ACTIVE).update(revision=F("revision") + 1)


def erase(participant: Participant) -> None:
    """Deleting the row takes their events, panel id and background clicks with it.

    Other people's cards follow at once in a small study. In a large one that is left to the runner.
    """
    with transaction.atomic():
        # First, so that locks are taken in the order that a click takes them.
        announce_departures(participant.cohort_id, [participant.pk])
        current = Participant.objects.select_for_update().filter(pk=participant.pk).first()
        if current is None:
            return
        free_place(current)
        cohort = current.cohort
        if current.panel_id and cohort.state != Cohort.State.CLOSED:
            cohort.spent_ids.get_or_create(digest=SpentId.digest_of(cohort, current.panel_id))
        Erasure.objects.get_or_create(code=current.code)
        Cohort.objects.filter(pk=current.cohort_id).update(erasures=F("erasures") + 1)
        transaction.on_commit(partial(erasure_log.record, current.code), robust=True)
        cohorts = list(_cohorts_that_count(current.cohort_id, [current.pk]))
        note_traces(current, cohorts)
        current.delete()
    for cohort in filter(is_quick_to_clear, cohorts):
        clear_traces(cohort)
