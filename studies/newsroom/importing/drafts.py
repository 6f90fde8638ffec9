"""Rows of a table, checked and cleaned into articles that are not yet stored."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

from recommender.tabular import Problem, Table
from studies.models import Article
from studies.newsroom.importing.dates import publication_dates
from studies.newsroom.importing.languages import guess_language, language_code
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
from studies.newsroom.sources.feeds import FeedTable
from studies.progress import Progress, no_progress

LONGEST = {"title": 500, "category": 100, "summary": 10_000, "body": 1_000_000}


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
    repeats: int = 0
    language: str = ""
    is_feed: bool = False


def draft_articles(table: Table, options: Options, progress: Progress = no_progress, limit: int | None = None) -> Batch:
    batch = Batch(table.file, problems=list(table.problems), is_feed=isinstance(table, FeedTable))
    dates = publication_dates(table, options)
    by_key: dict[str, Draft] = {}
    for done, ((line, row), date) in enumerate(islice(zip(table.rows(), dates, strict=True), limit)):
        progress(done, len(dates))
        if isinstance(date, Problem) and not batch.is_feed:  # a feed's item is better undated than lost
            batch.problems.append(date)
            continue
        try:
            cells = {name: printable(cell) for name, cell in row.items()}
            draft = _draft(line, cells, date if isinstance(date, datetime) else None, options)
        except ValueError as error:
            batch.problems.append(Problem(table.file, line, str(error)))
            continue
        first = by_key.setdefault(draft.key, draft)
        if first is not draft and first.values == draft.values:
            batch.repeats += 1
        elif first is not draft:
            same = f"id {draft.key!r}" if row.get("id") else "link" if "url" in draft.values else "headline and date"
            message = f"the same {same} as line {first.line}, but other content; give each article its own id"
            batch.problems.append(Problem(table.file, line, message))
    batch.drafts = list(by_key.values())
    stated = Counter(filter(None, table.columns.get("language", ()))).most_common(1)
    sample = (
        f"{draft.values['title']} {draft.values.get('summary') or draft.values.get('body', '')[:500]}"
        for draft in batch.drafts[:100]
    )
    batch.language = (stated and language_code(stated[0][0])) or guess_language(" ".join(sample))
    return batch


def _draft(line: int, row: dict[str, str], published: datetime | None, options: Options) -> Draft:
    for name, longest in LONGEST.items():
        if len(row.get(name, "")) > longest:
            raise ValueError(f"the {name} has {len(row[name]):,} characters; the limit is {longest:,}")
    verbatim = row.get("verbatim", "").lower() == "true"
    text = one_line if verbatim else plain
    link, picture = (unless_empty(row.get(name, "")) for name in ("url", "picture"))
    if link and not web_address(link):
        raise ValueError(f"the link {link[:60]!r} is not a web address starting with http:// or https://")
    state = row.get("visibility", "").lower()
    values = {
        "title": text(row["title"]),
        "summary": text(unless_empty(row.get("summary", ""))),
        "body": clean_body(unless_empty(row.get("body", ""))),
        "category": options.category or text(unless_empty(row.get("category", ""))),
        "locations": split_places(row.get("locations", "")),
        "published": published,
        "url": web_address(link),
        "source": describe(text(unless_empty(row.get("source", ""))) or options.source, 195),
        "licence": describe(text(unless_empty(row.get("licence", ""))) or options.licence, 195),
        "picture_url": web_address(picture),
        "state": state if state in Article.State.values else "",
    }
    if not values["title"]:
        raise ValueError("no headline")
    path = "" if values["picture_url"] else picture
    given = {name: value for name, value in values.items() if value}
    return Draft(line, _key(one_line(row.get("id", "")), given), given, path, verbatim)


def _key(given_id: str, values: dict[str, Any]) -> str:
    """What makes it the same article in the next import: its id, its link, or its headline with its date or text."""
    key = given_id or values.get("url", "")
    if key and len(key) <= 500:
        return key
    key = key or f"{values['title']}\n{values.get('published') or values.get('body') or values.get('summary')}"
    return hashlib.sha256(key.encode()).hexdigest()[:16]
