"""The articles, numbered in the order in which they were added."""

import math
from array import array
from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import numpy as np

from recommender.graph.arrays import doubled, joined, runs, sums
from recommender.graph.keywords import Keywords
from recommender.graph.similarity import Similarity, Weighting
from recommender.ordering import stable_hash
from recommender.records import Floats, Id, Indexes, Mask

UNDATED = -math.inf
NO_COLUMNS: Mapping[str, Any] = MappingProxyType({})


class Labels:
    """Categories or places: those of each article, and the articles of each."""

    def __init__(self) -> None:
        self.of: list[tuple[str, ...]] = []
        self._members: dict[str, array[int]] = {}
        self.number: dict[str, int] = {}
        self._starts = np.zeros(64, dtype=np.intp)
        self._lengths = np.zeros(64, dtype=np.intp)
        self._numbers = np.zeros(64, dtype=np.intp)
        self._used = 0
        self._distinct: dict[tuple[str, ...], tuple[str, ...]] = {}

    def assign(self, article: int, labels: tuple[str, ...]) -> None:
        labels = self._distinct.setdefault(labels, labels)  # a large collection then holds each once
        if article == len(self.of):
            self.of.append(labels)
        else:
            for label in self.of[article]:
                self._members[label].remove(article)
            self.of[article] = labels
        for label in labels:
            if label not in self._members:
                self._members[label] = array("q")
            self._members[label].append(article)
        self._tabulate(article, labels)

    def members(self, labels: Iterable[str]) -> Indexes:
        """The articles with these labels, once for each label that they have."""
        return joined([self._members[label] for label in labels if label in self._members])

    def size(self, label: str) -> int:
        return len(self._members.get(label, ()))

    def mask(self, labels: Iterable[str]) -> Mask:
        found = np.zeros(len(self.of), dtype=bool)
        found[self.members(labels)] = True
        return found

    def spread(self, weights: Mapping[str, float]) -> Floats:
        """For each article, the sum of its labels' weights."""
        sizes = [self.size(label) for label in weights]
        each = np.array(list(weights.values()), dtype=float).repeat(sizes)
        return sums(self.members(weights), each, len(self.of))

    def table(self) -> tuple[Indexes, Indexes, Indexes]:
        """Starts and lengths by article, and the label numbers that they point into: a sparse matrix by rows."""
        return self._starts[: len(self.of)], self._lengths[: len(self.of)], self._numbers[: self._used]

    def edges(self) -> tuple[Indexes, Indexes]:
        """The article and the label's number of every edge."""
        starts, lengths, numbers = self.table()
        return np.arange(len(lengths)).repeat(lengths), numbers[runs(starts, lengths)]

    def first(self, some: Indexes | slice = slice(None)) -> Indexes:
        """By article: the number of its first label plus one, or 0 if it has none."""
        starts, lengths, _ = self.table()
        first_number = self._numbers.take(starts[some], mode="clip")
        return np.where(lengths[some] > 0, first_number + 1, 0)

    def _tabulate(self, article: int, labels: tuple[str, ...]) -> None:
        if article == len(self._starts):
            self._starts, self._lengths = doubled(self._starts), doubled(self._lengths)
        self._starts[article], self._lengths[article] = self._used, len(labels)
        for label in sorted(labels, key=str):
            if self._used == len(self._numbers):
                self._numbers = doubled(self._numbers)
            self._numbers[self._used] = self.number.setdefault(label, len(self.number))
            self._used += 1


class Articles:
    """Columns by article index. The numpy columns have spare room beyond `len(articles)`. Graphs can share them."""

    def __init__(self, language: str, similarity: Weighting = "rarity") -> None:
        self.language = language
        self.ids: list[Id] = []
        self.index: dict[Id, int] = {}
        self.texts: list[str] = []
        self.columns: list[Mapping[str, Any]] = []
        self.categories = Labels()
        self.locations = Labels()
        self.published: Floats = np.zeros(64)
        self.recommendable: Mask = np.zeros(64, dtype=bool)
        self.hashes = np.zeros(64, dtype=np.uint64)
        self.revision = 0
        """Rises whenever an article that was already there is described anew."""
        self.keyword_table = Keywords(language)
        self.keywords = lru_cache(maxsize=2048)(self.keyword_table.of)
        self.similarity = Similarity(language, similarity, self.keyword_table)

    def __len__(self) -> int:
        return len(self.ids)

    def add(
        self,
        article: Id,
        categories: tuple[str, ...] = (),
        locations: tuple[str, ...] = (),
        keywords: Mapping[str, float] | None = None,
        published: float = UNDATED,
        recommendable: bool = True,
        text: str = "",
        words: Mapping[str, float] | None = None,
        columns: Mapping[str, Any] = NO_COLUMNS,
    ) -> int:
        """`keywords` stand in for the text. `words`, its fuller counts, then decide what is similar."""
        index = self.index.setdefault(article, len(self.ids))
        if index == len(self.ids):
            if index == len(self.hashes):
                self.published, self.recommendable, self.hashes = map(
                    doubled, (self.published, self.recommendable, self.hashes)
                )
            self.ids.append(article)
            self.texts.append(text)
            self.columns.append(columns)
            self.hashes[index] = stable_hash(article)
        else:
            self.revision += 1
            self.texts[index], self.columns[index] = text, columns
            self.keywords.cache_clear()
        self.keyword_table.assign(index, text if keywords is None else keywords)
        self.similarity.assign(index, text if keywords is None else words or "")
        self.categories.assign(index, categories)
        self.locations.assign(index, locations)
        self.published[index] = published
        self.recommendable[index] = recommendable
        return index

    def shared_keywords(self, article: int, other: int) -> tuple[str, ...]:
        """The keywords of both, spelled alike, weightiest first."""
        ours, theirs = self.keywords(article), self.keywords(other)
        return tuple(sorted(ours.keys() & theirs.keys(), key=lambda word: (-ours[word] * theirs[word], word)))
