"""Rows of a table, checked and cleaned into articles that are not yet stored."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from recommender.tabular import InputTable, LinkCell, ListCell, Problem, without_zero_fraction
from studies.models import Article
from studies.newsroom.importing.dates import Published, publication_dates
from studies.newsroom.importing.languages import guess_language, language_code
from studies.newsroom.importing.own_columns import own_columns
from studies.newsroom.markup import (
    clean_body,
    describe,
    one_line,
    plain,
    printable,
    split_places,
    unless_empty,
    web_address,
)
from studies.newsroom.options import Options
from studies.newsroom.sources.feed_items import FeedTable
from studies.plurals import counted
from studies.progress import Progress, no_progress

LONGEST = {"title": 500, "category": 100, "summary": 10_000, "body": 1_000_000}
# What news services put in place of a withdrawn article, and of the rest of a text that they do not give away.
WITHDRAWN = "[Removed]"
CUT_SHORT = re.compile(r"\s*\[\+?\d+ chars\]$|^ONLY AVAILABLE IN .{1,40} PLANS$")

REMARKS = {
    "withdrawn": "Left out {rows} that the news service marks as removed",
    "cut": "The news service cut the text short in {rows}; {full_text} fetches whole texts",
    "link": "The link is not a web address in {rows}, and was left out",
    "date": "The date cannot be read in {rows}, and was left out",
}


@dataclass
class Draft:
    line: int
    key: str
    values: dict[str, Any]  # Article's fields, only those that the row gives
    picture_path: str = ""
    verbatim: bool = False  # one of our own exports, which is complete as it stands


@dataclass
class Batch:
    file: str
    drafts: list[Draft] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # the header of each own column, by field name
    repeats: int = 0
    language: str = ""
    is_feed: bool = False


def draft_articles(
    table: InputTable, options: Options, progress: Progress = no_progress, limit: int | None = None
) -> Batch:
    batch = Batch(table.file, problems=list(table.problems), is_feed=isinstance(table, FeedTable))
    dates, own = publication_dates(table, options), own_columns(table)
    batch.columns, batch.notes = own.headers, own.notes
    by_key: dict[str, Draft] = {}
    remarks: dict[str, list[int]] = defaultdict(list)
    for index, ((line, row), date) in enumerate(islice(zip(table.rows(), dates, strict=True), limit)):
        progress(index, len(dates))
        if isinstance(date, Problem) and not batch.is_feed:  # a feed's item is better undated than lost
            batch.problems.append(date)
            continue
        cells = {name: printable(_text_for(name, cell)) for name, cell in row.items()}
        for remark in _remarks_on(cells, date):
            remarks[remark].append(line)
        if cells["title"] == WITHDRAWN:
            continue
        try:
            draft = _draft(line, cells, date if isinstance(date, Published) else None, options)
        except ValueError as error:
            batch.problems.append(Problem(table.file, line, str(error)))
            continue
        if columns := own.of_row(index):
            draft.values["columns"] = columns
        first = by_key.setdefault(draft.key, draft)
        if first is draft:
            continue
        if batch.is_feed or first.values == draft.values:
            batch.repeats += 1
        else:
            same = f"id {draft.key!r}" if row.get("id") else "link" if "url" in draft.values else "headline and date"
            message = f"the same {same} as line {first.line}, but other content; give each article its own id"
            batch.problems.append(Problem(table.file, line, message))
    batch.drafts = list(by_key.values())
    batch.language = _language(table, batch.drafts)
    row_is, line_is = ("item", "item") if batch.is_feed else ("row", "line")
    for remark, lines in remarks.items():
        sentence = REMARKS[remark].format(rows=counted(len(lines), row_is), full_text=options.name_of("full-text"))
        batch.notes.append(f"{sentence}. The first is {line_is} {lines[0]}.")
    return batch


def _text_for(name: str, cell: str) -> str:
    if cell == "false" and name not in ("title", "category", "id"):  # as some services write what is missing
        return ""
    if isinstance(cell, LinkCell) and name in ("url", "picture"):
        return cell.target
    if not isinstance(cell, ListCell) or not cell.parts:
        return cell
    if name == "locations":
        return json.dumps(cell.parts)
    return "\n\n".join(cell.parts) if name in ("body", "summary") else cell.parts[0]


def _remarks_on(row: dict[str, str], date: Published | Problem | None) -> list[str]:
    if row["title"] == WITHDRAWN:
        return ["withdrawn"]
    link = unless_empty(row.get("url", ""))
    found = {
        "cut": CUT_SHORT.search(row.get("body", "")[-80:]),
        "link": link and not web_address(link),
        "date": isinstance(date, Problem),
    }
    return [remark for remark, applies in found.items() if applies]


def _language(table: InputTable, drafts: list[Draft]) -> str:
    rows_by_language = Counter(filter(None, table.columns.get("language", ())))
    stated = max(rows_by_language, key=rows_by_language.__getitem__, default="")
    sample = (
        f"{draft.values['title']} {draft.values.get('summary') or draft.values.get('body', '')[:500]}"
        for draft in drafts[:100]
    )
    return language_code(stated) or guess_language(" ".join(sample))


def _draft(line: int, row: dict[str, str], published: Published | None, options: Options) -> Draft:
    for name, longest in LONGEST.items():
        if len(row.get(name, "")) > longest:
            raise ValueError(f"the {name} has {len(row[name]):,} characters; the limit is {longest:,}")
    verbatim = row.get("verbatim", "").lower() == "true"
    text = one_line if verbatim else plain
    body, picture = (unless_empty(row.get(name, "")) for name in ("body", "picture"))
    state = row.get("visibility", "").lower()
    values = {
        "title": text(row["title"]),
        "summary": text(unless_empty(row.get("summary", ""))),
        "body": clean_body(body[:-80] + CUT_SHORT.sub("", body[-80:])),
        "category": options.category or text(unless_empty(row.get("category", ""))),
        "locations": split_places(row.get("locations", "")),
        "url": web_address(row.get("url", "")),
        "source": describe(text(unless_empty(row.get("source", ""))) or options.source, 195),
        "licence": describe(text(unless_empty(row.get("licence", ""))) or options.licence, 195),
        "picture_url": web_address(picture),
        "state": state if state in Article.State.values else "",
    }
    if not values["title"]:
        raise ValueError("no headline")
    path = "" if values["picture_url"] else picture
    given: dict[str, Any] = {name: value for name, value in values.items() if value}
    if published:
        given |= {"published": published.moment, "published_day": published.day}
    given_id = without_zero_fraction(one_line(row.get("id", "")))
    return Draft(line, key_of(given, given_id), given, path, verbatim)


def key_of(values: dict[str, Any], given_id: str = "") -> str:
    """What makes it the same article in the next import: its id, its link, or its headline with its date or text."""
    key = given_id or values.get("url", "")
    if key and len(key) <= 500:
        return key
    key = key or f"{values['title']}\n{values.get('published') or values.get('body') or values.get('summary')}"
    return hashlib.sha256(key.encode()).hexdigest()[:16]
