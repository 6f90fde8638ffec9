"""Taking a study's protocol, pictures and articles out of its export, so that someone else can run it again."""

import csv
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from studies.analysis.export_root import export_root
from studies.exports.pictures import FOLDER
from studies.exports.safe_csv import ENCODING
from studies.exports.snapshot import ExportError
from studies.formula_guard import original_text
from studies.newsroom.options import MAX_PICTURE_BYTES
from studies.protocol import Protocol, load_protocol
from studies.protocol.files import MAX_BYTES
from studies.protocol.pictures import pictures_named

LONGEST_CELL = 2**30


def is_export(path: Path) -> bool:
    return path.is_dir() or zipfile.is_zipfile(path)


def exported_protocol(path: Path) -> Protocol:
    with _member(path, "protocol.yaml").open("rb") as file:
        return load_protocol(file.read(MAX_BYTES + 1), unstated_format=1)


def exported_pictures(path: Path, protocol: Protocol) -> Iterator[tuple[str, bytes]]:
    """By name. Preflight names any that the export lacks."""
    for name in sorted(pictures_named(protocol)):
        if (member := export_root(path) / FOLDER / name).exists():
            with member.open("rb") as file:
                yield name, file.read(MAX_PICTURE_BYTES + 1)


def write_exported_articles(path: Path, out: Path, language: str) -> int:
    """As JSON Lines for the importer. Returns how many had their texts, which a public release may lack."""
    csv.field_size_limit(LONGEST_CELL)
    with _member(path, "articles.csv").open("r", encoding=ENCODING, newline="") as file:
        rows = [{name: original_text(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
    records = [_record(row, language) for row in rows if row["title"] and row["state"] != "retracted"]
    out.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return len(records)


def _record(row: dict[str, str], language: str) -> dict[str, Any]:
    as_they_are = ("title", "summary", "body", "category", "published", "source", "url", "licence")
    return {name: row[name] for name in as_they_are} | {
        "id": row["key"],
        "locations": row["locations"].split("|") if row["locations"] else [],
        "columns": json.loads(row.get("columns") or "{}"),
        "visibility": row["state"],
        "language": language,
        "verbatim": True,
    }


def _member(path: Path, name: str) -> Any:
    member = export_root(path) / name
    if not member.exists():
        raise ExportError(f"it has no {name}, so it is not a whole export of a study")
    return member
