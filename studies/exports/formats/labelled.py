"""A table as SPSS and Stata want it: categories as labelled numbers, times without a zone, and text that fits."""

from typing import Any, NamedTuple

import pandas as pd

from studies.exports.formats import Content


class Limits(NamedTuple):
    """In bytes of UTF-8."""

    text: int
    file_label: int
    column_label: int
    value_label: int


def labelled(content: Content, limits: Limits) -> dict[str, Any]:
    """The arguments that pyreadstat's writers share."""
    table = pd.concat(content.batches(), ignore_index=True)
    columns: dict[str, Any] = {}
    labels, value_labels = {}, {}
    for column in content.columns:
        name, values, meanings = column.name, table.pop(column.name), content.value_labels[column.name]
        label = f"{column.label} (UTC)" if column.type == "datetime" else column.label
        if column.type == "string" and meanings:
            meanings = {**meanings, **{found: found for found in values.unique() if found and found not in meanings}}
            values = values.map({value: number for number, value in enumerate(meanings, 1)})
            meanings = dict(enumerate(meanings.values(), 1))
        if column.type == "datetime":
            pieces = [values.dt.tz_localize(None)]
        elif column.type == "string" and not meanings:
            pieces = _split(values, limits.text)
        else:
            pieces = [values.astype("float64")]
        for part, piece in enumerate(pieces, 1):
            its_name = name if part == 1 else f"{name[:27]}_p{part}"
            while part > 1 and (its_name in columns or its_name in table):
                its_name += "x"
            columns[its_name] = piece
            labels[its_name] = _shortened(label if part == 1 else f"Part {part} of {name}", limits.column_label)
        if meanings:
            value_labels[name] = {value: _shortened(text, limits.value_label) for value, text in meanings.items()}
    return {
        "df": pd.DataFrame(columns, copy=False),
        "file_label": _shortened(content.title, limits.file_label),
        "column_labels": labels,
        "variable_value_labels": value_labels,
    }


def whole_numbers(content: Content) -> list[str]:
    """The columns to display without decimals."""
    return [column.name for column in content.columns if column.type == "integer" or content.value_labels[column.name]]


def _split(texts: "pd.Series[Any]", limit: int) -> "list[pd.Series[Any]]":
    """Text that is too long carries on in further columns."""
    if all(len(text.encode()) <= limit for text in texts[texts.str.len() > limit // 4]):
        return [texts]
    first = texts.map(lambda text: _first_piece(text, limit))
    rest = pd.Series([text[len(piece) :] for text, piece in zip(texts, first, strict=True)], dtype="str")
    return [first, *_split(rest, limit)]


def _first_piece(text: str, limit: int) -> str:
    """Never ending in a space, which both formats would drop as padding."""
    piece = text.encode()[:limit].decode(errors="ignore")
    return text if piece == text else piece.rstrip() or piece


def _shortened(label: str, limit: int) -> str:
    """The codebook has it whole."""
    return label if len(label.encode()) <= limit else _first_piece(label, limit - 3) + "..."
