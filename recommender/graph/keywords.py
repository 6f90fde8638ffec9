"""The articles' keywords, as a table. A dict for each would take most of a large collection's memory."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from recommender import text
from recommender.graph.arrays import doubled
from recommender.records import Floats, Indexes

WIDTH = text.KEYWORDS_PER_ARTICLE


class Vocabulary(dict[str, int]):
    """Numbers words from 1, as they are asked for."""

    def __init__(self) -> None:
        self.words = [""]

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self.words)
        self.words.append(word)
        return number


class Keywords:
    """An article's row holds its weightiest words. Word 0 pads the rows."""

    def __init__(self, language: str) -> None:
        self._language = language
        self.vocabulary = Vocabulary()
        self._words, self._counts = np.zeros((64, WIDTH), dtype=np.int32), np.zeros((64, WIDTH))
        self._scales = np.zeros(64)
        """By article: what makes its row of counts a unit vector."""
        self._beyond_row: dict[int, dict[str, float]] = {}
        self._texts: dict[int, str] = {}
        """A text waits here until its keywords are first needed, which for most articles is never."""

    def assign(self, article: int, keywords: str | Mapping[str, float]) -> None:
        """From a text, or from words and their counts."""
        if article == len(self._scales):
            self._words, self._counts, self._scales = doubled(self._words), doubled(self._counts), doubled(self._scales)
        if self._words.item(article, 0):
            self._words[article] = self._counts[article] = 0
        self._beyond_row.pop(article, None)
        self._texts.pop(article, None)
        if not keywords:
            return
        if isinstance(keywords, str):
            self._texts[article] = keywords
            return
        if len(keywords) > WIDTH:
            ranked = sorted(keywords.items(), key=lambda keyword: (-keyword[1], keyword[0]))
            keywords, self._beyond_row[article] = dict(ranked[:WIDTH]), dict(ranked[WIDTH:])
        self._words[article, : len(keywords)] = list(map(self.vocabulary.__getitem__, keywords))
        self._counts[article, : len(keywords)] = counts = list(keywords.values())
        self._scales[article] = 1 / (math.hypot(*counts) or 1)

    def of(self, article: int) -> dict[str, float]:
        self._read_text(article)
        row = zip(self._words[article].tolist(), self._counts[article].tolist(), strict=True)
        words = self.vocabulary.words
        return {words[word]: count for word, count in row if word} | self._beyond_row.get(article, {})

    def exist(self) -> bool:
        return bool(self.vocabulary or self._texts)

    def rows(self, some: Indexes) -> tuple[NDArray[np.int32], Floats, Floats]:
        """These articles' words, counts and scales."""
        if self._texts:
            for article in self._texts.keys() & some.tolist():
                self._read_text(article)
        return self._words.take(some, axis=0), self._counts.take(some, axis=0), self._scales.take(some)

    def _read_text(self, article: int) -> None:
        if article in self._texts:
            self.assign(article, text.keywords(self._texts[article], self._language))
