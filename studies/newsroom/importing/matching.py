"""Which stored article a row or a feed's item is, if any."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any
from urllib.parse import urlsplit

from studies.models import ArticleRevision, Collection
from studies.models.newsroom import REVISED
from studies.newsroom.bulk import chunks
from studies.newsroom.importing.drafts import Draft, key_of
from studies.newsroom.shown import was_shown

TEXTS = ("title", "summary", "body", "url")
TYPO = 0.85  # how alike a corrected headline is to the old one

Stored = dict[str, Any]
"""An article's values in the database, and under "shown" whether a real participant has seen it."""


def _stored(collection: Collection, name: str, values: Sequence[str]) -> Iterator[Stored]:
    for some in chunks(values):
        articles = collection.articles.filter(**{f"{name}__in": some}).annotate(shown=was_shown())
        yield from articles.values(
            "id", "key", "feed_id", "shown", "version", *REVISED, "picture_url", "picture_problem"
        )


def match_rows(collection: Collection, drafts: Sequence[Draft]) -> dict[int, Stored]:
    """Each row's stored article, by line. It may have come in without its id, or with 12.0 for 12."""
    by_key = {old["key"]: old for old in _stored(collection, "key", [draft.key for draft in drafts])}
    matched = {draft.line: by_key[draft.key] for draft in drafts if draft.key in by_key}
    unknown = [draft for draft in reversed(drafts) if draft.key not in by_key]
    former = {key: draft for draft in unknown for key in (key_of(draft.values), f"{draft.key}.0")}
    for old in _stored(collection, "key", [key for key in former if key not in by_key]):
        draft = former[old["key"]]
        if old["feed_id"] is None and _same(draft, old, "title"):
            matched[draft.line] = old
    return matched


def match_items(collection: Collection, drafts: Sequence[Draft]) -> dict[int, Stored]:
    """Each item's stored article, by number. Publishers change guids, reuse them, and give items the same link."""
    by_key = {old["key"]: old for old in _stored(collection, "key", [draft.key for draft in drafts])}
    matched = {}
    for draft in drafts:
        old = by_key.get(draft.key)
        if old and "url" in draft.values and is_another_story(draft, old) and not _same(draft, old, "published"):
            draft.key = key_of(draft.values, f"{draft.key} {draft.values['url']}")
        elif old:
            matched[draft.line] = old
    links = Counter(draft.values.get("url") for draft in drafts)
    unknown = [draft for draft in drafts if draft.line not in matched and "url" in draft.values]
    by_link: dict[str, list[Stored]] = defaultdict(list)
    for old in _stored(collection, "url", list({draft.values["url"] for draft in unknown})):
        by_link[old["url"]].append(old)
    taken = {old["id"] for old in matched.values()}
    for draft in unknown:
        link = draft.values["url"]
        is_own_page = links[link] == len(by_link[link]) == 1 and not _is_front_page(link)
        for old in by_link[link]:
            is_alike = _same(draft, old, "title") and any(_same(draft, old, name) for name in ("published", "body"))
            if old["id"] not in taken and (is_own_page or is_alike or old["key"] == draft.key):
                matched[draft.line] = old
                taken.add(old["id"])
                break
    return matched


def _is_front_page(link: str) -> bool:
    parts = urlsplit(link)
    return not parts.path.strip("/") and not parts.query


def _same(draft: Draft, old: Stored, name: str) -> bool:
    return name in draft.values and bool(draft.values[name] == old[name])


def is_another_story(draft: Draft, old: Stored) -> bool:
    """Two files that both number their rows from 1 must not overwrite each other."""
    if any(_same(draft, old, name) for name in TEXTS):
        return False
    earlier = ArticleRevision.objects.filter(article=old["id"]).values(*TEXTS) if old["version"] > 1 else ()
    if any(_same(draft, revision, name) for revision in earlier for name in TEXTS):
        return False
    has_only_headline = draft.values.keys() & TEXTS == {"title"}
    return not has_only_headline or SequenceMatcher(None, draft.values["title"], old["title"]).ratio() < TYPO
