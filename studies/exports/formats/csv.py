"""CSV, streamed."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from studies.exports.formats import Content
from studies.exports.safe_csv import header_line, lines, text_cell
from studies.exports.tables.schema import Type

TIME_FORMAT = "%Y-%m-%dT%H:%M:%S.%f%z"


def iso_times(times: "pd.Index[Any]") -> list[str]:
    in_utc = pd.DatetimeIndex(times).tz_localize(None).to_numpy()
    return [f"{time}+00:00" for time in np.datetime_as_string(in_utc, unit="us").tolist()]


WRITTEN: "dict[Type, Callable[[pd.Index[Any]], list[str]]]" = {
    "string": lambda values: list(map(text_cell, values.tolist())),
    "integer": lambda values: list(map(str, values.tolist())),
    "number": lambda values: [repr(value).removesuffix(".0") for value in values.tolist()],
    "boolean": lambda values: [str(int(value)) for value in values.tolist()],
    "datetime": iso_times,
}


def write(path: Path, content: Content) -> None:
    for _ in write_in_passing(path, content):
        pass


def write_in_passing(path: Path, content: Content) -> Iterator[pd.DataFrame]:
    """Hands each batch on, so that a table is read once for this and another format."""
    with path.open("wb") as file:
        file.write(header_line(column.name for column in content.columns))
        for batch in content.batches():
            cells = (each_distinct(batch[column.name], WRITTEN[column.type]) for column in content.columns)
            file.write(lines(zip(*cells, strict=True)))
            yield batch


def each_distinct(
    values: "pd.Series[Any]", convert: "Callable[[pd.Index[Any]], list[str]]", missing: str = ""
) -> list[str]:
    """Converts each distinct value once, since most columns have few."""
    codes, distinct = values.factorize()
    converted: list[str] = np.array([*convert(pd.Index(distinct)), missing], dtype=np.object_)[codes].tolist()
    return converted
