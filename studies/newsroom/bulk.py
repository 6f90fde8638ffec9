"""Many rows at once, with the slow part done before the transaction, because participants wait on its lock."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from studies.models.deleting import WORK_SECONDS, let_writers_in
from studies.models.prepared import for_database

T = TypeVar("T")

MOST_PARAMETERS = 10_000  # in one statement; SQLite allows 32,766
KEYS_PER_QUERY = 500


def chunks(keys: Sequence[T], size: int = KEYS_PER_QUERY) -> Iterator[Sequence[T]]:
    """Few enough at a time to be the parameters of one query."""
    return (keys[start : start + size] for start in range(0, len(keys), size))


def write_in_turns(
    rows: Sequence[T],
    work: Callable[[Sequence[T]], int],
    turn: Callable[[], AbstractContextManager[None]],
    at_once: int,
) -> int:
    """Calls `work` on a few rows at a time, and adds up what it returns. Each `turn` is a transaction, and is short."""
    done, total = 0, 0
    while done < len(rows):
        with turn():
            deadline = time.monotonic() + WORK_SECONDS
            while done < len(rows):
                total += work(rows[done : done + at_once])
                done += at_once
                if time.monotonic() > deadline:
                    break
        if done < len(rows):
            let_writers_in()
    return total


class BulkWrite:
    """`bulk_create` and `bulk_update` turn values into SQL while they write, which takes several times as long."""

    def __init__(self, model: type[models.Model], names: Sequence[str] = ()) -> None:
        self.table = connection.ops.quote_name(model._meta.db_table)
        fields = (field for field in model._meta.concrete_fields if not field.primary_key)
        self.fields = [field for field in fields if not names or field.attname in names]
        self.columns = [connection.ops.quote_name(str(field.column)) for field in self.fields]
        self._defaults = [(field.attname, field.get_default()) for field in self.fields]
        self._database = connections[DEFAULT_DB_ALIAS]

    def row(self, values: Mapping[str, Any]) -> list[Any]:
        """Fields that `values` lacks get their defaults."""
        given = [values.get(name, default) for name, default in self._defaults]
        return for_database(self.fields, given, self._database)

    def insert(self, rows: Sequence[Sequence[Any]], **keys: int) -> int:
        """Skips those that a unique constraint says are there already, and returns how many were new.

        `keys` are further columns, the same in every row, that are known only inside the transaction.
        """
        columns = [*self.columns, *map(connection.ops.quote_name, keys)]
        marks = ", ".join(["%s"] * len(self.columns) + [f"{key:d}" for key in keys.values()])
        added, at_once = 0, MOST_PARAMETERS // len(self.columns)
        with connection.cursor() as cursor:
            for some in chunks(rows, at_once):  # narrow rows take four times as long one by one
                values = ", ".join([f"({marks})"] * len(some))
                sql = f"INSERT INTO {self.table} ({', '.join(columns)}) VALUES {values} ON CONFLICT DO NOTHING"
                cursor.execute(sql, list(chain.from_iterable(some)))
                added += cursor.rowcount
        return added

    def update(self, rows: Mapping[int, Sequence[Any]]) -> int:
        if not rows:
            return 0
        changes = ", ".join(f"{column} = %s" for column in self.columns)
        sql = f"UPDATE {self.table} SET {changes} WHERE id = %s"
        with connection.cursor() as cursor:
            cursor.executemany(sql, [(*row, pk) for pk, row in rows.items()])
            return int(cursor.rowcount)
