"""CSV, streamed."""

from collections.abc import Callable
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
    with path.open("wb") as file:
        file.write(header_line(column.name for column in content.columns))
        for batch in content.batches():
            cells = (each_distinct(batch[column.name], WRITTEN[column.type]) for column in content.columns)
            file.write(lines(zip(*cells, strict=True)))


def each_distinct(values: "pd.Series[Any]", convert: "Callable[[pd.Index[Any]], list[Any]]") -> list[Any]:
    """Converts each distinct value once, since most columns have few. A missing value becomes empty text."""
    codes, distinct = values.factorize()
    converted: list[Any] = np.array([*convert(pd.Index(distinct)), ""], dtype=np.object_)[codes].tolist()
    return converted
