"""Files of any size to import, mixed from real articles."""

import csv
import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

Record = dict[str, Any]
HELP = "JSON Lines of real articles, with title, body, category, locations and published"


def read_articles(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_articles(path: Path, articles: list[Record], count: int, first_id: int = 0) -> Path:
    """CSV or xlsx with plain text, or JSON Lines with HTML, as the path's suffix says."""
    records = list(_remixed(articles, range(first_id, first_id + count), as_html=path.suffix == ".jsonl"))
    rows = [list(records[0]), *(list(record.values()) for record in records)]
    if path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    elif path.suffix == ".xlsx":
        with Workbook(path, {"constant_memory": True, "strings_to_urls": False}) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    else:
        _write_csv(path, rows)
    return path


def write_clicks(path: Path, articles: int, count: int) -> Path:
    """Visits of four clicks on the articles of `write_articles`, a few of which are far more popular than the rest."""
    draw, start = random.Random(2), datetime.now(UTC) - timedelta(seconds=10 * count)
    rows: list[list[Any]] = [["user", "session", "article", "time"]]
    for visit in range(count // 4):
        reader = draw.randrange(count // 20)
        for click in range(4 * visit, 4 * visit + 4):
            rows.append([reader, visit, int(articles * draw.random() ** 3), start + timedelta(seconds=10 * click)])
    _write_csv(path, rows)
    return path


def _write_csv(path: Path, rows: list[list[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(rows)


def _remixed(articles: list[Record], ids: range, as_html: bool) -> Iterator[Record]:
    """Distinct articles of real paragraphs, with no description or places, so that all enrichment runs."""
    draw = random.Random(1)
    paragraphs = [paragraph for article in articles for paragraph in article["body"].split("\n\n")]
    for number in ids:
        model = draw.choice(articles)
        parts = draw.sample(paragraphs, model["body"].count("\n\n") + 1)
        body = "".join(f'<p class="text">{part}</p>' for part in parts) if as_html else "\n\n".join(parts)
        yield {"id": number, "body": body, **{name: model[name] for name in ("title", "category", "published")}}
