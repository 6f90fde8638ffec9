"""JSON and JSON Lines, whose records name their own columns."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from recommender.tabular.headers import Wanted, head_of
from recommender.tabular.table import Grid, Layout, ListCell, Problem, Row, TableError

JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(r"\s*(?:\[\s*)?(?:\{\s*[\"}']|\]\s*$)")
WHITE_SPACE = re.compile(r"\s*")
WRAPPERS = ("columns", "fields", "attributes", "_source", "data", "node")  # their keys count as the record's own
STANDS_FOR_OBJECT = ("name", "rendered", "main", "url", "source_url", "src", "href", "title", "value", "$date", "$oid")
USUAL_LISTS = ("articles", "items", "results", "docs", "rows", "records")
DEEPEST, MOST_KEYS, ROWS_SHOWN = 4, 1000, 6

Records = Iterable[tuple[int, Any]]


def json_grids(text: str, file: str, wanted: Wanted, layout: Layout) -> list[Grid]:
    """One for each list of objects or of rows in it."""
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*(?:\[|\{\s*\n)", text):
            raise TableError(f"{file} is not valid JSON: {error}.") from error
        problems: list[Problem] = []
        return [_json_grid(_json_lines(text, file, problems), file, wanted, problems)]
    if isinstance(document, list):
        return [_list_grid(list(zip(_item_lines(text), document, strict=False)), file, wanted, layout)]
    if isinstance(document, dict) and (records := _records_in_object(document, wanted)):
        return [_json_grid(enumerate(records, 1), file, wanted, [])]
    grids = [_list_grid(list(enumerate(items, 1)), file, wanted, layout, path) for path, items in _lists(document)]
    # The document may be one record, with lists of its authors or tags, or may only describe the list that it holds.
    whole = _json_grid([(1, document)], file, wanted, [])
    holds_usual_list = any(grid.sheet.rpartition(".")[2] in USUAL_LISTS for grid in grids)
    return grids if holds_usual_list else [*grids, whole]


def _records_in_object(document: dict[str, Any], wanted: Wanted) -> list[Any]:
    """Those of a table that was written column by column or by its keys, as pandas and R do. Otherwise none."""
    values = list(document.values())
    names, rows = document.get("columns"), document.get("data")
    if _is_list_of(names, str) and _is_list_of(rows, list):
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    if _are_columns(values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if not _is_list_of(values, dict):
        return []
    keys = list(values[0])
    if all(list(column) == keys for column in values) and all(map(str.isdecimal, keys)):
        return [{name: column[key] for name, column in document.items()} for key in keys]
    shapes = {tuple(record) for record in values}
    if len(values) > 1 and not any(wanted.missing(wanted.positions(shape)) for shape in shapes):
        return [{"key": key} | record for key, record in document.items()]
    return []


def _are_columns(values: list[Any]) -> bool:
    """Equally long lists of cells, as opposed to a list of records or of rows."""
    if not _is_list_of(values, list) or len(set(map(len, values))) > 1:
        return False
    first_cells = {type(column[0]) for column in values if column}
    return str in first_cells and dict not in first_cells


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _list_grid(items: list[tuple[int, Any]], file: str, wanted: Wanted, layout: Layout, path: str = "") -> Grid:
    """A list of lists is a sheet, whose header is one of its rows."""
    if not _is_list_of([item for _, item in items], list):
        return _json_grid(items, file, wanted, [], path)
    rows = [(number, [cell_of(value) for value in item]) for number, (_, item) in enumerate(items, 1)]
    return Grid(head_of(rows, layout), lambda first: rows[first - 1 :], sheet=path)


def _lists(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        yield ".".join(path), value
    elif isinstance(value, dict) and len(path) < DEEPEST:
        for key, inner in islice(value.items(), MOST_KEYS):
            yield from _lists(inner, (*path, key))


def _item_lines(text: str) -> Iterator[int]:
    """The line on which each item of a valid JSON array starts."""
    decoder, line, counted, end = json.JSONDecoder(strict=False), 1, 0, text.index("[")
    while True:
        start = _after_space(text, end + 1)
        if text[start : start + 1] in ("]", ""):
            return
        line, counted = line + text.count("\n", counted, start), start
        yield line
        end = _after_space(text, decoder.raw_decode(text, start)[1])


def _after_space(text: str, position: int) -> int:
    space = WHITE_SPACE.match(text, position)
    return space.end() if space else position


def _numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    # Not splitlines, which also splits at separators that may stand inside a string.
    lines = (line[1] for line in re.finditer("(.*)\n?" if "\n" in text else "([^\r]*)\r?", text))
    return ((number, line) for number, line in enumerate(lines, start=1) if line.strip())


def _json_lines(text: str, file: str, problems: list[Problem]) -> Records:
    for number, line in _numbered_lines(text):
        try:
            yield number, json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            problems.append(Problem(file, number, f"not valid JSON ({getattr(error, 'msg', 'too deep or too long')})"))


def _json_grid(records: Records, file: str, wanted: Wanted, problems: list[Problem], path: str = "") -> Grid:
    flat: list[tuple[int, dict[str, str]]] = []
    for line, record in records:
        if isinstance(record, dict):
            flat.append((line, _flattened(record)))
        else:
            problems.append(Problem(file, line, 'not an object such as {"title": "…"}'))
    shapes = dict.fromkeys(tuple(record) for _, record in flat)
    header = list(dict.fromkeys(key for keys in shapes for key in keys))
    if len(header) > MOST_KEYS:
        raise TableError(f"{file} has more than {MOST_KEYS:,} different keys, so it is not a list of like records.")
    # Files that were joined may mix their names, so a record that lacks a column's key is matched by its own keys.
    positions = wanted.positions(header)
    stand_ins = {
        keys: {
            header[positions[column]]: keys[at]
            for column, at in wanted.positions(keys).items()
            if column in positions and header[positions[column]] not in keys and column not in wanted.chosen
        }
        for keys in shapes
    }

    def rows_from(_: int) -> Iterator[Row]:
        for line, record in flat:
            renamed = {key: record[own] for key, own in stand_ins[tuple(record)].items()}
            yield line, [record.get(key) or renamed.get(key, "") for key in header]

    return Grid(list(islice(rows_from(1), ROWS_SHOWN)), rows_from, header, sheet=path, problems=problems)


def _flattened(record: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, str]:
    """An object inside it gives a column for each key, named like byline.original."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if not isinstance(value, dict) or depth == DEEPEST:
            cells[prefix + key] = cell_of(value)
        elif key in WRAPPERS:
            inner = _flattened(value, prefix, depth + 1)
            cells |= {f"{key}.{name}" if name in record else name: cell for name, cell in inner.items()}
        elif value.keys().isdisjoint(STANDS_FOR_OBJECT):
            cells |= _flattened(value, f"{prefix}{key}.", depth + 1)
        else:
            cells[prefix + key] = cell_of(value)
    return cells


def cell_of(value: Any, depth: int = 0) -> str:
    """Any value of a record as the text of one cell."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    if value is None or value != value or depth > DEEPEST:  # NaN is what pandas writes for an empty cell
        return ""
    if isinstance(value, dict):
        return cell_of(next((value[key] for key in STANDS_FOR_OBJECT if value.get(key)), None), depth + 1)
    if isinstance(value, list):
        return ListCell([part for item in value if (part := cell_of(item, depth + 1))])
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return ""
    if isinstance(value, date):
        return value.isoformat()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
