"""Fetching the pictures that articles name by address, and trying again later if that fails."""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from studies.models import Article, ArticleRevision, Collection
from studies.models.newsroom import REVISED
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.drafts import Draft
from studies.newsroom.importing.pictures import store_picture
from studies.newsroom.options import MAX_PICTURE_BYTES
from studies.newsroom.shown import was_shown
from studies.newsroom.sources import fetching
from studies.progress import Progress, no_progress

ALREADY_SHOWN = "Real participants were shown the article before its picture arrived, so it stays as it was."
RETRY_AFTER = (timedelta(minutes=2), timedelta(minutes=15), timedelta(hours=2), timedelta(hours=12))
PER_ROUND = 300


def download_picture(url: str) -> str:
    try:
        fetched = fetching.fetch(url, MAX_PICTURE_BYTES, seconds=20)
    except fetching.FetchError as error:
        if not error.is_hiccup:
            raise
        fetched = fetching.fetch(url, MAX_PICTURE_BYTES, seconds=20)
    return store_picture(fetched.data)


def download_ahead(drafts: Sequence[Draft], seconds: float) -> None:
    """Gives new articles their pictures before anyone can be shown them. What does not fit in the time is left."""
    wanted = [draft for draft in drafts if "picture_url" in draft.values and "picture_problem" not in draft.values]
    urls = [draft.values["picture_url"] for draft in wanted]
    for draft, result in zip(wanted, _download_for(urls, seconds), strict=False):
        draft.values |= _fields_after(result, failures=0)


def _download_for(urls: Sequence[str], seconds: float, progress: Progress = no_progress) -> list[str | NewsroomError]:
    """The picture's name, or what went wrong, for the first so many addresses."""
    deadline = time.monotonic() + seconds
    results = []
    for result in fetching.each_fetched(download_picture, urls):
        results.append(result)
        progress(len(results), len(urls))
        if time.monotonic() > deadline:
            break
    return results


def _fields_after(result: str | NewsroomError, failures: int) -> dict[str, Any]:
    if isinstance(result, str):
        return {"picture": result, "picture_retry_at": None}
    retry_at = None
    if isinstance(result, fetching.FetchError) and not result.is_final and failures < len(RETRY_AFTER):
        retry_at = timezone.now() + max(RETRY_AFTER[failures], result.wait or timedelta())
    return {"picture_problem": str(result)[:300], "picture_failures": failures + 1, "picture_retry_at": retry_at}


def download_awaited(collection: Collection, seconds: float = 60, progress: Progress = no_progress) -> tuple[int, int]:
    """One round of downloads, stored in one short transaction. Returns how many arrived and failed."""
    awaited = dict(collection.awaiting_pictures().order_by("-id").values_list("id", "picture_url")[:PER_ROUND])
    results = dict(zip(awaited, _download_for(list(awaited.values()), seconds, progress), strict=False))
    arrived = 0
    with transaction.atomic():
        collection.lock()
        has_readers = collection.cohorts.exists()
        articles = Article.objects.filter(pk__in=results, picture="").annotate(shown=was_shown())
        for old in articles.values("id", "shown", "version", "picture_url", "picture_failures", *REVISED):
            if old["picture_url"] != awaited[old["id"]]:
                continue
            result = NewsroomError(ALREADY_SHOWN) if old["shown"] else results[old["id"]]
            fields = _fields_after(result, old["picture_failures"])
            if "picture" in fields and has_readers:  # someone may have it on a card, without the picture
                kept = {name: old[name] for name in (*REVISED, "version")}
                ArticleRevision.objects.create(
                    article_id=old["id"], replaced_at=timezone.now(), changed="picture", **kept
                )
                fields["version"] = F("version") + 1
            Article._base_manager.filter(pk=old["id"]).update(**fields)
            arrived += "picture" in fields
        if arrived:
            collection.announce_additions()
    return arrived, len(results) - arrived
