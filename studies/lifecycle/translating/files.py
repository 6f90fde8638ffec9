"""The translator's file: CSV for a spreadsheet, or PO for tools such as Poedit and Weblate."""

import io
from typing import NamedTuple

from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po, write_po

from recommender.tabular import TableError, parse_table
from recommender.tabular.encodings import ASK
from studies.exports.safe_csv import header_line, lines, text_cell
from studies.formula_guard import original_text
from studies.lifecycle.translating.entries import entries_of
from studies.protocol import Protocol, ProtocolError

FORMATS = {"csv": "text/csv; charset=utf-8", "po": "text/x-gettext-translation; charset=utf-8"}
MOST_BYTES, MOST_ROWS = 5 * 2**20, 20_000
SAVE_AGAIN = "Save it from the spreadsheet as a workbook or as “CSV UTF-8”."
COLUMNS = ("key", "language", "source", "translation", "note")


class Row(NamedTuple):
    line: int
    key: str
    language: str
    text: str
    is_doubted: bool = False  # PO's “fuzzy”, which tools show as “needs work”


def texts_file(protocol: Protocol, format: str) -> bytes:
    entries = entries_of(protocol)
    if format == "csv":
        rows = ((each.key, protocol.language, each.source, each.text, each.note) for each in entries)
        return header_line(COLUMNS) + lines(map(text_cell, row) for row in rows)
    # Each plural form is an entry of its own, since tools differ in how they number a language's forms.
    catalogue = Catalog(protocol.language.replace("-", "_"), project=protocol.slug, header_comment="", fuzzy=False)
    for each in entries:
        message = catalogue.add(each.source, each.text, auto_comments=filter(None, [each.note]), context=each.key)
        message.flags = set()  # Babel takes “50% of” for a placeholder
    write_po(file := io.BytesIO(), catalogue)
    return file.getvalue()


def rows_in(data: bytes, name: str) -> list[Row]:
    if len(data) > MOST_BYTES:
        raise ProtocolError(f"{name} is larger than {MOST_BYTES // 2**20} MB, which no translation is")
    return _of_po(data, name) if name.lower().endswith((".po", ".pot")) else _of_table(data, name)


def _of_table(data: bytes, name: str) -> list[Row]:
    try:
        table = parse_table(data, name, {each: [each] for each in COLUMNS}, ["key", "translation"], most_rows=MOST_ROWS)
    except TableError as error:
        raise ProtocolError(str(error).replace(ASK, SAVE_AGAIN)) from None  # here no encoding can be chosen
    if table.problems:
        raise ProtocolError("\n".join(map(str, table.problems[:20])))
    return [
        Row(line, cells["key"], cells.get("language", ""), original_text(cells["translation"]))
        for line, cells in table.rows()
    ]


def _of_po(data: bytes, name: str) -> list[Row]:
    try:
        catalogue = read_po(io.BytesIO(data.removeprefix(b"\xef\xbb\xbf")), abort_invalid=True)
    except PoFileError as error:
        raise ProtocolError(f"{name}, line {error.lineno + 1}: this is not PO; check its quotation marks") from None
    except (ValueError, LookupError):
        raise ProtocolError(f"{name} is not a PO file in UTF-8; save it as one") from None
    language = str(catalogue.locale_identifier or "")
    return [
        Row(each.lineno or 0, each.context or "", language, each.string, each.fuzzy)
        for each in catalogue
        if each.id and isinstance(each.string, str)
    ]
