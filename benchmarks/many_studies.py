"""One worker's cost of many studies on one large collection, and participants' longest waits on a large graph.

python -m benchmarks.many_studies
"""

import random
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import cycle

import psutil

from benchmarks.harness import create_database, parser
from recommender.text import commonest
from studies.models import Article, Cohort, Collection, LoggedClick
from studies.participation.erasure import erase
from tests.support.studies import cohort_with, reading
from tests.support.visitor import Visitor, joined

CONDITIONS = [{"ranker": "trending", "show": "both"}, {"ranker": "blend", "explainer": "explore"}]
STEPS, WATCHED_SECONDS = 400, 10


def make_collection(size: int, clicks: int) -> Collection:
    """Made-up articles of 80 words whose frequencies fall as real ones do, and a log of clicks on them."""
    draw, now, collection = random.Random(0), datetime.now(UTC), Collection.objects.create(name="news")

    def article(number: int) -> Article:
        words = {f"word{int(40_000 ** draw.random())}": draw.randint(1, 4) for _ in range(100)}
        return Article(
            collection=collection,
            key=str(number),
            title=f"Made-up story {number}, for timing only",
            summary="A made-up summary, about as long as the one on a real card, for timing only.",
            category=f"Topic {number % 12}",
            locations=[f"Place {draw.randrange(200)}"],
            words=words,
            keywords=commonest(words),
            published=now - timedelta(minutes=number),
        )

    for first in range(0, size, 500):
        Article.objects.bulk_create(map(article, range(first, min(first + 500, size))))
    ids = list(collection.articles.values_list("id", flat=True))
    for first in range(0, clicks, 2000):
        LoggedClick.objects.bulk_create(
            LoggedClick(
                collection=collection,
                reader=str(number // 5 % 5000),
                article_id=ids[int(size ** draw.random()) - 1],
                time=now - timedelta(seconds=clicks - number),
            )
            for number in range(first, min(first + 2000, clicks))
        )
    return collection


def cpu_per_step(visitors: list[Visitor]) -> float:
    """In milliseconds. A step opens an article and comes back to the list."""
    started = time.process_time()
    for visitor, _ in zip(cycle(visitors), range(STEPS)):
        visitor.read()
    return 1000 * (time.process_time() - started) / STEPS


def many_studies(count: int) -> None:
    for number in range(count + len(CONDITIONS)):
        cohort_with(reading(), slug=f"s{number}", condition=CONDITIONS[number % len(CONDITIONS)])
    few = [joined(f"/s/s{count + number % len(CONDITIONS)}/").read() for number in range(count)]
    print(f"{count} people in one study of each kind: {cpu_per_step(few):.1f} ms of CPU a step")
    many = [joined(f"/s/s{number}/").read() for number in range(count)]
    cost, memory = cpu_per_step(many), psutil.Process().memory_info().rss / 1e6
    print(f"{count} people in {count} studies: {cost:.1f} ms of CPU a step, and {memory:.0f} MB in all")


def longest_wait(event: str, page: Callable[[], object]) -> None:
    waits, until = [], time.perf_counter() + WATCHED_SECONDS
    while (started := time.perf_counter()) < until:
        page()
        waits.append(time.perf_counter() - started)
        time.sleep(0.05)
    print(f"{event}: the longest of {len(waits)} steps took {max(waits):.2f} s")


def large_graph(collection: Collection) -> None:
    bystander = joined("/s/s0/")
    cohort: Cohort = cohort_with(reading(), slug="large", condition=CONDITIONS[0], evidence={"background": "log"})
    reader = Visitor("/s/large/")
    longest_wait("In another study, while the first reader is on the consent page", bystander.read)
    started = time.perf_counter()
    reader.submit()
    print(f"Their first list, {WATCHED_SECONDS} s after they arrived, took {time.perf_counter() - started:.2f} s")
    collection.articles.filter(key="1").update(category="Corrected")
    collection.announce_changes()
    longest_wait("After an edit", reader.read)
    erase(joined(f"/s/{cohort.study.slug}/").read().participant)
    longest_wait("After an erasure", reader.read)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--studies", type=int, default=100)
    options.add_argument("--articles", type=int, default=10_000)
    options.add_argument("--clicks", type=int, default=100_000)
    arguments = options.parse_args()
    sys.setswitchinterval(0.001)  # as a worker does
    create_database()
    news = make_collection(arguments.articles, arguments.clicks)
    many_studies(arguments.studies)
    large_graph(news)
