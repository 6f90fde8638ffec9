"""Questionnaire items from a spreadsheet's rows. One bad row refuses them all, so none goes missing unnoticed."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from pydantic import ValidationError

from studies.console.builder.edits import free_name
from studies.protocol import ProtocolError
from studies.protocol.files import describe
from studies.protocol.questions import Item
from studies.protocol.reference import settings_of

MAX_BYTES, MAX_ROWS, MAX_OPTION_COLUMNS, MAX_REPORTED = 1_000_000, 200, 20, 10
PASTE = "the pasted text"
OPTION_COLUMNS = {
    f"option {n}": (f"option {n}", f"label {n}", f"choice {n}", f"answer {n}") for n in range(1, MAX_OPTION_COLUMNS + 1)
}
COLUMNS = {
    "text": ("text", "question", "statement", "question text", "item text", "wording", "item", "questions", "items"),
    "name": ("name", "id", "variable", "variable name", "code", "item"),
    "kind": ("kind", "type", "question type", "item type"),
    "options": ("options", "labels", "choices", "answers", "responses", "response options"),
    "required": ("required", "mandatory"),
    "scale": ("scale", "subscale", "construct"),
    "reverse": ("reverse", "reversed", "reverse keyed", "reverse scored", "reverse coded"),
    "grid": ("grid", "grid heading", "matrix"),
    "minimum": ("minimum", "min"),
    "maximum": ("maximum", "max"),
    "conditions": ("conditions", "condition"),
    "check": ("check",),
    "accept": ("accept",),
    **OPTION_COLUMNS,
}
KINDS = {"radio": "single", "checkbox": "multiple", "numeric": "number", "free": "text", "open": "text"}
TICKS = ("x", "r", "✓", "wahr", "vero", "ja", "sì")
AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
CROSSES = ("falsch", "falso", "nein")


def items_from_paste(text: str, labels: Sequence[str], taken: Collection[str]) -> list[Item]:
    """Cells copied from a spreadsheet have tabs between them. Without tabs or a header, each line is a statement."""
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    headers = [cell.strip(' "').lower() for cell in re.split("[,;]", lines[0][1])]
    has_header = not set(headers).isdisjoint(COLUMNS["text"])
    if any("\t" in line for _, line in lines) or (has_header and len(headers) > 1):
        return items_from_file(text.encode("utf-8-sig"), PASTE, labels, taken)
    return _items([(number, {"text": line}) for number, line in lines[has_header:]], PASTE, labels, taken)


def items_from_file(data: bytes, file: str, labels: Sequence[str], taken: Collection[str]) -> list[Item]:
    from recommender.tabular import TableError, parse_table  # slow to import, and seldom needed

    if len(data) > MAX_BYTES:
        raise ProtocolError(f"a table of questions can be {MAX_BYTES:,} bytes at most")
    try:
        table = parse_table(data, file, COLUMNS, required=["text"])
    except TableError as error:
        raise ProtocolError(str(error)) from None
    if table.problems:
        raise ProtocolError("\n".join(map(str, table.problems[:MAX_REPORTED])))
    if not table.lines or not set(table.columns["text"]).isdisjoint(settings_of(Item)["kind"].choices):
        # Without a header, a row of the kind “text” passes for one.
        raise ProtocolError(f"{file} needs a header row with a column “text”, and the questions below it")
    return _items(list(table.rows()), file, labels, taken)


def _items(
    rows: list[tuple[int, dict[str, str]]], file: str, labels: Sequence[str], taken: Collection[str]
) -> list[Item]:
    if not 0 < len(rows) <= MAX_ROWS:
        raise ProtocolError(f"{file} has {len(rows)} questions; a questionnaire takes from 1 to {MAX_ROWS}")
    names = {*taken, *(row.get("name", "") for _, row in rows)}
    items, faults = [], []
    for line, row in rows:
        fields = _fields(row, labels)
        for column in sorted(fields.keys() & {"minimum", "maximum"}):
            if AMBIGUOUS_NUMBER.fullmatch(fields[column]):
                faults.append(f"{file}, line {line}: “{fields[column]}” can be read two ways; use no thousands mark")
            fields[column] = fields[column].replace(",", ".")
        names.add(fields.setdefault("name", free_name("q", names, numbered=True, joint="")))
        try:
            items.append(Item.model_validate(fields))
        except ValidationError as error:
            for fault in error.errors():
                column = "".join(f", column {name}" for name in fault["loc"][:1])
                faults.append(f"{file}, line {line}{column}: {describe(fault)}")
    if faults:
        raise ProtocolError("\n".join(faults[:MAX_REPORTED]))
    return items


def _fields(row: dict[str, str], labels: Sequence[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {name: " ".join(cell.split()) for name, cell in row.items() if cell}
    in_columns = [fields.pop(column) for column in OPTION_COLUMNS if column in fields]
    kind = re.split(r"[\s_-]", fields.get("kind", "likert").lower())[0]
    fields["kind"] = KINDS.get(kind, kind)
    fields["options"] = _split(row.get("options", "")) or in_columns or (list(labels) if kind == "likert" else [])
    for name in fields.keys() & {"conditions", "accept"}:
        fields[name] = re.findall(r"[^\s,;|]+", fields[name])
    for name in fields.keys() & {"required", "reverse"}:
        word = fields[name].lower()
        fields[name] = True if word in TICKS else False if word in CROSSES else word
    if "check" in fields:
        fields["check"] = fields["check"].lower()
    if "scale" in fields:
        fields["scale"] = fields["scale"].replace(" ", "_")
    return fields


def _split(cell: str) -> list[str]:
    """At the least ambiguous separator that the cell has."""
    separator = next((mark for mark in "|\n;" if mark in cell), ",")
    return [" ".join(option.split()) for option in cell.split(separator) if option.strip()]
