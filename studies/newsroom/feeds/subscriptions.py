"""Feeds that are refreshed on a schedule."""

from datetime import datetime, timedelta

from django.utils import timezone

from recommender.tabular import Table
from studies.models import Feed
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.articles import collection_named, import_table, read_fetched, read_new_wikinews
from studies.newsroom.importing.storing import Report
from studies.newsroom.markup import printable, web_address
from studies.newsroom.options import Options
from studies.newsroom.sources import fetching, wikinews
from studies.newsroom.sources.feeds import MAX_FEED_BYTES, FeedTable
from studies.progress import Progress, no_progress


def subscribe(source: str, name: str, minutes: int, options: Options, progress: Progress = no_progress) -> Report:
    """Refreshes it at once. If that fails, no new subscription is kept."""
    if not Feed.SHORTEST_MINUTES <= minutes <= Feed.LONGEST_MINUTES:
        raise NewsroomError(f"A feed is refreshed every {Feed.SHORTEST_MINUTES} to {Feed.LONGEST_MINUTES:,} minutes.")
    url = wikinews.API if wikinews.is_wikinews(source) else web_address(source)
    if not url:
        raise NewsroomError("Only a feed at a web address can be subscribed to.")
    collection = collection_named(name)
    stored = collection.feeds.filter(url=url).first() if collection.pk else None
    feed = stored or Feed(collection=collection, url=url, queued_at=timezone.now())
    feed.minutes, feed.category, feed.licence = minutes, options.category, options.licence[:200]
    feed.full_text, feed.pictures, feed.paused = options.full_text, options.pictures, False
    feed.etag = feed.last_modified = ""
    report = _import(feed, options, timezone.now(), progress)
    assert report  # nothing was asked conditionally
    collection.save()
    feed.save()
    return report


def refresh(feed: Feed, now: datetime, progress: Progress = no_progress) -> Report | None:
    """None when the publisher says that nothing has changed. A failure is kept on the feed, and raised."""
    options = Options(
        category=feed.category, licence=feed.licence, full_text=feed.full_text, pictures=feed.pictures, in_console=True
    )
    stored = Feed.objects.filter(pk=feed.pk)
    try:
        report = _import(feed, options, now, progress)
    except Exception as error:
        cause = str(error) if isinstance(error, NewsroomError) else "The refresh was stopped, or failed unexpectedly."
        stored.update(checked_at=now, error=printable(cause))
        raise
    outcome = ("title", "etag", "last_modified", "checked_at", "added_at", "outcome", "error")
    stored.update(**{name: getattr(feed, name) for name in outcome})  # not save(): its settings may have been edited
    return report


def _import(feed: Feed, options: Options, now: datetime, progress: Progress) -> Report | None:
    feed.checked_at, feed.error = now, ""
    table = _read(feed, options, progress)
    if table is None:
        return None
    if not isinstance(table, FeedTable):
        raise NewsroomError(f"{table.file} is not an RSS, Atom or JSON feed.")
    feed.title = printable(table.title)[:200]
    report = import_table(table, feed.collection, options, progress, feed)
    feed.outcome = str(report)
    if report.added:
        feed.added_at = now
    return report


def _read(feed: Feed, options: Options, progress: Progress) -> Table | None:
    if wikinews.is_wikinews(feed.url):
        return read_new_wikinews(feed.collection, progress)
    fetched = fetching.fetch(feed.url, MAX_FEED_BYTES, etag=feed.etag, last_modified=feed.last_modified)
    if fetched.not_modified:
        return None
    feed.etag, feed.last_modified = fetched.etag, fetched.last_modified
    try:
        return read_fetched(fetched, options)
    except NewsroomError as error:
        raise NewsroomError(f"It cannot be read as a feed. {error}") from error


def due_feeds(now: datetime) -> list[Feed]:
    feeds = Feed.objects.filter(paused=False).select_related("collection")
    return [feed for feed in feeds if not feed.queued_at or feed.queued_at + timedelta(minutes=feed.minutes) <= now]
