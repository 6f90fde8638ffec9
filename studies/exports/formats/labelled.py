"""A table as SPSS and Stata want it: categories as labelled numbers, times as ticks, and text that fits."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from studies.exports.formats import Content
from studies.exports.formats.names import VariableNames
from studies.exports.tables.schema import Column


class Dialect(NamedTuple):
    """Lengths are limits, in bytes of UTF-8."""

    name: int
    text: int
    file_label: int
    column_label: int
    value_label: int
    whole_number_display: str
    time_display: str
    epoch: str
    ticks_a_second: int


def labelled(content: Content, dialect: Dialect) -> dict[str, Any]:
    """The arguments that pyreadstat's writers share. They need the whole table, so each batch is packed as it comes."""
    numbers = {
        column.name: {value: number for number, value in enumerate(content.value_labels[column.name], 1)}
        for column in content.columns
        if column.type == "string"
    }
    table: dict[str, list[NDArray[Any]]] = {column.name: [] for column in content.columns}
    for batch in content.batches():
        for column in content.columns:
            table[column.name].append(_packed(column, batch[column.name], numbers.get(column.name), dialect))
    columns: dict[str, Any] = {}
    labels, value_labels, displays = {}, {}, {}
    variables = VariableNames(dialect.name)
    legal = variables.for_columns([column.name for column in content.columns])
    for column in content.columns:
        name, values, meanings = column.name, np.concatenate(table.pop(column.name)), content.value_labels[column.name]
        label = f"{column.label} (UTC)" if column.type == "datetime" else column.label
        if numbers.get(name):
            meanings = {number: meanings.get(value, value) for value, number in numbers[name].items()}
        pieces = _split(values, dialect.text) if values.dtype == object else [values]
        for part, piece in enumerate(pieces, 1):
            its_name = legal[name] if part == 1 else variables.new(name, f"_p{part}")
            columns[its_name] = pd.Series(piece, dtype=piece.dtype, copy=False)
            labels[its_name] = _shortened(label if part == 1 else f"Part {part} of {name}", dialect.column_label)
        if column.type == "datetime":
            displays[legal[name]] = dialect.time_display
        elif column.type == "integer" or meanings:
            displays[legal[name]] = dialect.whole_number_display
        if meanings:
            value_labels[legal[name]] = {
                value: _shortened(text, dialect.value_label) for value, text in meanings.items()
            }
    return {
        "df": pd.DataFrame(columns, copy=False),
        "file_label": _shortened(content.title, dialect.file_label),
        "column_labels": labels,
        "variable_value_labels": value_labels,
        "variable_format": displays,
    }


def _packed(column: Column, values: "pd.Series[Any]", numbers: dict[str, int] | None, dialect: Dialect) -> NDArray[Any]:
    """One batch of a column, in as little memory as it allows.

    `numbers` has the number of each value of a category. A value that is not in it yet is added.
    """
    if column.type == "datetime":
        # Given times as such, pyreadstat would copy the whole table to convert them.
        since = values.dt.tz_localize(None).to_numpy() - np.datetime64(dialect.epoch)
        second, ticks = np.timedelta64(1, "s"), dialect.ticks_a_second
        fraction = since % second  # converted apart from the whole seconds, so that it loses no precision
        return np.asarray((since - fraction) / second * ticks + fraction / second * ticks)
    if column.type != "string":
        exact = values.to_numpy("float64", na_value=np.nan)
    else:
        codes, distinct = values.factorize()
        texts = np.asarray(distinct, dtype=np.object_)
        if not numbers:
            return np.asarray(texts[codes])
        exact = np.array([numbers.setdefault(text, len(numbers) + 1) if text else np.nan for text in texts])[codes]
    with np.errstate(over="ignore"):
        single = exact.astype("float32")  # half the memory; the file has doubles either way
    return single if np.array_equal(single, exact, equal_nan=True) else exact.astype("float64")


def _split(texts: NDArray[Any], limit: int) -> list[NDArray[Any]]:
    """Text that is too long carries on in further columns."""
    if all(len(text.encode()) <= limit for text in texts if len(text) > limit // 4):
        return [texts]
    first = [_first_piece(text, limit) for text in texts]
    rest = [text[len(piece) :] for text, piece in zip(texts, first, strict=True)]
    return [np.array(first, dtype=np.object_), *_split(np.array(rest, dtype=np.object_), limit)]


def _first_piece(text: str, limit: int) -> str:
    """Never ending in a space, which both formats would drop as padding."""
    piece = text.encode()[:limit].decode(errors="ignore")
    return text if piece == text else piece.rstrip() or piece


def _shortened(label: str, limit: int) -> str:
    """The codebook has it whole."""
    return label if len(label.encode()) <= limit else _first_piece(label, limit - 3) + "..."
