"""Deleting what a study promised to delete, and what would otherwise pile up."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import F, QuerySet

from studies import erasure_log
from studies.models import Assignment, Cohort, Erasure, Job, Participant, ProtocolVersion, Study
from studies.models.deleting import delete_cohort
from studies.models.participant import SpentId
from studies.participation.erasure import announce_departures
from studies.participation.traces.clearing import clear_traces
from studies.plurals import counted

PREVIEW_LIFE = timedelta(days=7)
JOB_LIFE = timedelta(days=30)
LONGEST_START = timedelta(minutes=10)  # filling a cohort takes seconds
MOST_PRUNED = 200  # in one transaction, which participants wait for


def delete_due_panel_ids(now: datetime) -> None:
    """In every cohort of the study, by the date in the protocol that real participants are under, if there is one."""
    fields = ("design__time_zone", "design__recruitment")
    policies = {study: policy for study, *policy in Study.objects.values_list("pk", *fields)}
    policies |= {study: policy for study, *policy in _real_protocols().values_list("cohort__study", *fields)}
    for study, (zone, recruitment) in policies.items():
        day = recruitment.get("delete_panel_ids_on")
        if not day or now.astimezone(ZoneInfo(zone)).date() < date.fromisoformat(day):
            continue
        if (spent := SpentId.objects.filter(cohort__study=study)).exists():
            spent.delete()
        named = Participant.objects.filter(cohort__study=study).exclude(panel_id="", panel_details={})
        if named.exists():
            with transaction.atomic():
                count = named.update(panel_id="", panel_details={})
                detail = f"Of {counted(count, 'participant')}, due on {day}."
                Study.objects.get(pk=study).log(None, "deleted panel ids", detail)


def prune_demonstrations(now: datetime) -> None:
    for cohort, recruitment in _real_protocols().values_list("cohort", "design__recruitment"):
        if keep := recruitment.get("keep_latest"):
            while _prune(cohort, keep):
                pass
            # Also those of visitors who erased themselves.
            if (vacated := Assignment.objects.filter(cohort=cohort, participant=None)).exists():
                vacated.delete()


def _real_protocols() -> QuerySet[ProtocolVersion]:
    """Read as JSON, so that one protocol that names a missing plug-in cannot stop the chore for all."""
    return ProtocolVersion.objects.filter(cohort__kind=Cohort.Kind.REAL, number=F("cohort__version"))


def _prune(cohort: int, keep: int) -> bool:
    """Unlike an erasure it leaves no row behind. After a restore, the same people would be pruned again."""
    present = Participant.objects.filter(cohort=cohort)
    surplus = present.filter(pk__in=present.order_by("-id").values("pk")[keep:])
    leaving = list(surplus.values_list("pk", flat=True)[:MOST_PRUNED])
    if not leaving:
        return False
    with transaction.atomic():
        announce_departures(cohort, leaving)
        _, deleted = present.filter(pk__in=leaving).delete()
        Cohort.objects.filter(pk=cohort).update(erasures=F("erasures") + deleted.get("studies.Participant", 0))
    return True


def delete_leftovers(now: datetime) -> None:
    idle_since = now - PREVIEW_LIFE
    previews = Cohort.objects.filter(kind=Cohort.Kind.PREVIEW, started_at__lt=idle_since)
    # A start that was cut off still has its temporary kind, and lacks the note that every dry run has.
    cut_off = Cohort.objects.filter(kind=Cohort.Kind.SIMULATED, note="", started_at__lt=now - LONGEST_START)
    cut_off = cut_off.exclude(state=Cohort.State.CLOSED)
    for cohort in (*previews.exclude(participants__last_seen_at__gte=idle_since), *cut_off):
        delete_cohort(cohort)
    for rows in (
        Job.objects.filter(finished_at__lt=now - JOB_LIFE),
        Session.objects.filter(expire_date__lt=now),
        AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME),
    ):
        if rows.exists():  # deleting nothing would still take the write lock
            rows.delete()


def finish_erasures(now: datetime) -> None:
    """Notes erasures that other machines made, and clears what is left of all of them."""
    erasure_log.record(*set(Erasure.objects.values_list("code", flat=True)) - erasure_log.recorded())
    clear_traces()
    empty_sqlite_log()


def empty_sqlite_log() -> None:
    """It still holds rows that have been deleted."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute("PRAGMA busy_timeout=200")  # writers wait while it waits; the next minute will do
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            cursor.execute(f"PRAGMA busy_timeout={patience}")
