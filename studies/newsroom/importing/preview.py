"""What an import would do, without storing anything."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from recommender.tabular import Problem, TableError
from studies.models import Collection
from studies.newsroom.enrichment.enricher import Enricher
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.articles import language_note, read_file
from studies.newsroom.importing.drafts import draft_articles
from studies.newsroom.importing.storing import known_places, plan_import
from studies.newsroom.options import Options

ROWS_CHECKED = 3000
SAMPLES = 5


@dataclass
class Preview:
    error: str = ""
    header: list[str] = field(default_factory=list)
    headed: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    checked: int = 0
    is_feed: bool = False
    note: str = ""
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: int = 0
    problems: list[Problem] = field(default_factory=list)
    samples: list[dict[str, Any]] = field(default_factory=list)


def preview_import(path: Path, collection: Collection, options: Options, address: str) -> Preview:
    try:
        table = read_file(path, options, address)
    except NewsroomError as error:
        return Preview(str(error))
    preview = Preview("", table.header, table.headed, len(table.lines), min(len(table.lines), ROWS_CHECKED))
    try:
        batch = draft_articles(table, options, limit=ROWS_CHECKED)
    except TableError as error:
        preview.error = str(error)
        return preview
    plan, preview.is_feed = plan_import(collection, batch, options), batch.is_feed
    preview.new, preview.changed, preview.kept = len(plan.new), len(plan.changed), len(plan.kept)
    preview.unchanged, preview.problems = plan.unchanged, sorted(plan.problems)
    preview.note = language_note(collection, batch)
    enricher = Enricher(collection.language, known_places(collection, plan), options.find_places)
    preview.samples = [enricher.complete(draft.values, draft.verbatim) for draft in batch.drafts[:SAMPLES]]
    return preview
