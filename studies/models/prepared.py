"""Statements whose SQL is written once, for the queries that run on every participant's request.

The ORM spends five to ten times longer composing such a query than the database spends running it. Dates and JSON
still go through their fields' own conversions, so these behave like the ORM on both databases.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Sized
from functools import cache, cached_property
from types import NoneType
from typing import Any, Generic, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import DateTimeField, Field, JSONField, Model
from django.db.models.base import ModelState
from django.db.models.sql import Query

M = TypeVar("M", bound=Model)
T = TypeVar("T")
PLAIN = {int, float, bool, str, NoneType}  # need no conversion, since our JSON fields hold only lists and objects


def run(sql: str, parameters: Sequence[Any] | dict[str, Any]) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []


class Statement(ABC, Generic[T]):
    """A SELECT whose condition is given as SQL."""

    def __init__(self, model: type[Model], where: str) -> None:
        self.model, self.where = model, where

    def all(self, *parameters: Any) -> list[T]:
        return self._fetch(self.where, parameters)

    def first(self, *parameters: Any) -> T | None:
        return next(iter(self.all(*parameters)), None)

    def with_ids(self, ids: Collection[int]) -> list[T]:
        return self._fetch(f"{self.model._meta.db_table}.id IN ({_marks(ids)})", list(ids)) if ids else []

    @abstractmethod
    def _query(self) -> Query: ...

    @abstractmethod
    def _result(self, row: list[Any]) -> T: ...

    def _fetch(self, where: str, parameters: Sequence[Any]) -> list[T]:
        select, converters = self._compiled
        connection = connections[DEFAULT_DB_ALIAS]
        # By name, since Django's SQLite backend searches the whole long statement for positional ones at every call.
        named = {f"p{place}": value for place, value in enumerate(parameters)}
        condition = where % tuple(f"%({name})s" for name in named)
        found = []
        for row in map(list, run(f"{select} WHERE {condition}", named)):
            for index, column, convert in converters:
                row[index] = convert(row[index], column, connection)
            found.append(self._result(row))
        return found

    @cached_property
    def _compiled(self) -> tuple[str, list[tuple[int, Any, Callable[..., Any]]]]:
        """The SQL before its WHERE, and each conversion that a row needs, with its column's index and expression."""
        compiler: Any = self._query().get_compiler(DEFAULT_DB_ALIAS)
        sql, _ = compiler.as_sql()
        converters = compiler.get_converters([column for column, _, _ in compiler.select])
        return sql, [(index, column, each) for index, (chain, column) in converters.items() for each in chain]


class Select(Statement[M]):
    """Whole rows of a model, and of the one that its foreign key `related` points to.

    Fields in `defer`, named as for the ORM's method, are fetched only if they are used.
    """

    def __init__(self, model: type[M], where: str = "", related: str = "", defer: tuple[str, ...] = ()) -> None:
        super().__init__(model, where)
        self.related, self.defer = related, defer

    def _query(self) -> Query:
        rows = self.model._base_manager.defer(*self.defer)
        return (rows.select_related(self.related) if self.related else rows).query

    def _result(self, row: list[Any]) -> M:
        values = iter(row)
        found: M = _loaded(self.model, _attributes(self.model, self.defer, ""), values)
        if self.related:
            key: Any = self.model._meta.get_field(self.related)
            names = _attributes(key.related_model, self.defer, f"{self.related}__")
            key.set_cached_value(found, _loaded(key.related_model, names, values))
        return found


class Columns(Statement[T]):
    """Some of a model's columns, as the named tuple whose fields name them."""

    def __init__(self, model: type[Model], record: type[T], where: str = "") -> None:
        super().__init__(model, where)
        self.record: Any = record

    def _query(self) -> Query:
        return self.model._base_manager.values_list(*self.record._fields).query

    def _result(self, row: list[Any]) -> T:
        return cast(T, self.record._make(row))


def _loaded(model: type[Model], attributes: list[str], values: Iterator[Any]) -> Any:
    """Made as unpickling makes it, without the constructor's checks and signals."""
    row = model.__new__(model)
    row._state = ModelState()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    row.__dict__.update(zip(attributes, values, strict=False))
    return row


@cache
def _attributes(model: type[Model], deferred: tuple[str, ...], prefix: str) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if prefix + field.name not in deferred]


def _marks(values: Sized) -> str:
    return ", ".join(["%s"] * len(values))


def for_database(
    fields: "Iterable[Field[Any, Any]]", values: Iterable[Any], database: BaseDatabaseWrapper
) -> list[Any]:
    """As each field would save its value, without the checks that take longer than the saving."""
    return [
        value if type(value) in PLAIN else _converted(field, value, database)
        for field, value in zip(fields, values, strict=True)
    ]


def _converted(field: "Field[Any, Any]", value: Any, database: BaseDatabaseWrapper) -> Any:
    if isinstance(field, DateTimeField):
        return database.ops.adapt_datetimefield_value(value)
    if isinstance(field, JSONField):
        return database.ops.adapt_json_value(value, field.encoder)
    return field.get_db_prep_save(value, database)


def insert(*rows: Model) -> None:
    """Saves new rows and gives them their ids."""
    for row in rows:
        sql, fields = _insert_statement(type(row))
        [(row.pk,)] = run(sql, _values(row, fields))
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: Model, names: tuple[str, ...]) -> None:
    """Saves the named fields."""
    start, fields = _update_statement(type(row), names)
    run(f"{start} WHERE id = %s RETURNING id", [*_values(row, fields), row.pk])


def update_if_unchanged(row: Model, names: tuple[str, ...], revision: int) -> bool:
    """Saves the named fields and counts the row's revision up, unless somebody else has done so first."""
    start, fields = _update_statement(type(row), names)
    sql = f"{start}, revision = revision + 1 WHERE id = %s AND revision = %s RETURNING id"
    return bool(run(sql, [*_values(row, fields), row.pk, revision]))


def _values(row: Model, fields: "list[Field[Any, Any]]") -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return for_database(fields, [getattr(row, field.attname) for field in fields], connection)


@cache
def _insert_statement(model: type[Model]) -> "tuple[str, list[Field[Any, Any]]]":
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), _marks(fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks}) RETURNING id", fields


@cache
def _update_statement(model: type[Model], names: tuple[str, ...]) -> "tuple[str, list[Field[Any, Any]]]":
    fields = [field for field in model._meta.concrete_fields if field.attname in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {changes}", fields
