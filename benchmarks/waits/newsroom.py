"""What researchers and feeds do to the collection that the participant is reading."""

from functools import partial
from pathlib import Path

from django.utils import timezone

from benchmarks.article_files import read_articles, write_articles, write_clicks
from benchmarks.harness import DEMO_ARTICLES, HOME, time_command
from benchmarks.load import READING, open_study
from benchmarks.publisher import local_publisher
from benchmarks.researcher import Researcher
from benchmarks.waits.meanwhile import Rows, during, one_worker
from studies.console.newsroom.articles import MOST_AT_ONCE
from studies.models import Collection, Feed
from studies.newsroom.feeds.subscriptions import refresh
from studies.newsroom.importing.clicks import MAX_CLICKS
from studies.newsroom.sources.files import MAX_ARTICLES
from tests.support.publisher import item, rss
from tests.support.studies import make_study

FEED_ITEMS = 500
ARTICLES_A_SECOND = 8_000  # a worker loads more than so many, and the reader stays until it has


def _articles(name: str, count: int, first_id: int = 0) -> Path:
    """Of two paragraphs, so that as many as a file may have stay below its limit in bytes."""
    models = [article for file in DEMO_ARTICLES for article in read_articles(file)]
    shortened = [model | {"body": "\n\n".join(model["body"].split("\n\n")[:2])} for model in models]
    return write_articles(HOME / f"{name}.csv", shortened, count, first_id)


def _study_on(name: str, articles: int) -> Collection:
    """Its lists go by similar words, whose weights change with every new article."""
    time_command("import_articles", _articles(name, articles), "--collection", name)
    open_study(name, "phase-swap", collection=name, steps=READING["steps"])
    return Collection.objects.get(name=name)


def _refresh_a_feed(collection: Collection) -> None:
    with local_publisher() as publisher:
        url = publisher.serve("/feed", rss(*map(item, range(FEED_ITEMS))))
        report = refresh(Feed.objects.create(collection=collection, url=url, paused=True), timezone.now())
    assert report.added == FEED_ITEMS


def _import_in_console(researcher: Researcher, page: str, file: Path) -> None:
    preview = researcher.submit(page, file=file)
    researcher.submit(preview, **{"import": "yes"})


def a_collection_in_use(scale: float) -> Rows:
    """Of 10,000 articles."""
    size, clicks = int(10_000 * scale), int(MAX_CLICKS * scale)
    collection = _study_on("busy", size)
    base = f"/console/collections/{collection.pk}/"
    log = write_clicks(HOME / "clicks.csv", size, clicks)
    ticked = {"article": list(collection.articles.values_list("id", flat=True)[: min(MOST_AT_ONCE, size // 5)])}
    with one_worker() as server:
        researcher, meanwhile = Researcher(server), partial(during, server=server, slug="busy")
        yield f"a feed adds {FEED_ITEMS} articles", meanwhile(lambda: _refresh_a_feed(collection))
        hide = partial(researcher.post, f"{base}change/", action="hide", **ticked)
        yield f"{len(ticked['article']):,} articles are hidden", meanwhile(hide, settling=3)
        command = partial(time_command, "import_clicks", log, "--collection", "busy")
        yield f"{clicks:,} clicks are imported by the command", meanwhile(command)
        yield "they are removed", meanwhile(lambda: researcher.post(f"{base}clicks/", remove="yes"))
        yield (
            "they are imported in the console",
            meanwhile(lambda: _import_in_console(researcher, f"{base}clicks/", log)),
        )
    assert collection.logged_clicks.count() > 0.99 * clicks


def imports_at_the_limit(scale: float) -> Rows:
    count = int(MAX_ARTICLES * scale)
    file, collection = _articles("many", count, first_id=500), _study_on("growing", 500)
    base, article = f"/console/collections/{collection.pk}/", collection.articles.earliest("id").pk
    draft = make_study("phase-swap", "pooled", collection="another", pool={"size": count})
    settling = 1 + count / ARTICLES_A_SECOND
    with one_worker() as server:
        researcher, meanwhile = Researcher(server), partial(during, server=server, slug="growing")
        command = partial(time_command, "import_articles", file, "--collection", "another")
        yield f"{count:,} articles are imported into another collection by the command", meanwhile(command)
        changes = {
            "they are imported into the reader's in the console": lambda: _import_in_console(
                researcher, f"{base}import/", file
            ),
            f"a feed adds {FEED_ITEMS} more": lambda: _refresh_a_feed(collection),
            "one is hidden": lambda: researcher.post(f"{base}change/", action="hide", article=article),
        }
        for what, change in changes.items():
            yield what, meanwhile(change, settling=settling)
        pilot = partial(researcher.post, "/console/studies/pooled/launch/pilot/", revision=draft.revision)
        yield "a pilot starts with the other collection as its fixed pool", meanwhile(pilot)
    assert draft.cohorts.exists()
