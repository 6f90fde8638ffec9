"""Putting a backup in a home's place, without bringing back anyone who was erased there."""

import shutil
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.utils import timezone

from newsexplain.backups.archive import DATABASE, FILES, contents, is_backup, unpack
from newsexplain.backups.databases import copy_to_file, load_into_postgresql, working_on
from newsexplain.backups.replaced import LIFE, keep, keep_promises
from newsexplain.home import HALF_RESTORED, STAGED, locked, prepare_database
from studies import erasure_log
from studies.jobs import lease
from studies.jobs.queue import INTERRUPTED
from studies.models import Collection, Erasure, Job, Lease, Study

NO_ADDRESSES = "A backup holds no e-mail addresses, so anyone who wants reminders must give theirs again."
SQLITE_FILES = (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm")


def restore(backup: Path) -> list[str]:
    """Returns what was done. The home is touched only once the backup has been checked and made ready beside it."""
    if not backup.is_file():
        raise CommandError(f"there is no file {backup}")
    if not is_backup(backup):
        raise CommandError(f"{backup} is not a whole backup made by `newsexplain backup`")
    staged = settings.HOME / STAGED
    with locked("in-use", locks.LOCK_EX | locks.LOCK_NB) as alone:
        if not alone:
            raise CommandError(f"a server or another command is using {settings.HOME}; stop it first")
        worth_keeping = _take_leave_of_database()
        shutil.rmtree(staged, ignore_errors=True)
        try:
            unpack(backup, staged)
            report = _make_ready(staged)
            replaced = _swap_in(staged)
        finally:
            shutil.rmtree(staged, ignore_errors=True)
        if worth_keeping:
            kept = keep(replaced, timezone.now())
            report.append(f"What it replaced is kept for {LIFE.days} days as a home of its own: {kept}")
        else:
            shutil.rmtree(replaced)
    return report


def _take_leave_of_database() -> bool:
    """Notes whom it has erased, and says whether it may hold anything. A broken SQLite file is no obstacle."""
    interrupted = (settings.HOME / HALF_RESTORED).exists()
    if connection.vendor == "postgresql":
        prepare_database()
        if lease.is_held_by_another(lease.holder_name(), timezone.now()):
            raise CommandError("another server is using this database; stop it first, or wait a minute if it crashed")
        return _note_erasures() or interrupted
    if not (settings.HOME / DATABASE).exists():
        return interrupted
    try:
        return _note_erasures() or interrupted
    except DatabaseError:
        return True
    finally:
        connection.close()


def _note_erasures() -> bool:
    erasure_log.record(*Erasure.objects.values_list("code", flat=True))
    return Study.objects.exists() or Collection.objects.exists()


def _make_ready(staged: Path) -> list[str]:
    if (their_log := staged / erasure_log.FILE_NAME).exists():
        erasure_log.record(*their_log.read_text().split())
    with working_on(staged / DATABASE) as file:
        if file.cursor().execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise CommandError("the database in this backup is damaged")
        erased = keep_promises(timezone.now())
        Lease.objects.all().delete()
        unfinished = Job.unfinished()
        unfinished.update(state=Job.State.FAILED, message=INTERRUPTED, finished_at=timezone.now())
        return [f"Restored {settings.HOME} ({contents()}). Participants erased again: {erased:,}.", NO_ADDRESSES]


def _swap_in(staged: Path) -> Path:
    """Returns the folder of what was replaced. While it has its first name, nothing else will open the home."""
    on_sqlite, replaced = connection.vendor == "sqlite", settings.HOME / HALF_RESTORED
    is_second_try = replaced.exists()
    replaced.mkdir(mode=0o700, exist_ok=True)
    if not on_sqlite:
        try:
            if not is_second_try:
                copy_to_file(replaced / DATABASE)
            load_into_postgresql(staged / DATABASE)
        except BaseException:
            if not is_second_try:
                shutil.rmtree(replaced)
            raise
    for name in (*FILES, *(SQLITE_FILES if on_sqlite else ())):
        present, old, new = settings.HOME / name, replaced / name, staged / name
        if name == "secret-key" and not new.exists():  # it came from the environment
            continue
        if present.exists():
            # On a second try, what was first set aside is the original.
            present.rename(staged / f"superseded-{name}" if old.exists() else old)
        if new.exists():
            new.rename(present)
    shutil.rmtree(settings.HOME / "exports", ignore_errors=True)  # of data that is no longer here
    return replaced
