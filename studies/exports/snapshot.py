"""One consistent view of a cohort's data, which makes no participant wait."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from studies.models import Click, Cohort, Exposure, Participant, PendingErasure
from studies.participation.traces.clearing import clear_traces
from studies.protocol import Protocol

BATCH_ROWS, BATCH_ROWS_OF_LONG_TEXTS = 10_000, 500


class ExportError(Exception):
    """A refusal whose message is meant for the researcher."""


class Snapshot:
    """Everything read through it is as it was at `time`."""

    def __init__(self, cohort: Cohort, reader: BaseDatabaseWrapper) -> None:
        self.cohort, self._reader, self.time = cohort, reader, timezone.now()
        # The first read is what fixes the view.
        found = self.rows(Cohort.objects.filter(pk=cohort.pk).values_list("version"))
        if not found:
            raise ExportError("This data has just been deleted or replaced.")
        [(latest,)] = found
        self.protocols = {number: cohort.protocol_at(number) for number in range(1, latest + 1)}
        self.protocol: Protocol = self.protocols[latest]

    def batches(self, query: "QuerySet[Any, Any]", long_texts: bool = False) -> Iterator[list[tuple[Any, ...]]]:
        """A values_list's rows as the driver gives them, without Django's conversion of each value."""
        sql, parameters = self._compiled(query)
        with self._reader.chunked_cursor() as cursor:
            cursor.execute(sql, parameters)
            while batch := cursor.fetchmany(BATCH_ROWS_OF_LONG_TEXTS if long_texts else BATCH_ROWS):
                yield batch

    def rows(self, query: "QuerySet[Any, Any]") -> list[tuple[Any, ...]]:
        return [row for batch in self.batches(query) for row in batch]

    def count(self, query: "QuerySet[Any, Any]") -> int:
        sql, parameters = self._compiled(query.order_by())
        with self._reader.cursor() as cursor:
            cursor.execute(f"SELECT COUNT(*) FROM ({sql}) AS counted", parameters)
            return int(cursor.fetchone()[0])

    def _compiled(self, query: "QuerySet[Any, Any]") -> tuple[str, Any]:
        sql, parameters = query.query.get_compiler(connection=self._reader, elide_empty=False).as_sql()
        return sql, parameters

    # Looking these up in memory is several times quicker than joining them to a million exposures.
    @cached_property
    def codes(self) -> dict[int, str]:
        return dict(self.rows(Participant.objects.filter(cohort=self.cohort).values_list("id", "code")))

    @cached_property
    def groups(self) -> dict[int, str]:
        return dict(self.rows(Participant.objects.filter(cohort=self.cohort).values_list("id", "group")))

    @cached_property
    def clicked(self) -> set[int]:
        return {row[0] for row in self.rows(Click.objects.filter(cohort=self.cohort).values_list("exposure_id"))}

    @cached_property
    def cards_and_popups(self) -> dict[tuple[int, str], tuple[int, int]]:
        """By participant and step."""
        by_step = Exposure.objects.filter(participant__in=self.cohort.participants.all()).values_list(
            "participant_id", "step"
        )
        rows = self.rows(by_step.annotate(cards=Count("*"), opens=Sum("popup_opens")))
        return {(participant, step): (cards, opens) for participant, step, cards, opens in rows}


@contextmanager
def snapshot_of(cohort: Cohort) -> Iterator[Snapshot]:
    """It never shows an erasure half done: one that is pending is finished first."""
    while True:
        clear_traces(cohort)
        with _reading(cohort) as snapshot:
            if not snapshot.rows(PendingErasure.objects.filter(cohort=cohort).values_list("pk")):
                yield snapshot
                return


@contextmanager
def _reading(cohort: Cohort) -> Iterator[Snapshot]:
    """A read transaction on its own connection: atomic() would take SQLite's write lock, and a job must still write."""
    if connection.in_atomic_block:  # no other connection could see what the caller has written
        yield Snapshot(cohort, connections[DEFAULT_DB_ALIAS])
        return
    reader = connections.create_connection(DEFAULT_DB_ALIAS)
    try:
        if reader.vendor == "sqlite":
            reader.cursor().execute("BEGIN DEFERRED")
        else:
            reader.set_autocommit(False)
            reader.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield Snapshot(cohort, reader)
    finally:
        reader.close()
