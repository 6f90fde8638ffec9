"""The item-based paths, from some of the reader's articles (the anchors) to articles that they have not opened."""

from collections import Counter
from functools import cached_property

import numpy as np

from recommender.graph import Context
from recommender.records import Floats, Indexes, Reason


class SharedReaders:
    """AUA and ASA."""

    def __init__(self, context: Context, path: str, anchors: tuple[int, ...]) -> None:
        self.path, self._context, self._anchors = path, context, anchors
        self._links = context.window.readers if path == "AUA" else context.window.sessions

    @cached_property
    def votes(self) -> Floats:
        """By article: the path instances from the anchors."""
        links, anchors = self._links, self._anchors
        return links.to_articles(links.having(anchors[0]) if len(anchors) == 1 else links.overlap(anchors))

    @cached_property
    def _edges(self) -> tuple[Indexes, Indexes]:
        """The node of each of the anchors' edges, and its anchor's age: 0 for the last, 1 for the one before."""
        rows = self._context.window.rows(self._anchors)
        age = np.zeros(self._context.window.article_count, dtype=np.intp)
        age[list(self._anchors[::-1])] = np.arange(len(self._anchors))
        return self._links.edge[rows], age[self._links.article[rows]]

    def reason(self, article: int, contribution: float = 0.0) -> Reason | None:
        """It rests on the anchor with the most instances, the later one in a tie."""
        if not self._anchors:
            return None
        links, anchor = self._links, self._anchors[-1]
        if len(self._anchors) > 1:
            nodes, ages = self._edges
            instances = np.bincount(ages.compress(links.mask(links.audience(article)).take(nodes)), minlength=1)
            anchor = self._anchors[-1 - instances.argmax()]
        count = links.count_readers(article, links.having(anchor))
        return Reason(self.path, count, contribution, self._context.articles.ids[anchor]) if count else None


class SharedLabel:
    """ACA and ALA."""

    def __init__(self, context: Context, path: str, anchors: tuple[int, ...]) -> None:
        self.path, self._ids = path, context.articles.ids
        self._labels = context.articles.categories if path == "ACA" else context.articles.locations
        self._counts = Counter(label for anchor in anchors for label in self._labels.of[anchor])
        self._latest = {label: anchor for anchor in anchors for label in self._labels.of[anchor]}

    @cached_property
    def votes(self) -> Floats:
        """By article: the path instances from the anchors."""
        return self._labels.spread(self._counts)

    def reason(self, article: int, contribution: float = 0.0) -> Reason | None:
        """It rests on the label that the most anchors share, and on the latest of those."""
        shared = [label for label in self._labels.of[article] if label in self._counts]
        if not shared:
            return None
        label = max(shared, key=self._counts.__getitem__)
        category, location = (label, None) if self.path == "ACA" else (None, label)
        return Reason(self.path, self._counts[label], contribution, self._ids[self._latest[label]], category, location)
