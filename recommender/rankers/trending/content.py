"""What articles have in common with a reader's own, and which are worth a look before anyone has read them."""

from collections.abc import Mapping, Sequence

import numpy as np

from recommender.graph import Context
from recommender.graph.arrays import doubled
from recommender.graph.articles import Articles
from recommender.ordering import Key, best
from recommender.records import Floats, Indexes

WORDS = 10
PLACES = 6
SMALL_COLLECTION = 250
SHELF = 30
SHELF_ANCHORS = 3
CATEGORY_MEMORY = 40
ANCHORS = 5
ANCHOR_WEIGHTS = 0.6 ** np.arange(ANCHORS)


class Tags:
    """A fixed number of weighted tags for each article. Tag 0 pads the rows."""

    def __init__(self, width: int) -> None:
        self._numbers: dict[str, int] = {}
        self._tags, self._weights = np.zeros((64, width), dtype=np.intp), np.zeros((64, width))

    def grow(self) -> None:
        self._tags, self._weights = doubled(self._tags), doubled(self._weights)

    def assign(self, article: int, weights: Mapping[str, float]) -> None:
        kept = sorted(weights, key=lambda tag: (-weights[tag], tag))[: self._tags.shape[1]]
        if length := sum(weights[tag] ** 2 for tag in kept) ** 0.5:
            self._tags[article, : len(kept)] = [self._numbers.setdefault(tag, len(self._numbers) + 1) for tag in kept]
            self._weights[article, : len(kept)] = [weights[tag] / length for tag in kept]

    def similarity(self, anchors: Sequence[int], candidates: Indexes) -> Floats:
        """Each candidate's cosines with the anchors, added up with the newest anchor counting most."""
        if not self._numbers or not anchors:
            return np.zeros(len(candidates))
        weights = self._weights.take(anchors, axis=0) * ANCHOR_WEIGHTS[: len(anchors), None]
        profile = np.bincount(self._tags.take(anchors, axis=0).ravel(), weights.ravel(), len(self._numbers) + 1)
        shared = profile.take(self._tags.take(candidates, axis=0)) * self._weights.take(candidates, axis=0)
        similarity: Floats = shared.sum(axis=1)
        return similarity


class Content:
    """Tables that follow from the articles alone. A row is filled when it is first needed."""

    def __init__(self, articles: Articles) -> None:
        self._articles, self.revision = articles, articles.revision
        self.words, self.places = Tags(WORDS), Tags(PLACES)
        self.category = np.zeros(64, dtype=np.intp)
        """0 for none."""
        self._described = np.zeros(64, dtype=bool)
        self._by_date: Indexes = np.zeros(0, dtype=np.intp)
        self._dates: Floats = np.zeros(0)

    def describe(self, some: Indexes) -> None:
        articles = self._articles
        while len(self._described) < len(articles):
            self.category, self._described = doubled(self.category), doubled(self._described)
            self.words.grow()
            self.places.grow()
        for article in some[~self._described.take(some)].tolist():
            self._described[article] = True
            for category in articles.categories.of[article]:
                self.category[article] = articles.categories.number[category] + 1
            if words := articles.keywords(article):
                self.words.assign(article, words)
            if places := articles.locations.of[article]:
                self.places.assign(article, dict.fromkeys(places, 1.0))

    def shelves(self, context: Context, history: Sequence[int], size: int) -> list[Indexes]:
        """All of a small collection; else the newest articles, overall and in the reader's categories and places."""
        articles, eligible = self._articles, context.eligible
        if len(articles) <= SMALL_COLLECTION:
            return [eligible.nonzero()[0]]
        recent = history[:SHELF_ANCHORS]
        groups = [
            articles.categories.members({label for anchor in recent for label in articles.categories.of[anchor]}),
            articles.locations.members({label for anchor in recent for label in articles.locations.of[anchor]}),
            *(articles.categories.members([interest]) for interest in set(context.query.interests)),
        ]
        shelves = [self._newest(group.compress(eligible.take(group)), size) for group in groups if len(group)]
        newest = self._published_by(context.now, size + len(context.opened) + len(context.query.exclude))
        return [*shelves, newest[eligible.take(newest)]]

    def _published_by(self, now: float, count: int) -> Indexes:
        articles = self._articles
        if len(self._by_date) < len(articles):
            new = np.arange(len(self._by_date), len(articles))
            new = new[articles.published[new].argsort()]
            places = self._dates.searchsorted(articles.published[new])
            self._by_date = np.insert(self._by_date, places, new)
            self._dates = np.insert(self._dates, places, articles.published[new])
        end = int(self._dates.searchsorted(now, "right"))
        if end <= count:
            return self._by_date[:end]
        # Among articles of one date, the order of arrival must not decide which are taken.
        start = int(self._dates.searchsorted(self._dates[end - count]))
        return self._newest(self._by_date[start:end], count)

    def _newest(self, some: Indexes, count: int) -> Indexes:
        """In no particular order."""
        if len(some) <= count:
            return some
        dates = self._articles.published.take(some)
        some = some.compress(dates >= np.partition(dates, -count)[-count])
        keys: list[Key] = [self._articles.published.take, self._articles.hashes.take]
        return some if len(some) == count else best(some, count, keys)
