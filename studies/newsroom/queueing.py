"""Ask the job runner for a refresh or for pictures, once however often it is asked."""

from collections.abc import Sequence
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from studies.models import Article, Collection, Feed, Job
from studies.newsroom.bulk import chunks
from studies.newsroom.shown import was_shown


def queue_refresh(feed: Feed, owner: User | None, now: datetime) -> Job:
    with transaction.atomic():
        Feed.objects.filter(pk=feed.pk).update(queued_at=now)  # also the row lock
        job = Job.unfinished().filter(kind="refresh-feed", arguments__feed=feed.pk).first()
        if job is None:
            title = f"Refresh the feed {feed}"
            return Job.objects.create(kind="refresh-feed", title=title, arguments={"feed": feed.pk}, owner=owner)
        if owner:  # so that they may watch it
            Job.objects.filter(pk=job.pk, owner=None).update(owner=owner)
        return job


def retry_pictures(ids: Sequence[int], *, afresh: bool = True) -> None:
    """Makes these articles' pictures awaited again, `afresh` with all their tries."""
    failures = 0 if afresh else F("picture_failures")
    for some in chunks(ids):
        articles = Article._base_manager.filter(pk__in=some)
        articles.update(picture_problem="", picture_retry_at=None, picture_failures=failures)


def queue_pictures(collection: Collection, owner: User | None) -> int:
    """Returns how many pictures are awaited."""
    awaited = collection.awaiting_pictures().filter(~was_shown()).count()
    queued = Job.objects.filter(kind="fetch-pictures", arguments__collection=collection.pk, state=Job.State.WAITING)
    if awaited and not queued.exists():
        title = f"Download pictures for {collection}"
        Job.objects.create(kind="fetch-pictures", title=title, arguments={"collection": collection.pk}, owner=owner)
    return awaited
