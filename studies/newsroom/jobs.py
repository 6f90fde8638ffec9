"""The newsroom's long work, as the job runner calls it."""

from datetime import datetime

from django.urls import reverse
from django.utils import timezone

from studies.models import Collection, Feed, Job
from studies.newsroom import curation
from studies.newsroom.errors import NewsroomError
from studies.newsroom.feeds.subscriptions import due_feeds, refresh
from studies.newsroom.importing.articles import import_table, read_file
from studies.newsroom.importing.clicks import import_log
from studies.newsroom.importing.pictures import download_awaited
from studies.newsroom.options import Options
from studies.newsroom.queueing import queue_pictures, queue_refresh
from studies.newsroom.sources.uploads import discard_upload, upload_path
from studies.plurals import counted


def _collection(job: Job) -> Collection:
    collection = Collection.objects.filter(pk=job.arguments["collection"]).first()
    if collection is None:
        raise NewsroomError("The collection has been deleted.")
    job.next_url = reverse("console:collection", args=[collection.pk])
    return collection


def import_articles(job: Job) -> None:
    collection, options = _collection(job), Options(**job.arguments["options"], in_console=True)
    done, job.next_url = job.next_url, job.arguments["preview"]  # where a failure can be mended without a new upload
    table = read_file(upload_path(job.arguments["upload"]), options, job.arguments["address"])
    job.message, job.next_url = str(import_table(table, collection, options, job.report)), done
    discard_upload(job.arguments["upload"])
    if waiting := queue_pictures(collection, job.owner):
        job.message += f"\n{counted(waiting, 'picture')} will be downloaded in the background."


def import_clicks(job: Job) -> None:
    try:
        collection, options = _collection(job), Options(**job.arguments["options"], in_console=True)
        job.next_url = reverse("console:click-log", args=[collection.pk])
        job.message = import_log(upload_path(job.arguments["upload"]), collection, options, job.report)
    finally:
        discard_upload(job.arguments["upload"])


def change_language(job: Job) -> None:
    curation.change_language(_collection(job), job.arguments["language"], job.report)
    job.message = "The language has changed, and the keywords have been counted again."


def refresh_feed(job: Job) -> None:
    feed = Feed.objects.filter(pk=job.arguments["feed"]).select_related("collection").first()
    if feed is None:
        raise NewsroomError("The feed has been removed.")
    job.next_url = reverse("console:feeds", args=[feed.collection_id])
    job.message = str(refresh(feed, timezone.now(), job.report) or "The feed has not changed since its last refresh.")
    queue_pictures(feed.collection, job.owner)


def fetch_pictures(job: Job) -> None:
    """One round, and then to the back of the queue, so that many pictures do not hold up other work."""
    collection = _collection(job)
    arrived, failed = download_awaited(collection, progress=job.report)
    job.message = f"{counted(arrived, 'picture')} arrived, and {failed:,} did not."
    if left := queue_pictures(collection, job.owner):
        job.message += f" The other {left:,} follow in the background."


def queue_due_feeds(now: datetime) -> None:
    for feed in due_feeds(now):
        queue_refresh(feed, None, now)
