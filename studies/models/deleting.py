"""Deleting much, without keeping participants from the database."""

import time
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from studies.models.study import Cohort

WORK_SECONDS = 0.2
PAUSE_SECONDS = 0.11  # a writer that waits for SQLite's lock tries again every 0.1 s


def let_writers_in() -> None:
    """Call between two transactions of a long piece of work."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE_SECONDS)


def delete_gradually(rows: "QuerySet[Any]", at_once: int) -> None:
    """In many short transactions, so call it outside any. If it is interrupted, some rows remain."""
    pause_at = time.monotonic() + WORK_SECONDS
    while batch := list(rows.values_list("pk", flat=True)[:at_once]):
        rows.model._base_manager.filter(pk__in=batch).only("pk").delete()
        if time.monotonic() > pause_at:
            let_writers_in()
            pause_at = time.monotonic() + WORK_SECONDS


def delete_cohort(cohort: Cohort) -> None:
    delete_gradually(cohort.background.all(), at_once=5_000)
    delete_gradually(cohort.pool.all(), at_once=5_000)
    delete_gradually(cohort.participants.all(), at_once=10)
    cohort.delete()
