"""Telling a full disk from other failures. The system, SQLite and PostgreSQL each report it in their own way."""

import errno
import shutil
import sqlite3

from django.conf import settings

MESSAGE = "The disk is full, so this could not be finished. Free some space, then try again."
POSTGRESQL_DISK_FULL = "53100"
LEAST_FREE_BYTES = 2**20


def home_is_full() -> bool:
    """For pages that only read, and so meet no error."""
    return shutil.disk_usage(settings.HOME).free < LEAST_FREE_BYTES


def reason_for(error: BaseException) -> str:
    return MESSAGE if is_full_disk(error) else str(error)


def is_full_disk(error: BaseException | None) -> bool:
    """Also if that is what led to this error."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        # With no room to grow its log or the log's index, SQLite can report a failed write instead.
        or getattr(error, "sqlite_errorcode", None)
        in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL
        or is_full_disk(error.__cause__ or error.__context__)
    )
