"""The articles that are worth a look before anyone has read them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from recommender.graph import Context
from recommender.graph.articles import Articles, Labels
from recommender.records import Indexes, Mask

SHELF = 30
SHELF_ANCHORS = 3


class Shelf:
    """Articles from the oldest to the newest."""

    def __init__(self) -> None:
        self.articles: Indexes = np.zeros(0, dtype=np.intp)
        self.recency = np.zeros(0, dtype=complex)

    def add(self, articles: Articles, new: Indexes) -> None:
        # Complex numbers sort by their real part first. In a tie the hash decides, not the order of arrival.
        recency = articles.published.take(new) + 1j * articles.hashes.take(new)
        order = recency.argsort(kind="stable")
        places = self.recency.searchsorted(recency[order])
        self.articles = np.insert(self.articles, places, new[order])
        self.recency = np.insert(self.recency, places, recency[order])

    def newest(self, eligible: Mask, size: int) -> tuple[Indexes, NDArray[np.complex128]]:
        """The last eligible articles, and their recency. The whole shelf is searched only if its end has too few."""
        for stretch in (slice(-4 * size, None), slice(None)):
            places = eligible.take(self.articles[stretch]).nonzero()[0][-size:]
            if len(places) == size:
                break
        return self.articles[stretch].take(places), self.recency[stretch].take(places)


class Shelves:
    """A shelf is filled when it is first needed, and topped up as articles are added."""

    def __init__(self, articles: Articles) -> None:
        self._articles, self.revision = articles, articles.revision
        self._all = Shelf()
        self._labelled: defaultdict[tuple[Labels, str], Shelf] = defaultdict(Shelf)

    def browse(self, context: Context, history: Sequence[int], size: int) -> list[Indexes]:
        """The newest articles, overall and in the reader's categories and places."""
        articles, eligible = self._articles, context.eligible
        groups = [
            (labels, {label for anchor in history[:SHELF_ANCHORS] for label in labels.of[anchor]})
            for labels in (articles.categories, articles.locations)
        ]
        groups += [(articles.categories, {interest}) for interest in context.query.interests]
        found = [self._newest_with(labels, names, eligible, size) for labels, names in groups if names]
        newest = self._published_by(context.now)[-(size + len(context.opened) + len(context.query.exclude)) :]
        return [*found, newest.compress(eligible.take(newest))]

    def _published_by(self, now: float) -> Indexes:
        shelf = self._all
        if len(shelf.articles) < len(self._articles):
            shelf.add(self._articles, np.arange(len(shelf.articles), len(self._articles)))
        return shelf.articles[: shelf.recency.searchsorted(complex(now, np.inf))]

    def _newest_with(self, labels: Labels, names: Collection[str], eligible: Mask, size: int) -> Indexes:
        """An article counts once for each of the labels that it has."""
        ends = [self._shelf(labels, name).newest(eligible, size) for name in names]
        if len(ends) == 1:
            return ends[0][0]
        order = np.concatenate([recency for _, recency in ends]).argsort(kind="stable")
        return np.concatenate([articles for articles, _ in ends]).take(order[-size:])

    def _shelf(self, labels: Labels, name: str) -> Shelf:
        shelf = self._labelled[labels, name]
        if len(shelf.articles) < labels.size(name):
            shelf.add(self._articles, labels.members([name])[len(shelf.articles) :])
        return shelf
