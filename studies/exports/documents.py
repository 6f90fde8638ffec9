"""What goes with the tables: the protocols, the codebook and the data package."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from studies.exports.formats import Content
from studies.exports.formats.csv import TIME_FORMAT
from studies.exports.release import Release
from studies.exports.snapshot import Snapshot
from studies.exports.tables import TABLES
from studies.exports.tables.schema import COHORT, Column, Table
from studies.protocol import Protocol, dump_protocol

CONVENTIONS = """\
- The CSV files are UTF-8 with a byte order mark. An empty cell is a missing value, and 1 and 0 are yes and no.
- Times are in UTC, with their offset.
- In CSV, text that a spreadsheet would take for a formula has an apostrophe in front. To get the original, drop the
  first character of any text that matches `^'+\\s*[=+\\-@]`.
- In SPSS and Stata, a text column with listed values holds their numbers, counted from 1 in the order listed. Text too
  long for one variable carries on in NAME_p2, NAME_p3 and so on. A name that they do not allow has its hyphens made
  underscores, is cut to length, or gains v_ in front or _v2 behind; the columns keep their order.
- If `study.erasures` is above 0, or the background is another study's, an explanation can differ from what was seen.
  Erased readers are taken out of its counts, and a reason with none left goes, in rows that carry no mark.
  A card that this cannot mend has the `explanation_kind` "withheld", as have others that were drawn by lot to hide it.
  It keeps its place, levels, click and ratings. An unopened one, or a trial, can have the article "Withheld after an
  erasure".
- `protocol.yaml` is the latest protocol and `protocols/` has every version, without completion codes and return links.
- `python headline.py` or `Rscript headline.R` recomputes the headline result from the CSV files.
- `sha256sum -c SHA256SUMS` checks every file, and `frictionless validate datapackage.json` checks the tables.
"""


class Written(NamedTuple):
    """A table's CSV file."""

    table: Table
    rows: int
    size: int
    sha256: str


def title(snapshot: Snapshot, subject: str) -> str:
    kind = snapshot.cohort.kind
    return f"{'' if kind == 'real' else f'{kind.upper()} DATA: '}{snapshot.protocol.slug}, {subject}"


def shareable_yaml(protocol: Protocol) -> str:
    """Exports get published."""
    return dump_protocol(protocol.without_codes())


def codebook_content(snapshot: Snapshot, tables: Sequence[Table], release: Release | None) -> Content:
    entries = [entry for table in tables for entry in _entries(snapshot, table)]
    if release:
        entries.insert(0, dict.fromkeys(entries[0], "") | {"note": release.describe()})
    return _text_content(snapshot, "codebook", entries)


def protocols_content(snapshot: Snapshot) -> Content:
    versions = [{"version": str(number), "yaml": shareable_yaml(each)} for number, each in snapshot.protocols.items()]
    return _text_content(snapshot, "protocols", versions)


def codebook(snapshot: Snapshot, written: Sequence[Written], release: Release | None) -> str:
    lines = [f"# {title(snapshot, 'codebook')}", "", f"Read at {snapshot.time.isoformat(timespec='seconds')}."]
    lines += [f"{COHORT.value_labels(snapshot.protocol)[snapshot.cohort.kind]}. {snapshot.cohort.note}".strip()]
    if release:
        lines += ["", release.describe()]
    lines += ["", CONVENTIONS, "| table | rows | key |", "|---|---|---|"]
    lines += [f"| {each.table.name} | {each.rows} | {', '.join(each.table.key)} |" for each in written]
    for table in (each.table for each in written):
        lines += ["", f"## {table.name}", "", table.description, "", "| column | type | meaning | values |"]
        lines += ["|---|---|---|---|"]
        for entry in _entries(snapshot, table):
            meaning = f"{entry['label'].rstrip('.')}. {entry['note']}" if entry["note"] else entry["label"]
            cells = (entry["column"], entry["type"], meaning, entry["values"])
            lines.append(f"| {' | '.join(map(_markdown_cell, cells))} |")
    return "\n".join(lines) + "\n"


def data_package(snapshot: Snapshot, written: Sequence[Written], release: Release | None) -> str:
    package: dict[str, Any] = {
        "profile": "tabular-data-package",
        "name": f"{snapshot.protocol.slug.lower()}-{snapshot.cohort.kind}",
        "title": title(snapshot, snapshot.protocol.title),
        "created": snapshot.time.isoformat(timespec="seconds"),
        "resources": [_resource(snapshot, each) for each in written],
    }
    if release:
        package |= {"release": True, "description": release.describe()}
    return json.dumps(package, indent=2) + "\n"


def _resource(snapshot: Snapshot, written: Written) -> dict[str, Any]:
    table = written.table
    references = [
        {"fields": [column.name], "reference": {"resource": other.name, "fields": list(other.key)}}
        for column in table.columns
        if (other := TABLES.get(column.refers_to))
    ]
    schema = {"fields": [_field(snapshot, column) for column in table.columns], "primaryKey": list(table.key)}
    return {
        "profile": "tabular-data-resource",
        "name": table.name,
        "description": table.description,
        "path": f"{table.name}.csv",
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
        "rows": written.rows,
        "bytes": written.size,
        "hash": f"sha256:{written.sha256}",
        "schema": schema | ({"foreignKeys": references} if references else {}),
    }


def _field(snapshot: Snapshot, column: Column) -> dict[str, Any]:
    labels = {} if column.type == "boolean" else column.value_labels(snapshot.protocol)
    details = {
        "description": column.note,
        "format": TIME_FORMAT if column.type == "datetime" else "",
        "categories": [{"value": value, "label": label} for value, label in labels.items()],
        "constraints": {} if column.optional or column.type == "string" else {"required": True},
    }
    return {"name": column.name, "type": column.type, "title": column.label} | {
        name: detail for name, detail in details.items() if detail
    }


def _entries(snapshot: Snapshot, table: Table) -> Iterator[dict[str, str]]:
    for column in table.columns:
        labels = column.value_labels(snapshot.protocol).items()
        yield {
            "table": table.name,
            "column": column.name,
            "type": column.type,
            "label": column.label,
            "values": "; ".join(label if value == label else f"{value} = {label}" for value, label in labels),
            "note": column.note or (f"A key of {column.refers_to}." if column.refers_to else ""),
        }


def _text_content(snapshot: Snapshot, name: str, rows: Sequence[Mapping[str, str]]) -> Content:
    columns = [Column(column, "string", column) for column in rows[0]]
    return Content(name, title(snapshot, name), columns, {}, lambda: iter([pd.DataFrame(rows)]))


def _markdown_cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("<", "\\<")
