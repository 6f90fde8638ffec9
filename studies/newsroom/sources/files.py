"""Tell what kind of file holds the articles, and read it into one table whatever it is."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from recommender.tabular import SPREADSHEETS, Problem, Table, TableError, decode_text, match_headers, parse_table
from studies.newsroom.errors import NewsroomError
from studies.newsroom.options import MAX_FILE_BYTES
from studies.newsroom.sources.feeds import FeedTable, is_json_feed, read_json_feed, read_xml_feed

MAX_ARTICLES = 250_000

# Each field's usual headers, best first. Case, spaces and punctuation do not matter.
FIELDS = {
    "title": "title, headline, heading, article title, news title, web title, titel, überschrift, schlagzeile, "
    "titolo, titre, título",
    "id": "id, article id, news id, item id, content id, story id, guid, uuid, key",
    "summary": "summary, description, abstract, short description, standfirst, teaser, lead, excerpt, snippet, "
    "subtitle, zusammenfassung, beschreibung, sommario, descrizione, résumé, resumen",
    "body": "body, text, content, full text, article text, body text, main text, article body, content html, html, "
    "article, story, inhalt, testo, texte, texto",
    "category": "category, section, topic, categories, section name, category name, desk, kategorie, ressort, rubrik, "
    "categoria, sezione, catégorie, rubrique, categoría, category id",
    "locations": "locations, location, places, place, ort, orte, luogo, luoghi, lieu, lugar",
    "published": "published, date, published at, publication date, publish date, published date, date published, "
    "pub date, date publish, web publication date, published on, datetime, timestamp, created at, created at ts, "
    "created, time, datum, data, fecha",
    "url": "url, link, article url, web url, source url, permalink",
    "source": "source, publisher, publication, outlet, source name, quelle, fonte",
    "licence": "licence, license, rights, copyright, lizenz, licenza",
    "picture": "picture, image, image url, picture url, url to image, top image, photo, thumbnail, img, bild, immagine",
    "language": "language, lang",
    "visibility": "visibility",
    "verbatim": "verbatim",
}
MIND_LINE = re.compile(r'"?N\d+"?\t(?:[^\t\n]*\t){5}"?\[')
QUOTED = re.compile(r'"(?:[^"]|"")*"')
JSON_START = re.compile(r"\s*(?:\[\s*)?(?:\{\s*[\"}']|\]\s*$)")
WHITE_SPACE = re.compile(r"\s*")

Synonyms = dict[str, list[str]]
Records = Iterator[tuple[int, Any]]


@contextmanager
def refusing_bad_tables() -> Iterator[None]:
    """The table reader's refusals become the newsroom's, which commands and jobs show to the researcher."""
    try:
        yield
    except TableError as error:
        raise NewsroomError(str(error)) from error


def check_size(size: int, file: str) -> None:
    if size > MAX_FILE_BYTES:
        raise TableError(f"{file} has {size / 2**20:,.0f} MB; the limit is {MAX_FILE_BYTES // 2**20} MB. Split it.")


def read_articles(data: bytes, file: str, columns: Mapping[str, str], address: str = "") -> Table:
    """`columns` overrides the usual headers. `address` is where the data was fetched from, if it was."""
    check_size(len(data), file)
    if unknown := columns.keys() - FIELDS.keys():
        raise TableError(f"There is no field {min(unknown)!r}. The fields are {', '.join(FIELDS)}.")
    chosen = {field: [header] for field, header in columns.items() if header}
    synonyms = chosen | {field: usual.split(", ") for field, usual in FIELDS.items() if field not in columns}
    if "title" not in synonyms:
        raise TableError("Choose the column that holds the headlines.")
    table = _read(data, file, synonyms, address)
    if not isinstance(table, FeedTable) and (missing := chosen.keys() - table.columns.keys()):
        raise TableError(f"{file} has no column headed {columns[min(missing)]!r}.")
    if len(table.lines) > MAX_ARTICLES:
        raise TableError(f"{file} has {len(table.lines):,} rows; the limit is {MAX_ARTICLES:,}. Split it.")
    return table


def _read(data: bytes, file: str, synonyms: Synonyms, address: str) -> Table:
    # Enough to see the first marks in any encoding: the zero bytes are UTF-16's, the others are byte order marks.
    start = data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    if not file.lower().endswith(SPREADSHEETS):
        if start.startswith("<"):
            return read_xml_feed(data, file, address)
        if JSON_START.match(start) or file.lower().endswith((".json", ".jsonl", ".ndjson")):
            return _read_json(decode_text(data, file), file, synonyms, address)
        if MIND_LINE.match(start):
            return _read_mind(decode_text(data, file), file)
    return parse_table(data, file, synonyms, required=["title"])


def _read_json(text: str, file: str, synonyms: Synonyms, address: str) -> Table:
    problems: list[Problem] = []
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*(?:\[|\{\s*\n)", text):
            raise TableError(f"{file} is not valid JSON: {error}.") from error
        return _json_table(_json_lines(text, file, problems), file, synonyms, problems)
    if is_json_feed(document):
        return read_json_feed(document, file, address)
    if isinstance(document, list):
        return _json_table(zip(_item_lines(text), document, strict=False), file, synonyms, problems)
    return _json_table(enumerate(_unwrap(document, synonyms), start=1), file, synonyms, problems)


def _unwrap(document: Any, synonyms: Synonyms) -> list[Any]:
    """The articles in {"articles": [...]} and the like, or the one article that the document is."""
    if isinstance(document, dict):
        is_article = _headers(list(document), synonyms).keys() > {"title"}
        for name, value in document.items():
            is_list = isinstance(value, list) and value and isinstance(value[0], dict)
            if is_list and (not is_article or name in ("articles", "items")):
                return list(value)
    return [document]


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


def _json_table(records: Records, file: str, synonyms: Synonyms, problems: list[Problem]) -> Table:
    """Each object is matched to the fields by its own keys, since files that were joined may mix their names."""
    table = Table(file, [], {field: [] for field in synonyms}, problems)
    by_keys: dict[tuple[str, ...], dict[str, str]] = {}
    for line, record in records:
        if not isinstance(record, dict):
            problems.append(Problem(file, line, 'not an object such as {"title": "…"}'))
            continue
        if (keys := tuple(record)) not in by_keys:
            by_keys[keys] = _headers(list(keys), synonyms)
        headers = by_keys[keys]
        table.lines.append(line)
        for field, cells in table.columns.items():
            cells.append(_cell(record[headers[field]], field) if field in headers else "")
    table.header = list(dict.fromkeys(key for keys in by_keys for key in keys))
    table.headed = {field: key for headers in reversed(by_keys.values()) for field, key in headers.items()}
    if table.lines and "title" not in table.headed:
        found = ", ".join(repr(key[:40]) for key in table.header[:15])
        raise TableError(f"{file} has no key for title (named {', '.join(synonyms['title'][:5])}). It has {found}.")
    table.columns = {field: cells for field, cells in table.columns.items() if field in table.headed}
    return table


def _headers(keys: list[str], synonyms: Synonyms) -> dict[str, str]:
    return {field: keys[position] for field, position in match_headers(keys, synonyms).items()}


def _cell(value: Any, field: str) -> str:
    if isinstance(value, dict):
        return _cell(next((value[key] for key in ("name", "rendered", "url", "title") if key in value), None), field)
    if isinstance(value, list):
        parts = [part for item in value if not isinstance(item, list) and (part := _cell(item, field))]
        if field in ("body", "summary"):
            return "\n\n".join(parts)
        return json.dumps(parts) if field == "locations" else next(iter(parts), "")
    if value is None or value is False or value != value:  # the last is NaN, which pandas writes for an empty cell
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _read_mind(text: str, file: str) -> Table:
    """MIND's news.tsv has no header and no quoting. Its entities of type G are places."""
    table = Table(file, [], {field: [] for field in ("id", "category", "title", "summary", "url", "locations")})
    was_quoted = '\t"[' in text  # by a spreadsheet that saved it again
    for number, line in _numbered_lines(text):
        cells = [cell.strip() for cell in line.split("\t")]
        if was_quoted:
            cells = [cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell for cell in cells]
        if len(cells) < 6 or any(cells[8:]):
            table.problems.append(Problem(file, number, f"{len(cells)} cells, where MIND's news.tsv has 8"))
            continue
        places = re.findall(r'"Label": ("(?:[^"\\]|\\.)*"), "Type": "G"', " ".join(cells[6:]))
        table.lines.append(number)
        values = [*cells[:2], *cells[3:6], f"[{', '.join(places)}]"]
        for column, value in zip(table.columns.values(), values, strict=True):
            column.append(value)
    return table
