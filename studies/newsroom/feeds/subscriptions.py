"""Feeds that are refreshed on a schedule."""

from datetime import datetime, timedelta
from http import HTTPStatus

from django.utils import timezone

from recommender.tabular import TableError
from studies.models import Feed
from studies.newsroom.errors import NewsroomError
from studies.newsroom.feeds.health import GONE
from studies.newsroom.importing.articles import collection_named, import_table
from studies.newsroom.importing.storing import Report
from studies.newsroom.markup import printable, web_address
from studies.newsroom.options import Options
from studies.newsroom.sources import fetching
from studies.newsroom.sources.feed_items import FeedTable
from studies.newsroom.sources.feeds import CUT_OFF, MAX_FEED_BYTES, Origin, is_json_feed, is_xml
from studies.newsroom.sources.files import read_articles
from studies.progress import Progress, no_progress


def subscribe(source: str, name: str, minutes: int, options: Options, progress: Progress = no_progress) -> Report:
    """Refreshes it at once. If that fails, no new subscription is kept."""
    if not Feed.SHORTEST_MINUTES <= minutes <= Feed.LONGEST_MINUTES:
        raise NewsroomError(f"A feed is refreshed every {Feed.SHORTEST_MINUTES} to {Feed.LONGEST_MINUTES:,} minutes.")
    url = web_address(source)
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
    if collection.pk is None:
        collection.save()
    feed.save()
    return report


def refresh(feed: Feed, now: datetime, progress: Progress = no_progress) -> Report | None:
    """None when the publisher says that nothing has changed. A failure is kept on the feed, and raised."""
    options = Options(
        category=feed.category, licence=feed.licence, full_text=feed.full_text, pictures=feed.pictures, in_console=True
    )
    if feed.not_before and now < feed.not_before:
        raise NewsroomError(f"The publisher asked not to be contacted before {feed.not_before:%d %b %Y, %H:%M} UTC.")
    stored = Feed.objects.filter(pk=feed.pk)
    try:
        report = _import(feed, options, now, progress)
    except fetching.FetchError as error:
        stored.update(checked_at=now, error=printable(str(error)), not_before=now + error.wait if error.wait else None)
        if error.status == HTTPStatus.GONE:
            stored.update(paused=True, error=f"{error} {GONE}")
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, NewsroomError) else "The refresh was stopped, or failed unexpectedly."
        stored.update(checked_at=now, error=printable(cause))
        raise
    outcome = ("title", "etag", "last_modified", "checked_at", "added_at", "outcome", "error")
    stored.update(**{name: getattr(feed, name) for name in outcome})  # not save(): its settings may have been edited
    return report


def _import(feed: Feed, options: Options, now: datetime, progress: Progress) -> Report | None:
    feed.checked_at, feed.error = now, ""
    table = _read(feed, options)
    if table is None:
        return None
    if CUT_OFF in table.outline.notes:
        feed.error, feed.etag, feed.last_modified = CUT_OFF, "", ""  # so that it is asked for whole next time
    feed.title = printable(table.title)[:200]
    report = import_table(table, feed.collection, options, progress, feed)
    feed.outcome = str(report)
    if report.added:
        feed.added_at = now
    return report


def _read(feed: Feed, options: Options) -> FeedTable | None:
    fetched = fetching.fetch(feed.url, MAX_FEED_BYTES, etag=feed.etag, last_modified=feed.last_modified)
    if fetched.not_modified:
        return None
    feed.etag, feed.last_modified = fetched.etag, fetched.last_modified
    host = fetching.host_of(feed.url)  # every researcher reads these messages, and the path may be private
    if not (is_xml(fetched.data) or is_json_feed(fetched.data)):
        raise NewsroomError(f"What {host} sent is not an RSS, Atom or JSON feed.")
    try:
        table = read_articles(fetched.data, host, options.layout, Origin(feed.url, fetched.url))
    except TableError as error:
        raise NewsroomError(f"It cannot be read as a feed. {error}") from error
    assert isinstance(table, FeedTable)
    return table


def due_feeds(now: datetime) -> list[Feed]:
    feeds = Feed.objects.filter(paused=False).exclude(not_before__gt=now).select_related("collection")
    return [feed for feed in feeds if not feed.queued_at or feed.queued_at + timedelta(minutes=feed.minutes) <= now]
