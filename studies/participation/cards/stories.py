"""What a card needs of an article."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from studies.models import Article, Cohort
from studies.models.newsroom import TAG
from studies.models.prepared import Select

MOST_STORIES = 2_000  # of one cohort
ARTICLES = Select(Article)
WORD = re.compile(r"[^\W\d_]+")


class Story(NamedTuple):
    id: int
    key: str
    version: int
    title: str
    summary: str
    category: str
    picture: str
    state: str
    source: str
    place: str
    published: date | datetime | None
    columns: Mapping[str, str]
    capitals: Mapping[str, str]
    """How it writes those of its counted words that have capitals, since reasons give words in lower case."""


def as_story(article: Article) -> Story:
    words = {*article.words, *article.keywords}
    return Story(
        id=article.pk,
        key=article.key,
        version=article.version,
        title=article.title,
        summary=article.summary,
        category=article.category,
        picture=article.picture,
        state=article.state,
        source=article.source,
        place=next(iter(article.locations), ""),
        published=article.published_day or article.published,
        columns=article.columns,
        capitals=_capitals(words, f"{article.summary} {TAG.sub(' ', article.body)}", article.title),
    )


def stories_of(cohort: Cohort, ids: Iterable[int]) -> dict[int, Story]:
    """From this worker's memory, which an edit, a take-down or a new picture empties."""
    memory, counters = _memory(cohort.key), (cohort.epoch, cohort.additions)
    known = memory.get(counters)
    if known is None or len(known) > MOST_STORIES:
        memory.clear()
        known = memory[counters] = {}
    wanted = set(ids)
    missing = [article for article in wanted if article not in known]
    known.update((article.pk, as_story(article)) for article in ARTICLES.with_ids(missing))
    return {article: known[article] for article in wanted}


@lru_cache(maxsize=256)
def _memory(cohort_key: str) -> dict[tuple[int, int], dict[int, Story]]:
    """One dictionary for each cohort. Its only key is the cohort's counters when the stories were read."""
    return {}


def _capitals(words: Collection[str], text: str, title: str) -> dict[str, str]:
    """Each word's commonest spelling. The title comes last, since some papers capitalise its every word."""
    spelled: dict[str, str] = {}
    for source in (text, title):
        uses = Counter(word for word in WORD.findall(source) if word.lower() in words)
        for word in sorted(uses, key=lambda word: (-uses[word], not word.islower())):
            spelled.setdefault(word.lower(), word)
    return {word: spelling for word, spelling in spelled.items() if spelling != word}


def headlines(stories: Iterable[Story]) -> dict[int, str]:
    """Those that may be quoted."""
    return {story.id: story.title for story in stories if story.state != Article.State.RETRACTED}


def taken_down(cohort: Cohort) -> frozenset[int]:
    return _taken_down(cohort.key, cohort.epoch, cohort.collection_id)


@lru_cache(maxsize=256)
def _taken_down(cohort_key: str, epoch: int, collection: int) -> frozenset[int]:
    articles = Article.objects.filter(collection=collection, state=Article.State.RETRACTED)
    return frozenset(articles.values_list("id", flat=True))
