"""A researcher's deliberate changes. Each keeps what it replaces, and is noted in the studies that it reaches."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any

from django.db import transaction
from django.db.models import F, ProtectedError
from django.db.models.deletion import Collector

from studies.models import Article, ArticleRevision, Cohort, Collection, LoggedClick, Study
from studies.models.deleting import delete_gradually
from studies.models.newsroom import DRAWN, REVISED
from studies.newsroom.arrival import arriving, remove_all
from studies.newsroom.bulk import BulkWrite, chunks, write_in_turns
from studies.newsroom.enrichment.enricher import was_cut_from, words_of
from studies.newsroom.errors import NewsroomError
from studies.newsroom.markup import describe, text_of
from studies.newsroom.search import search_text
from studies.plurals import counted

AT_ONCE = 100


def existing_collection(name: str) -> Collection:
    if collection := Collection.objects.filter(name=name).first():
        return collection
    names = ", ".join(Collection.objects.order_by("name").values_list("name", flat=True)[:20]) or "none"
    raise NewsroomError(f"There is no collection named {name!r}. There are: {names}.")


def version_of(article: Article) -> str:
    """Differs after any change, so that an edit cannot overwrite one that its author has not seen."""
    return hashlib.sha256(repr([getattr(article, name) for name in REVISED]).encode()).hexdigest()[:16]


def edit_articles(
    collection: Collection, ids: Iterable[int], changes: dict[str, Any], editor: str, now: datetime
) -> int:
    """`changes` are cleaned values of the fields in REVISED. Returns how many articles they altered.

    Each transaction announces and notes its own share, so an edit that is cut short leaves a true record.
    """
    altered: dict[str, list[str]] = {}  # the fields that changed in this transaction, by article key

    @contextmanager
    def turn() -> Iterator[None]:
        with transaction.atomic():
            collection.lock()
            altered.clear()
            yield
            if altered:
                collection.announce_changes()
                _note_in_studies(collection, altered, editor, now)

    def edit(some: Sequence[int]) -> int:
        fields = _edit(collection, some, changes, editor, now)
        altered.update(fields)
        return len(fields)

    return write_in_turns(list(ids), edit, turn, AT_ONCE)


def _edit(
    collection: Collection, ids: Sequence[int], changes: dict[str, Any], editor: str, now: datetime
) -> dict[str, list[str]]:
    write, revisions = BulkWrite(ArticleRevision), {}
    altered: dict[str, list[str]] = {}
    for article in collection.articles.filter(pk__in=ids).defer("keywords", "words", "search_text"):
        old = {name: getattr(article, name) for name in REVISED}
        if changed := [name for name in REVISED if name in changes and changes[name] != old[name]]:
            record = {"article_id": article.pk, "replaced_at": now, "editor": editor, "changed": "|".join(changed)}
            revisions[article.pk] = write.row(record | old | {"version": article.version})
            _follow_up(article, {name: changes[name] for name in changed}, collection.language)
            altered[article.key] = changed
    write.insert(list(revisions.values()))
    values = {name: changes[name] for changed in altered.values() for name in changed}
    Article.objects.filter(pk__in=revisions).update(version=F("version") + 1, **values)
    return altered


def _note_in_studies(collection: Collection, altered: dict[str, list[str]], editor: str, now: datetime) -> None:
    fields = sorted({name for changed in altered.values() for name in changed})
    keys = ", ".join(list(altered)[:10]) + (", …" if len(altered) > 10 else "")
    detail = f"{', '.join(fields)} of {counted(len(altered), 'article')}: {keys}"
    for study in Study.objects.filter(pk__in=Cohort.live_on(collection).values("study")):
        study.audit_log.create(time=now, actor=editor, action="changed articles", detail=detail)


def _follow_up(article: Article, changes: dict[str, Any], language: str) -> None:
    """Writes what follows from its changes. Hiding and moving, which take many articles at once, need nothing."""
    new = {name: getattr(article, name) for name in ("title", "summary", "body", "source")} | changes
    following: dict[str, Any] = {}
    if "body" in changes and "summary" not in changes and was_cut_from(article.summary, article.body):
        new["summary"] = following["summary"] = describe(text_of(new["body"]))
    if "published" in changes:
        moment = changes["published"]
        stays_a_day = moment and article.published_day and moment.time() == time(0)
        following["published_day"] = moment.date() if stays_a_day else None
    if changes.keys() & {"title", "summary", "body"}:
        following |= words_of(new["title"], new["summary"], text_of(new["body"]), language)
    if changes.keys() & {"title", "summary", "body", "source"}:
        following["search_text"] = search_text(new["title"], new["summary"], new["source"], text_of(new["body"]))
    if "picture" in changes:  # or the one that they removed would be downloaded again
        following |= {"picture_url": "", "picture_problem": "", "picture_retry_at": None}
    if following:
        Article.objects.filter(pk=article.pk).update(**following)


def check_language_may_change(collection: Collection) -> None:
    if Cohort.live_on(collection).exists():
        raise NewsroomError("The language cannot change while a study is reading this collection.")


def change_language(collection: Collection, language: str, progress: Callable[[int, int], None]) -> None:
    """Counts every article's keywords again."""
    write = BulkWrite(Article, ["keywords", "words"])
    rows: list[tuple[int, list[Any]]] = []
    ids = list(collection.articles.values_list("id", flat=True))
    for some in chunks(ids):
        progress(len(rows), len(ids))
        texts = Article.objects.filter(id__in=some).values_list("id", "title", "summary", "body")
        for pk, title, summary, body in texts:
            rows.append((pk, write.row(words_of(title, summary, text_of(body), language))))
    with arriving(collection, Article) as arrival:
        check_language_may_change(collection)
        arrival.write(rows, lambda some: write.update(dict(some)))
        with arrival.turn():  # last, so that a change that was cut short can be asked for again
            collection.language = language
            collection.save(update_fields=["language"])
            collection.announce_changes()


def return_drawings(collection: Collection, now: datetime) -> None:
    """Real articles lose the demo's drawings once the last study that showed them has closed."""
    ids = list(collection.articles.filter(picture__startswith=DRAWN).values_list("id", flat=True))

    def take_away(some: Sequence[int]) -> int:
        articles = Article._base_manager.filter(pk__in=some)
        ArticleRevision.objects.bulk_create(
            ArticleRevision(replaced_at=now, changed="picture", **old)
            for old in articles.values("version", *REVISED, article_id=F("id"))
        )
        return articles.update(picture="", version=F("version") + 1)

    with arriving(collection, Article) as arrival:
        arrival.write(ids, take_away)
        with arrival.turn():
            Collection.objects.filter(pk=collection.pk).update(borrows_drawings=False)
            collection.announce_changes()


def check_articles_may_be_deleted(collection: Collection) -> None:
    # Recorded evidence names articles by id, with no key that would protect them.
    if collection.cohorts.exclude(kind=Cohort.Kind.PREVIEW).exists():
        raise NewsroomError("A study has used this collection, so its articles cannot be deleted. Hide them.")


def delete_articles(collection: Collection, ids: Iterable[int]) -> int:
    @contextmanager
    def turn() -> Iterator[None]:
        with transaction.atomic():
            collection.lock()
            check_articles_may_be_deleted(collection)
            yield
            collection.announce_changes()

    def delete(some: Sequence[Article]) -> int:
        _, deleted = Article.objects.filter(pk__in=[article.pk for article in some]).only("id").delete()
        return deleted.get(Article._meta.label, 0)

    articles = collection.articles.filter(pk__in=ids).only("id")
    check_articles_may_be_deleted(collection)
    try:
        Collector(articles.db).collect(list(articles))  # only to be refused, if at all, before anything has gone
        delete_gradually(LoggedClick._base_manager.filter(article__in=articles), at_once=900)
        return write_in_turns(list(articles), delete, turn, AT_ONCE)
    except ProtectedError as error:
        raise NewsroomError("A study's preview uses some of these articles. Hide them instead.") from error


def is_in_use(collection: Collection) -> bool:
    return collection.cohorts.exists() or Study.objects.filter(design__collection=collection.name).exists()


def delete_collection(collection: Collection) -> None:
    if is_in_use(collection):
        raise NewsroomError(f"{collection} cannot be deleted, because a study uses it.")
    remove_all(collection, LoggedClick)
    remove_all(collection, Article)
    collection.delete()
