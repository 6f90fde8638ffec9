"""Copying the database into a SQLite file, and back out of one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model
from django.db.utils import ConnectionHandler

from newsexplain.environment import sqlite_database
from studies.models.prepared import for_database

BATCH_ROWS = 2_000


@contextmanager
def working_on(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """For this block, this thread's models are those in the file."""
    usual = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = other = ConnectionHandler({DEFAULT_DB_ALIAS: sqlite_database(path)})["default"]
    try:
        yield other
    finally:
        other.close()
        connections[DEFAULT_DB_ALIAS] = usual


def copy_to_file(path: Path) -> None:
    """As it was at one moment. Nobody who is writing has to wait."""
    live = connections[DEFAULT_DB_ALIAS]
    if live.vendor == "sqlite":
        live.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            live.connection.backup(copy)
        return
    with transaction.atomic():
        live.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        with working_on(path) as file:
            call_command("migrate", interactive=False, verbosity=0)
            with transaction.atomic():
                _replace_rows(live, file)


def load_into_postgresql(path: Path) -> None:
    """In one transaction, so that a failure leaves what was there."""
    live = connections[DEFAULT_DB_ALIAS]
    with transaction.atomic(), working_on(path) as file:
        _replace_rows(file, live)
        for statement in live.ops.sequence_reset_sql(no_style(), _models()):
            live.cursor().execute(statement)


def _models() -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _replace_rows(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Tables can come in any order, because foreign keys are checked on commit."""
    quote, cursor = target.ops.quote_name, target.cursor()
    for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in _models()]):
        cursor.execute(statement)
    for model in _models():
        fields = model._meta.concrete_fields
        columns, slots = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
        query = model._base_manager.order_by().values_list(*(field.attname for field in fields)).query
        rows = query.get_compiler(connection=source).results_iter(chunked_fetch=True, chunk_size=BATCH_ROWS)
        converted, table = (for_database(fields, row, target) for row in rows), quote(model._meta.db_table)
        if target.vendor == "postgresql":
            with target.wrap_database_errors, cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in converted:
                    copy.write_row(row)
        else:
            while batch := list(islice(converted, BATCH_ROWS)):
                cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({slots})", batch)
