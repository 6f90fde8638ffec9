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
        self._rows = context.window.rows(anchors)
        self._nodes = self._links.edge[self._rows]
        self._overlap = np.bincount(self._nodes, minlength=self._links.slots)
        self._overlap[0] = 0

    @cached_property
    def votes(self) -> Floats:
        """By article: the path instances from the anchors."""
        return self._links.to_articles(self._overlap)

    @cached_property
    def _ages(self) -> Indexes:
        """By row of the anchors' clicks: 0 for the last anchor, 1 for the one before it, and so on."""
        age = np.zeros(self._context.window.article_count, dtype=np.intp)
        age[list(self._anchors[::-1])] = np.arange(len(self._anchors))
        return age[self._links.article[self._rows]]

    def reason(self, article: int, contribution: float = 0.0) -> Reason | None:
        """It rests on the anchor with the most instances, the later one in a tie."""
        window, links = self._context.window, self._links
        rows = window.rows([article])
        nodes = links.edge[rows]
        rows = rows[self._overlap[nodes] > 0]
        if not len(rows):
            return None
        anchor = self._anchors[-1]
        if len(self._anchors) > 1:
            shared = links.mask(nodes)[self._nodes]
            ages = self._ages[shared]
            age = int(np.bincount(ages).argmax())
            anchor, rows = self._anchors[-1 - age], self._rows[shared][ages == age]
        count = len(rows) if self.path == "AUA" else window.count_readers(rows)
        return Reason(self.path, count, contribution, self._context.articles.ids[anchor])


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
