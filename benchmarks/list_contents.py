"""What the lists of the swap and placement designs hold, when scripted readers go through their reading phases.

python -m benchmarks.list_contents ARTICLES.jsonl
"""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.harness import create_database, parser
from studies.models import Article, Cohort, Exposure, Participant, Study
from studies.participation.articles import open_article
from studies.participation.cohorts import start_cohort
from studies.participation.cursor import current_screen
from studies.participation.joining import Arrival, join
from studies.protocol import from_design

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
MOMENT = timedelta(milliseconds=10)  # between two readers of a class, so that a list knows only earlier clicks
READERS, OWN_TOPIC_ODDS = 34, 3
# The pause after each article, so that a phase has about 18 articles, 7, and as many as it asks for.
PAUSES = {
    "phase-swap": timedelta(hours=12),
    "phase-swap-short": timedelta(seconds=45),
    "placement": timedelta(minutes=1),
}


def run(design: str, seed: int, *, together: bool, **changes: Any) -> Cohort:
    """Readers prefer their two topics and the top of the list, and ignore explanations."""
    protocol = from_design(design, slug=f"{design}-{seed}", collection="news", seed=seed, **changes)
    steps = [step for step in protocol.steps if step.kind in ("consent", "reading", "finish")]
    stored = protocol.model_copy(update={"steps": steps}).as_json() | {"analysis": {}}
    cohort = start_cohort(Study.objects.create(slug=protocol.slug, design=stored), Cohort.Kind.REAL, START)
    draw, topics = random.Random(seed), sorted(set(Article.objects.values_list("category", flat=True)))
    now, class_size = START, READERS if together else 1
    for first in range(0, READERS, class_size):
        numbers = range(first, first + class_size)
        readers = [join(cohort, Arrival(identity=str(number)), now, draw.sample(topics, 2)) for number in numbers]
        for reader in readers:
            reader.cohort = cohort
        while readers := [each for turn, each in enumerate(readers) if _reads_one(each, now + turn * MOMENT, draw)]:
            now += PAUSES[design]
    return cohort


def _reads_one(reader: Participant, now: datetime, draw: random.Random) -> bool:
    cards = current_screen(reader, now).context.get("cards")
    if cards:
        odds = [(OWN_TOPIC_ODDS if card.story.category in reader.interests else 1) / card.slot**0.5 for card in cards]
        open_article(reader, draw.choices(cards, odds)[0].exposure_id, now + MOMENT / 2)
    return bool(cards)


def report(cohort: Cohort) -> None:
    cards = Exposure.objects.filter(participant__cohort=cohort).order_by("id")
    first_met: dict[tuple[int, int], int | None] = {}
    kinds: dict[int, Counter[str]] = {}
    for person, article, period, kind in cards.values_list("participant_id", "article_id", "period", "kind"):
        is_repeat = first_met.setdefault((person, article), period) != period
        if period:
            kinds.setdefault(period, Counter()).update({kind: 1, "all": 1, "repeats": is_repeat})
    for period, count in kinds.items():
        content, collaborative = count["content"] + count["keywords"], count["collaborative"] + count["UAUA"]
        filler = count["all"] - content - collaborative
        shares = (f"{part / count['all']:.0%}" for part in (content, collaborative, filler, count["repeats"]))
        print(f"| {cohort.study.slug} | {period} | {count['all']:,} | {' | '.join(shares)} |")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("articles", type=Path)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--one-by-one", action="store_true", help="each starts when the one before has finished")
    arguments = options.parse_args()
    create_database(arguments.articles)
    print("| design | phase | cards | content | collaborative | filler or no explanation | met in an earlier phase |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in PAUSES:
        report(run(name, arguments.seed, together=not arguments.one_by_one))
