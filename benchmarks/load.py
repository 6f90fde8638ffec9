"""Loads the real `serve`, with its default settings, on a loopback port of its own, and audits what it stored.

    python -m benchmarks.load [SCENARIO ...] [--otree FOLDER --otree-venv FOLDER]

FOLDER is a writable copy of an oTree load harness whose run.py prints one line of JSON. With DATABASE_URL naming an
empty PostgreSQL database, that is used in place of SQLite.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvloop
from django.utils import timezone

from benchmarks.crowd import Reader, Step, everyone, keep_going
from benchmarks.harness import DEMO_ARTICLES, cpu_seconds_of, create_database, parser, server
from benchmarks.large_study import fill
from studies.models import Click, Participant, Rating, Study
from studies.participation.cohorts import start_cohort
from studies.protocol import from_design

SECONDS = 10
SCALE = {"question": "How good?", "labels": ["1", "2", "3", "4", "5"]}
CONSENT, ENDING = [{"kind": "consent", "name": "consent"}], [{"kind": "finish", "name": "finish"}]
PHASES = [{"kind": "reading", "name": f"phase-{n}", "ends_by": "days", "amount": 9, **SCALE} for n in (1, 2)]
# Both conditions show the costliest card: `trending`, with its bar and a sentence.
READING = {
    "steps": [*CONSENT, *PHASES, *ENDING],
    "conditions": [{"name": name, "ranker": "trending", "show": "both"} for name in ("plain", "explained")],
}
SEEDING = {"kind": "reading", "name": "seeding", "ends_by": "articles", "amount": 10, "condition": "seeding"}
# Enough reading, and so enough trials, that nobody runs out of them before the time is up.
PAIRS = {"kind": "paired-rating", "name": "pairs", "actual_question": "How good?", "trials_per_style": 20, **SCALE}
BACKGROUND = {"background": "simulated", "simulated_readers": 500}


def open_study(slug: str, design: str, **changes: Any) -> None:
    protocol = from_design(design, slug=slug, evidence=BACKGROUND, **{"collection": "news"} | changes)
    start_cohort(Study.objects.create(slug=slug, design=protocol.as_json()), "real", timezone.now())


def open_rating_study(slug: str) -> None:
    open_study(slug, "satisfaction-promotion", steps=[*CONSENT, SEEDING, PAIRS, *ENDING], pool={"size": 160})


@asynccontextmanager
async def crowd(slug: str, size: int, **variables: str) -> AsyncIterator[tuple[Any, list[Reader]]]:
    with server(**variables) as running:
        readers = [Reader(running.url, slug) for _ in range(size)]
        try:
            yield running, readers
        finally:
            await asyncio.gather(*(reader.session.close() for reader in readers))


async def measure(
    slug: str,
    step: Step,
    size: int = 200,
    seconds: float = SECONDS,
    think: float = 0,
    reads_first: int = 0,
    variables: dict[str, str] | None = None,
) -> dict[str, Any]:
    async with crowd(slug, size, **variables or {}) as (running, readers):
        started = time.perf_counter()
        await everyone(readers[:8], Reader.join)
        first_list = time.perf_counter() - started
        await everyone(readers[8:], Reader.join)
        for _ in range(reads_first):
            await everyone(readers, Reader.read)
        cpu = cpu_seconds_of(running.family)
        outcome = await keep_going(readers, step, seconds, think)
        cpu = cpu_seconds_of(running.family) - cpu
        memory = max(process.memory_info().rss for process in running.family)
    stored = set(Click.objects.filter(cohort__study__slug=slug).values_list("exposure_id", flat=True))
    ratings = Rating.objects.filter(exposure__participant__cohort__study__slug=slug).exclude(kind="article").count()
    lost = sum(click not in stored for reader in readers for click in reader.clicked)
    lost += max(sum(reader.rated for reader in readers) - ratings, 0)
    return outcome.summary() | {
        "lost": lost,
        "server_cores": round(cpu / (seconds + 1), 2),
        "worker_mb": round(memory / 1e6),
        "first_list_s": round(first_list, 1),
        **({"first_error": outcome.errors[0]} if outcome.errors else {}),
    }


async def rating() -> dict[str, Any]:
    open_rating_study("rating")
    return await measure("rating", Reader.rate, reads_first=10)


async def reading() -> dict[str, Any]:
    open_study("reading", "phase-swap", **READING)
    return await measure("reading", Reader.read)


async def browsing() -> dict[str, Any]:
    open_study("browsing", "phase-swap", **READING)
    return await measure("browsing", Reader.browse)


async def large() -> dict[str, Any]:
    """The readers join the very study that holds the million exposures, so its clicks are in their graph."""
    fill("large", articles=50_000, **READING)
    return await measure("large", Reader.read)


async def thinking() -> dict[str, Any]:
    open_study("thinking", "phase-swap", **READING)
    return await measure("thinking", Reader.read, size=2000, seconds=30, think=10)


async def joining() -> dict[str, Any]:
    open_study("joining", "phase-swap", **READING)
    async with crowd("joining", 500) as (_, readers):
        started = time.perf_counter()
        await everyone(readers, Reader.join, at_once=500)
        seconds = time.perf_counter() - started
    groups = Counter(Participant.objects.filter(cohort__study__slug="joining").values_list("group", flat=True))
    return {"all_have_their_list_s": round(seconds, 1), "groups": dict(groups)}


SCENARIOS = {scenario.__name__: scenario for scenario in (rating, reading, browsing, joining, thinking, large)}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    options.add_argument("--articles", type=Path, help="a file of articles, in place of the demo's")
    options.add_argument("--otree", type=Path)
    options.add_argument("--otree-venv", type=Path)
    given = options.parse_args()
    peer = {}
    if given.otree:
        command = [sys.executable, given.otree / "run.py", "--users", "200", "--otree-venv", given.otree_venv]
        peer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        print("otree", json.dumps(peer))
    create_database(*([given.articles] if given.articles else DEMO_ARTICLES))
    for name in given.scenarios or SCENARIOS:
        result = uvloop.run(SCENARIOS[name]())
        if peer and name in ("rating", "reading", "large"):
            result["times_otree"] = round(result["steps_s"] / peer["steps_s"], 2)
        print(name, json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
