"""The newsroom's long work, as the job runner calls it."""

from datetime import datetime

from django.urls import reverse
from django.utils import timezone

from studies.models import Article, Cohort, Collection, Feed, Job
from studies.newsroom import curation
from studies.newsroom.arrival import clear_dead_imports
from studies.newsroom.errors import NewsroomError
from studies.newsroom.feeds.subscriptions import due_feeds, refresh
from studies.newsroom.importing.articles import import_bundle
from studies.newsroom.importing.clicks import import_log
from studies.newsroom.importing.picture_downloads import download_awaited
from studies.newsroom.options import Options
from studies.newsroom.queueing import queue_pictures, queue_refresh, retry_pictures
from studies.newsroom.sources.feeds import Origin
from studies.newsroom.sources.uploads import discard_upload, upload_path
from studies.plurals import counted


def _collection(job: Job) -> Collection:
    collection = Collection.objects.filter(pk=job.arguments["collection"]).first()
    if collection is None:
        raise NewsroomError("The collection has been deleted.")
    job.next_url = reverse("console:collection", args=[collection.pk])
    return collection


def import_articles(job: Job) -> None:
    collection, options = _collection(job), Options.from_console(job.arguments["options"])
    after_success = job.next_url
    job.next_url = job.arguments["preview"]  # where a failure can be mended without a new upload
    origin = Origin(job.arguments.get("asked", ""), job.arguments["address"])
    report = import_bundle(upload_path(job.arguments["upload"]), collection, options, job.report, origin)
    job.message, job.next_url = str(report), after_success
    discard_upload(job.arguments["upload"])
    if waiting := queue_pictures(collection, job.owner):
        job.message += f"\n{counted(waiting, 'picture')} will be downloaded in the background."


def import_clicks(job: Job) -> None:
    collection, options = _collection(job), Options.from_console(job.arguments["options"])
    after_success = reverse("console:click-log", args=[collection.pk])
    job.next_url = job.arguments.get("preview", after_success)
    job.message = import_log(upload_path(job.arguments["upload"]), collection, options, job.report)
    job.next_url = after_success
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


def queue_due_pictures(now: datetime) -> None:
    due = Article.objects.filter(picture_retry_at__lte=now)
    collections = list(Collection.objects.filter(pk__in=due.values("collection")))
    retry_pictures(list(due.values_list("id", flat=True)), afresh=False)
    for collection in collections:
        queue_pictures(collection, None)


def tidy_collections(now: datetime) -> None:
    clear_dead_imports()
    for collection in Collection.objects.filter(borrows_drawings=True):
        if not Cohort.live_on(collection).exists():
            curation.return_drawings(collection, now)
