"""What a restore replaced. It is kept for a while, and loses whatever the home has promised to delete."""

import logging
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError

from newsexplain.backups.archive import DATABASE
from newsexplain.backups.databases import working_on
from newsexplain.home import needs_migrating
from studies import erasure_log
from studies.jobs.retention import delete_due_panel_ids, empty_sqlite_log
from studies.models import Erasure, Participant
from studies.models.reminders import Subscription
from studies.participation.erasure import erase
from studies.participation.traces.clearing import clear_traces

logger = logging.getLogger(__name__)

LIFE = timedelta(days=7)
NAME = "before-restore-%Y%m%dT%H%M%S.%fZ"


def keep(replaced: Path, now: datetime) -> Path:
    folder = replaced.rename(settings.HOME / now.strftime(NAME))
    codes = erasure_log.recorded()
    _tidy(folder, now)
    _note_erased(folder, codes)
    return folder


def tidy_replaced_homes(now: datetime) -> None:
    codes = erasure_log.recorded()
    for folder in settings.HOME.glob("before-restore-*"):
        if now - _replaced_at(folder) > LIFE:
            shutil.rmtree(folder)
        elif _tidy(folder, now):
            _note_erased(folder, codes)
        elif codes - erasure_log.recorded(folder):
            logger.warning("Deleted %s: it cannot be read, and may hold someone who has since been erased", folder)
            shutil.rmtree(folder)


def keep_promises(now: datetime) -> int:
    """In a copy of the database that this thread is working on. Returns how many people it still held."""
    if needs_migrating():
        call_command("migrate", interactive=False, verbosity=0)
    codes = erasure_log.recorded()
    leavers = [pk for pk, code in Participant.objects.values_list("pk", "code") if code in codes]
    for pk in leavers:
        erase(Participant.objects.get(pk=pk))
    clear_traces()
    # Also those who joined after this copy was made, in case a later one is restored on another machine.
    Erasure.objects.bulk_create((Erasure(code=code) for code in codes), ignore_conflicts=True)
    delete_due_panel_ids(now)
    Subscription.objects.all().delete()
    empty_sqlite_log()
    return len(leavers)


def _tidy(folder: Path, now: datetime) -> bool:
    """Whether its database could be read."""
    if not (folder / DATABASE).exists():
        return False
    try:
        with working_on(folder / DATABASE):
            keep_promises(now)
    except DatabaseError:
        return False
    return True


def _note_erased(folder: Path, codes: set[str]) -> None:
    erasure_log.record(*codes - erasure_log.recorded(folder), home=folder)


def _replaced_at(folder: Path) -> datetime:
    """From its name, since tidying it changes its time."""
    try:
        return datetime.strptime(folder.name, NAME).replace(tzinfo=UTC)
    except ValueError:
        return datetime.fromtimestamp(folder.stat().st_ctime, UTC)
