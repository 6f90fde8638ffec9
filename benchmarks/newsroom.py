"""Time a large import, and score the place finder against editors' places.

    python benchmarks/newsroom.py ARTICLES.jsonl [--articles 50000]

ARTICLES.jsonl has real articles with title, body, category, locations and published.
"""

import argparse
import csv
import json
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django

Record = dict[str, Any]


def score_places(articles: list[Record]) -> None:
    from studies.newsroom.enrichment.places import PlaceFinder

    tuning, held_out = articles[::2], articles[1::2]
    finders = {
        "gazetteer alone": PlaceFinder("en"),
        "with the other half's places": PlaceFinder("en", (place for a in tuning for place in a["locations"])),
    }
    print(f"Places in every second article ({len(held_out)}), which the finder was not tuned on:")
    for name, finder in finders.items():
        pairs = [(set(finder.find(a["title"], a["body"])), set(a["locations"])) for a in held_out]
        right = sum(len(found & given) for found, given in pairs)
        precision, recall = (right / sum(len(pair[side]) for pair in pairs) for side in (0, 1))
        placed = [bool(found & given) for found, given in pairs if given]
        some = sum(placed) / len(placed)
        print(f"  {name}: precision {precision:.2f}, recall {recall:.2f}, one or more right in {some:.0%}")


def remixed(articles: list[Record], count: int, as_html: bool) -> list[Record]:
    """Distinct articles of real paragraphs, with no description or places, so that all enrichment runs."""
    rng = random.Random(1)
    paragraphs = [paragraph for article in articles for paragraph in article["body"].split("\n\n")]
    records = []
    for number in range(count):
        model = rng.choice(articles)
        parts = rng.sample(paragraphs, model["body"].count("\n\n") + 1)
        body = "".join(f'<p class="text">{part}</p>' for part in parts) if as_html else "\n\n".join(parts)
        kept = {name: model[name] for name in ("title", "category", "published")}
        records.append({"id": number, "body": body, **kept})
    return records


def timed(label: str, work: Callable[[], object]) -> None:
    from django.db import connection

    began: list[float] = []

    def note_begin(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if sql.startswith("BEGIN"):
            began.append(time.perf_counter())
        return execute(sql, *rest)

    wall, cpu = time.perf_counter(), time.process_time()
    with connection.execute_wrapper(note_begin):
        work()
    end = time.perf_counter()
    lock = f", write lock at most {end - began[0]:.1f} s" if began else ""
    print(f"  {label}: {end - wall:.1f} s ({time.process_time() - cpu:.1f} s CPU){lock}")


def time_imports(articles: list[Record], count: int, folder: Path) -> None:
    from django.core.management import call_command

    from studies.models import Collection
    from studies.newsroom.exporting import export_articles
    from studies.newsroom.importing.articles import import_file

    call_command("migrate", verbosity=0)
    plain, marked_up = folder / "plain.csv", folder / "html.jsonl"
    with plain.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, ["id", "title", "body", "category", "published"])
        writer.writeheader()
        writer.writerows(remixed(articles, count, as_html=False))
    with marked_up.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record) + "\n" for record in remixed(articles, count, as_html=True))
    print(f"{count:,} articles, {plain.stat().st_size / 2**20:.0f} MB:")
    timed("import CSV, plain text", lambda: import_file(plain, "plain"))
    timed("the same file again", lambda: import_file(plain, "plain"))
    timed("import JSON Lines, HTML", lambda: import_file(marked_up, "html"))
    timed("export", lambda: export_articles(Collection.objects.get(name="plain"), folder / "out.jsonl"))
    print(f"  peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--articles", type=int, default=50_000, help="how many to import; 0 scores the places only")
    given = parser.parse_args()
    with given.path.open(encoding="utf-8") as lines:
        articles = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as home:
        sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"NEWSEXPLAIN_HOME": home, "DJANGO_SETTINGS_MODULE": "newsexplain.settings"}
        django.setup()
        score_places(articles)
        if given.articles:
            time_imports(articles, given.articles, Path(home))


if __name__ == "__main__":
    main()
