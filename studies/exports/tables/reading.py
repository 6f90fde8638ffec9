"""From a declared table to DataFrames, a batch at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Field, IntegerField, TextField
from django.db.models.functions import Cast

from studies.exports.snapshot import Snapshot
from studies.exports.tables.schema import COHORT, Column, Source, Table

# Building a datetime, a bool or a parsed JSON value for each cell would cost more than the query.
CASTS: "dict[str, Field[Any, Any]]" = {"datetime": TextField(), "string": TextField(), "boolean": IntegerField()}


def read_table(snapshot: Snapshot, table: Table, names: Sequence[str] | None = None) -> pd.DataFrame:
    declared = {column.name: column for column in table.columns}
    return pd.concat(batches(snapshot, table, [declared[name] for name in names or declared]), ignore_index=True)


def batches(snapshot: Snapshot, table: Table, columns: Sequence[Column]) -> Iterator[pd.DataFrame]:
    """At least one, so that an empty table still has its columns."""
    if table.compute:
        computed = table.compute(snapshot).assign(**{COHORT.name: snapshot.cohort.kind})
        yield pd.DataFrame({column.name: _typed(column, computed[column.name]) for column in columns})
        return
    wanted = [_selected(column) for column in columns]
    selected = list(dict.fromkeys(source for sources in wanted for source in sources)) or ["pk"]
    places = [[selected.index(source) for source in sources] for sources in wanted]

    def convert(batch: list[tuple[Any, ...]]) -> pd.DataFrame:
        cells = np.array(batch, dtype=object).reshape(len(batch), len(selected))
        typed = {
            column.name: _typed(column, _values(snapshot, column, cells, its_places))
            for column, its_places in zip(columns, places, strict=True)
        }
        return pd.DataFrame(typed, copy=False)

    has_bodies = any(column.name == "body" for column in columns)
    found = snapshot.batches(table.rows(snapshot.cohort).values_list(*selected), long_texts=has_bodies)
    yield convert(next(found, []))
    yield from map(convert, found)


def _selected(column: Column) -> tuple[Source, ...]:
    if column.derive or column.type not in CASTS:
        return column.sources
    return (Cast(column.sources[0], CASTS[column.type]),)


def _values(snapshot: Snapshot, column: Column, cells: Any, places: list[int]) -> "pd.Series[Any]":
    sources = [pd.Series(cells[:, place], dtype=object, copy=False) for place in places]
    if not column.derive:
        return sources[0]
    return pd.Series(column.derive(snapshot, *sources), index=pd.RangeIndex(len(cells)), dtype=object)


def _typed(column: Column, values: "pd.Series[Any]") -> "pd.Series[Any]":
    match column.type:
        case "string":
            return values.astype("str").fillna("")
        case "datetime":
            return pd.to_datetime(values, format="ISO8601", utc=True, cache=False).dt.as_unit("us")
        case "number":
            return values.astype("float64")
        case "boolean":
            return values.astype("float64").astype("boolean") if column.optional else values.astype("bool")
        case "integer":
            return values.astype("float64").astype("Int64") if column.optional else values.astype("int64")
