"""Statements whose SQL is written once, for the queries that run on every participant's request.

The ORM spends five to ten times longer composing such a query than the database spends running it. Values still go
through each field's own conversions, so these behave like the ORM on both databases.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)


def run(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []


def columns_by_id(model: type[Model], names: Sequence[str], ids: Collection[int]) -> list[tuple[Any, ...]]:
    """For text and whole numbers, which need no conversion."""
    marks = ", ".join(["%s"] * len(ids))
    return run(f"SELECT {', '.join(names)} FROM {model._meta.db_table} WHERE id IN ({marks})", list(ids))


class Select(Generic[M]):
    """Whole rows of a model, and of the one that its foreign key `related` points to."""

    def __init__(self, model: type[M], where: str, related: str = "") -> None:
        self.model, self.where, self.related = model, where, related

    def all(self, *parameters: Any) -> list[M]:
        sql, converters, other = self._compiled
        connection, own = connections[DEFAULT_DB_ALIAS], len(self.model._meta.concrete_fields)
        found = []
        for row in map(list, run(sql, parameters)):
            for index, column, convert in converters:
                row[index] = convert(row[index], column, connection)
            found.append(self.model.from_db(DEFAULT_DB_ALIAS, (), row[:own]))
            if other:
                setattr(found[-1], self.related, other.from_db(DEFAULT_DB_ALIAS, (), row[own:]))
        return found

    def first(self, *parameters: Any) -> M | None:
        return next(iter(self.all(*parameters)), None)

    @cached_property
    def _compiled(self) -> tuple[str, list[tuple[int, Any, Callable[..., Any]]], type[Model] | None]:
        rows = self.model._default_manager.all()
        compiler: Any = (rows.select_related(self.related) if self.related else rows).query.get_compiler(
            DEFAULT_DB_ALIAS
        )
        sql, _ = compiler.as_sql()
        converters = compiler.get_converters([column for column, _, _ in compiler.select])
        flat = [(index, column, each) for index, (chain, column) in converters.items() for each in chain]
        other: Any = self.model._meta.get_field(self.related).related_model if self.related else None
        return f"{sql} WHERE {self.where}", flat, other


def insert(*rows: Model) -> None:
    """Saves new rows and gives them their ids."""
    for row in rows:
        sql, fields = _insert_statement(type(row))
        [(row.pk,)] = run(sql, _values(row, fields))
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update_if_unchanged(row: Model, names: tuple[str, ...], revision: int) -> bool:
    """Saves the named fields and counts the row's revision up, unless somebody else has done so first."""
    sql, fields = _update_statement(type(row), names)
    return bool(run(sql, [*_values(row, fields), row.pk, revision]))


def _values(row: Model, fields: "list[Field[Any, Any]]") -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]


@cache
def _insert_statement(model: type[Model]) -> "tuple[str, list[Field[Any, Any]]]":
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks}) RETURNING id", fields


@cache
def _update_statement(model: type[Model], names: tuple[str, ...]) -> "tuple[str, list[Field[Any, Any]]]":
    fields = [field for field in model._meta.concrete_fields if field.name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    where = "id = %s AND revision = %s"
    return f"UPDATE {model._meta.db_table} SET {changes}, revision = revision + 1 WHERE {where} RETURNING id", fields
