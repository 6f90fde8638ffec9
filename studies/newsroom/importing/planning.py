"""Work out what a batch would change in a collection."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from recommender.tabular import Problem
from studies.models import ArticleRevision, Collection, Feed
from studies.models.newsroom import CONTENT, DRAWN, REVISED
from studies.newsroom.bulk import chunks
from studies.newsroom.enrichment.enricher import was_cut_from
from studies.newsroom.importing.drafts import Batch, Draft
from studies.newsroom.importing.matching import Stored, is_another_story, match_items, match_rows
from studies.newsroom.options import Options

PICTURE = ("picture", "picture_url", "picture_problem")

Name = str | tuple[str, str]
"""A field, or ("columns", name) for an own column."""


@dataclass
class Correction:
    draft: Draft
    old: Stored
    values: Stored  # only those that change


@dataclass
class ImportPlan:
    new: list[Draft] = field(default_factory=list)
    changed: list[Correction] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # headlines of those that differ but that participants saw
    edited: list[str] = field(default_factory=list)  # and of those in which a researcher's edit stands
    unchanged: int = 0
    failed_pictures: list[int] = field(default_factory=list)  # ids of those whose picture is worth another try
    problems: list[Problem] = field(default_factory=list)


def plan_import(collection: Collection, batch: Batch, options: Options, feed: Feed | None = None) -> ImportPlan:
    plan = ImportPlan(unchanged=batch.repeats, problems=list(batch.problems))
    match = match_items if batch.is_feed else match_rows
    stored = match(collection, batch.drafts) if collection.pk else {}
    edits = _edits([old for old in stored.values() if old["version"] > 1])
    for draft in batch.drafts:
        old = stored.get(draft.line)
        if old is None:
            plan.new.append(draft)
        elif feed and old["feed_id"] not in (None, feed.pk):  # two feeds that carry it would rewrite it in turn
            plan.unchanged += 1
        elif not batch.is_feed and is_another_story(draft, old):
            message = f"id {draft.key!r} belongs to “{old['title'][:80]}”, which shares no text with it; use a new id"
            plan.problems.append(Problem(batch.file, draft.line, message))
        else:
            offered = _offered(draft, old, batch, options)
            _plan_correction(plan, draft, old, offered, edits.get(old["id"], {}), batch.is_feed)
            if options.pictures and not feed and old["picture_problem"] and not old["shown"]:
                plan.failed_pictures.append(old["id"])
    return plan


def _plan_correction(
    plan: ImportPlan, draft: Draft, old: Stored, offered: Stored, before_edits: dict[Name, Any], is_feed: bool
) -> None:
    stored = _flat(old)
    differing = {name: value for name, value in _flat(offered).items() if value != stored.get(name)}
    # A researcher's edit stands while the file says what it said before that edit. Against a feed it always stands.
    edited = differing.keys() & before_edits.keys()
    stale = {name for name in edited if is_feed or before_edits[name] == differing[name]}
    if "picture" in before_edits:
        stale |= differing.keys() & {*PICTURE}
    changes = {name: value for name, value in differing.items() if name not in stale}
    if old["shown"]:  # a column that it did not have changes nothing that anybody saw
        additions = {name: value for name, value in changes.items() if name == "key" or name not in stored}
        if len(additions) < len(changes):
            plan.kept.append(old["title"])
        changes = additions
    elif stale:
        plan.edited.append(old["title"])
    if changes:
        plan.changed.append(Correction(draft, old, _nested(changes, old)))
    elif not differing or (old["shown"] and stale == differing.keys()):
        plan.unchanged += 1


def _offered(draft: Draft, old: Stored, batch: Batch, options: Options) -> Stored:
    """What the source says of a stored article. An empty cell or a missing column erases nothing."""
    offered = {name: draft.values[name] for name in CONTENT if name in draft.values}
    if options.full_text and old["body"]:  # the page's text, which the source's teaser must not replace
        offered.pop("body", None)
    if batch.is_feed and old["category"] and not options.category:  # chosen by the feed's other items too
        offered.pop("category", None)
    if not batch.is_feed:
        offered["key"] = draft.key
    has_picture = bool(old["picture"]) and not old["picture"].startswith(DRAWN)
    address = draft.values.get("picture_url", old["picture_url"])
    if "picture" in draft.values:
        offered["picture"] = draft.values["picture"]
    elif address != old["picture_url"] and not (has_picture and (batch.is_feed or not options.pictures)):
        problem = draft.values.get("picture_problem", "")
        offered |= {"picture": "", "picture_url": address, "picture_problem": problem}
    return offered


def _flat(values: Stored) -> dict[Name, Any]:
    flat: dict[Name, Any] = {name: value for name, value in values.items() if name != "columns"}
    return flat | {("columns", name): text for name, text in values.get("columns", {}).items()}


def _nested(changes: dict[Name, Any], old: Stored) -> Stored:
    values = {name: value for name, value in changes.items() if isinstance(name, str)}
    if columns := {name[1]: text for name, text in changes.items() if isinstance(name, tuple)}:
        values["columns"] = old["columns"] | columns
    if "body" in values and "summary" not in values and was_cut_from(old["summary"], old["body"]):
        values["summary"] = ""  # it is cut afresh
    return values


def _edits(articles: list[Stored]) -> dict[int, dict[Name, Any]]:
    """For each article, what the fields that researchers have edited held before that."""
    histories: dict[int, list[Stored]] = defaultdict(list)
    for some in chunks([article["id"] for article in articles]):
        edited = ArticleRevision.objects.filter(article__in=some).exclude(editor="").values("article")
        revisions = ArticleRevision.objects.filter(article__in=edited).order_by("id")
        for revision in revisions.values("article", "editor", *REVISED):
            histories[revision["article"]].append(revision)
    edits: dict[int, dict[Name, Any]] = defaultdict(dict)
    for article in articles:
        for earlier, later in pairwise(map(_flat, [*histories[article["id"]], article])):
            for name in earlier.keys() - {"article", "editor"}:
                if earlier[name] == later.get(name):
                    continue
                if earlier["editor"]:
                    edits[article["id"]].setdefault(name, earlier[name])
                else:  # an import has replaced the edit since
                    edits[article["id"]].pop(name, None)
    return edits
