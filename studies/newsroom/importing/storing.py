"""Carry out an import's plan. Everything slow is done before the first write."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils import timezone

from recommender.tabular import Problem
from studies.models import Article, ArticleRevision, Collection, Feed
from studies.models.newsroom import CONTENT, REVISED
from studies.newsroom.arrival import arriving
from studies.newsroom.bulk import BulkWrite
from studies.newsroom.enrichment.enricher import Enricher
from studies.newsroom.errors import listed
from studies.newsroom.importing.planning import PICTURE, Correction, ImportPlan
from studies.newsroom.markup import describe, text_of
from studies.newsroom.options import Options
from studies.newsroom.shown import was_shown
from studies.plurals import counted
from studies.progress import Progress

CORRECTED = (*CONTENT, *PICTURE, "key", "feed_id", "version")
WORDED, FROM_WORDS = ("title", "summary", "body", "source"), ("keywords", "words", "search_text")


@dataclass
class Report:
    collection: Collection
    added: int
    updated: int
    unchanged: int
    kept: list[str]
    edited: list[str]
    skipped: list[Problem]
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [
            f"{self.collection}: {counted(self.added, 'article')} added, {self.updated:,} updated, "
            f"{self.unchanged:,} already there."
        ]
        if self.kept:
            lines.append(
                f"Kept {counted(len(self.kept), 'article')} as stored, although the source now differs, because "
                f"real participants were shown them: {_examples(self.kept)}"
            )
        if self.edited:
            lines.append(
                f"Kept a researcher's edit in {counted(len(self.edited), 'article')} in place of "
                f"what the source says: {_examples(self.edited)}"
            )
        if self.skipped:
            lines.append(f"Left out {counted(len(self.skipped), 'bad row')}:\n{listed(self.skipped)}")
        return "\n".join(lines + self.notes)


def _examples(titles: list[str]) -> str:
    return "; ".join(f"“{title}”" for title in titles[:5]) + ("; …" if len(titles) > 5 else "")


class _Rewrite(NamedTuple):
    old: dict[str, Any]
    row: list[Any]
    words: list[Any] | None
    revision: list[Any] | None


class _Corrector:
    """Each correction leaves a revision, so that what a pilot or a dry run was shown stays on record."""

    def __init__(self, enricher: Enricher, feed: Feed | None) -> None:
        self.enricher, self.feed, self.now = enricher, feed, timezone.now()
        self.articles, self.revisions = BulkWrite(Article, CORRECTED), BulkWrite(ArticleRevision)
        self.words = BulkWrite(Article, FROM_WORDS)
        self.overtaken: list[str] = []

    def prepare(self, correction: Correction) -> _Rewrite:
        old = correction.old
        new: dict[str, Any] = old | correction.values | {"feed_id": old["feed_id"] or (self.feed and self.feed.pk)}
        if correction.values.get("summary") == "":
            new["summary"] = describe(text_of(new["body"]))
        words = None
        if not correction.values.keys().isdisjoint(WORDED):  # else its keywords stay, as an open study ranks by them
            new = self.enricher.complete(new, verbatim=correction.draft.verbatim or "body" not in correction.values)
            words = self.words.row(new)
        changed = [name for name in REVISED if new[name] != old[name]]
        revision = old | {"article_id": old["id"], "replaced_at": self.now, "changed": "|".join(changed)}
        version = old["version"] + 1 if changed else old["version"]
        row = self.articles.row(new | {"version": version})
        return _Rewrite(old, row, words, self.revisions.row(revision) if changed else None)

    def write(self, rewrites: Sequence[_Rewrite]) -> int:
        """Spares those that were edited, or first shown, since the plan was made."""
        articles = Article.objects.filter(pk__in=[each.old["id"] for each in rewrites]).annotate(shown=was_shown())
        present = set(articles.values_list("id", "version", "shown"))
        due = []
        for each in rewrites:
            if (each.old["id"], each.old["version"], each.old["shown"]) in present:
                due.append(each)
            else:
                self.overtaken.append(each.old["title"])
        self.revisions.insert([each.revision for each in due if each.revision])
        self.words.update({each.old["id"]: each.words for each in due if each.words})
        return self.articles.update({each.old["id"]: each.row for each in due})


def store(
    collection: Collection, plan: ImportPlan, options: Options, progress: Progress, feed: Feed | None = None
) -> Report:
    """New articles appear all at once. A collection or feed that is new is saved too, unless the import fails."""
    report = Report(collection, 0, 0, plan.unchanged, plan.kept, plan.edited, plan.problems)
    total = len(plan.new) + len(plan.changed)
    if not total:
        return report
    enricher = Enricher(collection.language, known_places(collection, plan), options.find_places)
    inserts, corrector = BulkWrite(Article), _Corrector(enricher, feed)
    new: list[list[Any]] = []
    rewrites: list[_Rewrite] = []
    for draft in plan.new:
        progress(len(new), total)
        new.append(inserts.row(enricher.complete(draft.values, draft.verbatim) | {"key": draft.key}))
    for correction in plan.changed:
        progress(len(new) + len(rewrites), total)
        rewrites.append(corrector.prepare(correction))

    owners: list[Collection | Feed] = [collection, feed] if feed else [collection]
    unsaved = [each for each in owners if each.pk is None]
    for each in unsaved:
        each.save()
    names = [field.attname for field in inserts.fields]
    of_collection, of_feed = names.index("collection_id"), names.index("feed_id")  # known only now that they are saved
    for row in new:
        row[of_collection], row[of_feed] = collection.pk, feed and feed.pk
    try:
        with arriving(collection, Article) as arrival:
            report.added = arrival.write(new, inserts.insert)
            report.updated = arrival.write(rewrites, corrector.write)
            arrival.publish(lambda: _announce(report))
    except BaseException:
        if rewrites:
            collection.announce_changes()
        for each in reversed(unsaved):
            each.delete()
        raise
    report.unchanged += len(new) - report.added
    report.kept += corrector.overtaken
    return report


def _announce(report: Report) -> None:
    if report.updated:
        report.collection.announce_changes()
    if report.added:
        report.collection.announce_additions()


def known_places(collection: Collection, plan: ImportPlan) -> Iterator[str]:
    """Lazy, since nobody asks for them when places are not wanted."""
    for draft in plan.new:
        yield from draft.values.get("locations", ())
    if collection.pk is not None:
        for places in collection.articles.values_list("locations", flat=True).distinct():
            yield from places
