"""Questions from a spreadsheet's rows. One bad row refuses them all, so none goes missing unnoticed."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from pydantic import ValidationError

from recommender.tabular import NO_HEADER, InputTable, Layout, TableError, match_headers, parse_table
from recommender.tabular.reading import outline_of
from studies.console.builder.edits import free_name
from studies.console.builder.item_cells import KINDS, NO, BadCell, settings_of_row
from studies.console.builder.table_import import PASTE, TableRead, faults_of
from studies.protocol.questions import Item
from studies.protocol.reference import settings_of
from studies.protocol.steps.asking import MOST_ITEMS

MOST_OPTION_COLUMNS = 20
OPTION_COLUMNS = {
    f"option {n}": (f"option {n}", f"label {n}", f"choice {n}", f"answer {n}", f"anchor {n}")
    for n in range(1, MOST_OPTION_COLUMNS + 1)
}
END_COLUMNS = {
    "low label": ("low label", "left label", "low anchor", "left anchor", "low end"),
    "high label": ("high label", "right label", "high anchor", "right anchor", "high end"),
}
COLUMNS = {
    "text": (
        *("text", "question text", "item text", "item wording", "question wording", "wording", "field label"),
        *("statement", "question", "prompt", "frage", "domanda", "item", "questions", "statements", "items"),
    ),
    "name": ("name", "id", "variable", "variable name", "variable / field name", "code", "item id", "item", "question"),
    "kind": ("kind", "type", "question type", "item type", "field type"),
    "options": (
        *("options", "labels", "choices", "answers", "responses", "response options", "anchors"),
        "choices, calculations, or slider labels",
    ),
    "points": ("points", "scale points"),
    "required": ("required", "mandatory", "required field"),
    "optional": ("optional",),
    "scale": ("scale", "subscale", "construct"),
    "reverse": ("reverse", "reversed", "reverse keyed", "reverse scored", "reverse coded"),
    "grid": ("grid", "grid heading", "matrix"),
    "minimum": ("minimum", "min", "text validation min"),
    "maximum": ("maximum", "max", "text validation max"),
    "conditions": ("conditions", "condition", "only in these conditions"),
    "when": ("when", "only when", "rule"),
    "check": ("check", "use as a check"),
    "accept": ("accept", "answers that pass", "correct answer"),
    "citation": ("citation", "source", "reference"),
    **END_COLUMNS,
    **OPTION_COLUMNS,
}
KIND_WORDS = {*KINDS, *settings_of(Item)["kind"].choices}


def read_items(
    data: bytes, file: str, layout: Layout, labels: Sequence[str], taken: Collection[str]
) -> TableRead[Item]:
    """`labels` are for Likert items that bring none, and `taken` are the names that the study has."""
    try:
        table = _table(data, file, layout)
    except TableError as error:
        return TableRead([], error.outline, [str(error)])
    table.outline.unused = [header for header, cells in table.others if any(cells)]
    if not table.lines and not table.problems:
        return TableRead([], table.outline, [f"{file} has a header and no questions."])
    _read_blanks_as_no(table, "required")
    names = {*taken, *table.columns.get("name", ())}
    items, faults = [], [str(problem) for problem in table.problems]
    for line, row in table.rows():
        in_columns = [row.pop(column, "") for column in OPTION_COLUMNS]
        ends = [row.pop(column, "") for column in END_COLUMNS]
        try:
            if any(ends) and not (row.get("points") or row.get("kind", "").lower() == "slider"):
                raise BadCell("points", "say how many points lie between the two labels, in a column “points”")
            settings = settings_of_row(row, ends if any(ends) else in_columns, labels)
            names.add(settings.setdefault("name", free_name("q", names, numbered=True, joint="")))
            items.append(Item.model_validate(settings))
        except BadCell as error:
            faults.append(f"{file}, line {line}, column {error.column}: {error}")
        except ValidationError as error:
            faults += faults_of(error, file, line)
    return TableRead(items, table.outline, faults)


def _table(data: bytes, file: str, layout: Layout) -> InputTable:
    def parsed(layout: Layout, required: Collection[str] = ("text",)) -> InputTable:
        return parse_table(data, file, COLUMNS, required, layout, others=True, most_rows=MOST_ITEMS)

    if file == PASTE:
        layout = replace(layout, encoding="utf-8", delimiter=layout.delimiter or _delimiter_of(data.decode()))
    if "text" in layout.columns:
        return parsed(layout)
    layout = _at_plain_header(data, file, layout)
    try:
        table = parsed(layout)
        # A row of the kind “text” can pass for a header.
        has_rows = bool(table.lines) or len(table.outline.header) == 1
        has_header = bool(layout.header_row) or (has_rows and not _are_kinds(table.columns["text"]))
    except TableError as error:
        if layout.header_row or len(match_headers(error.outline.header, COLUMNS)) > 1:
            raise
        has_header = False
    if not has_header:
        layout = replace(layout, header_row=NO_HEADER)
        table = parsed(replace(layout, columns={"text": "1"}))
        columns = dict([("1", table.columns["text"]), *table.others])
        return parsed(replace(layout, columns=_guessed(columns) | dict(layout.columns)))
    wordiest = max(table.others, key=lambda other: _words(other[1]), default=None)
    if wordiest and _words(table.columns["text"]) == 1 and _words(wordiest[1]) > 2:  # codes, under “Item”
        return parsed(replace(layout, columns={**layout.columns, "text": wordiest[0]}))
    return table


def _at_plain_header(data: bytes, file: str, layout: Layout) -> Layout:
    """A row that names two more columns is the header, whether or not it names the one with the questions."""
    try:
        fullest = outline_of(data, file, COLUMNS, (), layout)
    except TableError:
        return layout
    is_plain = len(fullest.headed.keys() - {"text"}) > 1
    return replace(layout, header_row=fullest.header_row) if is_plain else layout


def _delimiter_of(pasted: str) -> str:
    """Cells copied from a spreadsheet have tabs between them. Without tabs or a header, each line is a statement."""
    if "\t" in pasted:
        return "tab"
    header = re.split("[,;]", pasted.strip().partition("\n")[0])
    return "" if len(header) > 1 and "text" in match_headers(header, COLUMNS) else "none"


def _guessed(columns: Mapping[str, list[str]]) -> dict[str, str]:
    """What each column of a table without a header is, by its cells. The preview shows the guess."""
    left, guess = dict(columns), {}
    for column, cells in columns.items():
        filled = [cell for cell in cells if cell]
        role = "kind" if _are_kinds(cells) else "options" if filled and all("|" in cell for cell in filled) else ""
        if role and role not in guess and len(left) > 1:
            guess[role] = column
            del left[column]
    guess["text"] = max(left, key=lambda column: _words(left[column]))
    first = columns["1"]
    if "1" not in guess.values() and _words(first) == 1 and len(set(first)) == len(first):
        guess["name"] = "1"
    return guess


def _words(cells: Sequence[str]) -> float:
    return fmean(len(cell.split()) for cell in cells) if cells else 0


def _are_kinds(cells: Sequence[str]) -> bool:
    return any(cells) and all(cell.lower().split()[0] in KIND_WORDS and len(cell.split()) < 3 for cell in cells if cell)


def _read_blanks_as_no(table: InputTable, column: str) -> None:
    """Where someone has only ticked rows, they mean that the others are not."""
    cells = table.columns.get(column, [])
    if any(cells) and not any(cell.lower() in (*NO, "optional") for cell in cells):
        table.columns[column] = [cell or "no" for cell in cells]
