"""Work out what a batch would change in a collection, then make those changes in one short transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from recommender.tabular import Problem
from studies.models import Article, ArticleRevision, Collection, Exposure, Feed
from studies.models.newsroom import CONTENT
from studies.newsroom.bulk import BulkWrite
from studies.newsroom.enrichment.enricher import Enricher
from studies.newsroom.errors import listed
from studies.newsroom.importing.drafts import Batch, Draft
from studies.newsroom.markup import describe, text_of
from studies.newsroom.options import Options
from studies.plurals import counted
from studies.progress import Progress

PICTURE = ("picture", "picture_url", "picture_problem")
KEYS_PER_QUERY = 900

Stored = dict[str, Any]


@dataclass
class Plan:
    new: list[Draft] = field(default_factory=list)
    changed: list[tuple[Draft, Stored]] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # headlines of those that differ but must not change
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)


@dataclass
class Report:
    collection: Collection
    added: int
    updated: int
    unchanged: int
    kept: list[str]
    skipped: list[Problem]
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [
            f"{self.collection}: {counted(self.added, 'article')} added, {self.updated:,} updated, "
            f"{self.unchanged:,} already there."
        ]
        if self.kept:
            examples = "; ".join(f"“{title}”" for title in self.kept[:5]) + ("; …" if len(self.kept) > 5 else "")
            lines.append(
                f"Kept {counted(len(self.kept), 'article')} as stored, although the source now differs, because "
                f"participants were shown them or a researcher edited them: {examples}"
            )
        if self.skipped:
            lines.append(f"Left out {counted(len(self.skipped), 'bad row')}:\n{listed(self.skipped)}")
        return "\n".join(lines + self.notes)


def _is_protected() -> Q:
    """It was shown or edited, so only a researcher's own edit may change it."""
    shown = Exists(Exposure.objects.filter(article=OuterRef("pk")))
    return shown | Exists(ArticleRevision.objects.filter(article=OuterRef("pk")))


def protected_among(ids: Sequence[int]) -> set[int]:
    chunks = (Article.objects.filter(_is_protected(), pk__in=chunk) for chunk in _chunks(ids))
    return {pk for articles in chunks for pk in articles.values_list("pk", flat=True)}


def plan_import(collection: Collection, batch: Batch, options: Options, feed: Feed | None = None) -> Plan:
    plan = Plan(unchanged=batch.repeats, problems=list(batch.problems))
    for drafts in _chunks(batch.drafts):
        stored = _stored(collection, drafts)
        for draft in drafts:
            old = stored.get(draft.key)
            if old is None:
                plan.new.append(draft)
                continue
            if options.full_text and old["body"]:  # the page's text, which the source's teaser must not replace
                draft.values.pop("body", None)
            if batch.is_feed and old["category"] and not options.category:  # chosen by the feed's other items too
                draft.values.pop("category", None)
            # An item that two feeds carry belongs to the first, or they would rewrite it in turn.
            if (feed and old["feed_id"] not in (None, feed.pk)) or not _differs(draft, old):
                plan.unchanged += 1
            elif not batch.is_feed and _is_another_story(draft, old):
                message = (
                    f"id {draft.key!r} belongs to “{old['title'][:80]}”, which shares no text with it; use a new id"
                )
                plan.problems.append(Problem(batch.file, draft.line, message))
            elif old["protected"]:
                plan.kept.append(old["title"])
            else:
                plan.changed.append((draft, old))
    return plan


def _stored(collection: Collection, drafts: Sequence[Draft]) -> dict[str, Stored]:
    if collection.pk is None:
        return {}
    articles = collection.articles.filter(key__in=[draft.key for draft in drafts]).annotate(protected=_is_protected())
    return {row["key"]: row for row in articles.values("id", "key", "feed_id", "protected", *CONTENT, *PICTURE)}


def _differs(draft: Draft, old: Stored) -> bool:
    """An empty cell or a missing column erases nothing, and a picture that is already here stays."""
    names = CONTENT if old["picture"] else (*CONTENT, "picture", "picture_url")
    return any(draft.values[name] != old[name] for name in names if name in draft.values)


def _is_another_story(draft: Draft, old: Stored) -> bool:
    """Two files that both number their rows from 1 must not overwrite each other."""
    given = [name for name in ("title", "summary", "body", "url") if name in draft.values]
    return not any(draft.values[name] == old[name] for name in given)


def _merged(draft: Draft, old: Stored) -> Stored:
    merged = old | draft.values
    if "summary" not in draft.values and old["summary"] == describe(text_of(old["body"])):
        merged["summary"] = ""  # it was cut from the old text
    if merged["picture_url"] != old["picture_url"]:
        merged["picture_problem"] = draft.values.get("picture_problem", "")
    return merged


def store(collection: Collection, plan: Plan, options: Options, progress: Progress, feed: Feed | None = None) -> Report:
    """Saves the collection too if it is new, so that a failed import leaves no empty one behind."""
    inserts, updates = BulkWrite(Article), BulkWrite(Article, (*CONTENT, *PICTURE, "keywords", "feed_id"))
    total = len(plan.new) + len(plan.changed)
    if not total:
        return Report(collection, 0, 0, plan.unchanged, plan.kept, plan.problems)
    enricher = Enricher(collection.language, known_places(collection, plan), options.find_places)
    new: list[list[Any]] = []
    changed: dict[int, list[Any]] = {}
    for draft in plan.new:
        progress(len(new), total)
        new.append(inserts.row(enricher.complete(draft.values, draft.verbatim) | {"key": draft.key}))
    for draft, old in plan.changed:
        progress(len(new) + len(changed), total)
        merged = _merged(draft, old) | {"feed_id": old["feed_id"] or (feed and feed.pk)}
        changed[old["id"]] = updates.row(enricher.complete(merged, draft.verbatim))
    of_collection, of_feed = map([field.attname for field in inserts.fields].index, ("collection_id", "feed_id"))

    with transaction.atomic():
        if collection.pk is None:
            collection.save()
        if feed and feed.pk is None:
            feed.save()
        collection.lock()
        for row in new:
            row[of_collection], row[of_feed] = collection.pk, feed and feed.pk
        shown_since = protected_among(list(changed))
        updated = updates.update({pk: row for pk, row in changed.items() if pk not in shown_since})
        added = inserts.insert(new)
        if updated:
            collection.announce_changes()
        if added:
            collection.announce_additions()
    kept = plan.kept + [old["title"] for _, old in plan.changed if old["id"] in shown_since]
    return Report(collection, added, updated, plan.unchanged + len(new) - added, kept, plan.problems)


def known_places(collection: Collection, plan: Plan) -> Iterator[str]:
    """Lazy, since nobody asks for them when places are not wanted."""
    for draft in plan.new:
        yield from draft.values.get("locations", ())
    if collection.pk is not None:
        for places in collection.articles.values_list("locations", flat=True).distinct():
            yield from places


def _chunks(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (items[start : start + KEYS_PER_QUERY] for start in range(0, len(items), KEYS_PER_QUERY))
