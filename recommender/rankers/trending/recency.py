"""Candidates by date of publication, since nobody has clicked the newest articles yet."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from recommender.graph import Context
from recommender.graph.articles import Articles, Labels
from recommender.records import Floats, Indexes, Mask

NEWEST = 30
LABEL_ANCHORS = 3
INSERTED_UP_TO = 32  # new articles; more are quicker to sort with the rest


def by_date(articles: Articles, some: Indexes) -> Indexes:
    """From the oldest to the newest. In a tie the hash decides, not the order of arrival."""
    return some.take(np.lexsort([articles.hashes.take(some), articles.published.take(some)]))


class Timeline:
    """Some articles, kept in the order of `by_date`."""

    def __init__(self) -> None:
        self.articles: Indexes = np.zeros(0, dtype=np.intp)
        self.dates: Floats = np.zeros(0)

    def add(self, articles: Articles, new: Indexes) -> None:
        def sort_key(article: int) -> tuple[float, int]:
            return articles.published.item(article), articles.hashes.item(article)

        if len(new) > INSERTED_UP_TO:
            self.articles = by_date(articles, np.concatenate([self.articles, new]))
        else:
            new = by_date(articles, new)
            places = [bisect_left(self.articles.data, sort_key(article), key=sort_key) for article in new.tolist()]
            self.articles = np.insert(self.articles, places, new)
        self.dates = articles.published.take(self.articles)

    def up_to(self, now: float) -> Indexes:
        return self.articles[: self.dates.searchsorted(now, "right")]


def last_eligible(articles: Indexes, eligible: Mask, count: int) -> Indexes:
    """The last `count` eligible articles. Mostly they are near the end, which is tried first."""
    end = articles[-4 * count :]
    found = end.compress(eligible.take(end))
    if len(found) < count:
        found = articles.compress(eligible.take(articles))
    return found[-count:]


class RecencyIndex:
    """A timeline of all articles and one for each category and place, made when first needed and then kept up."""

    def __init__(self, articles: Articles) -> None:
        self._articles, self.revision = articles, articles.revision
        self._all = Timeline()
        self._by_label: defaultdict[tuple[Labels, str], Timeline] = defaultdict(Timeline)

    def candidates(self, context: Context, history: Sequence[int], count: int) -> list[Indexes]:
        """The newest articles: in the reader's categories, in their places, in each interest, and overall."""
        articles, anchors = self._articles, history[:LABEL_ANCHORS]
        groups = [
            (labels, {label for anchor in anchors for label in labels.of[anchor]})
            for labels in (articles.categories, articles.locations)
        ]
        groups += [(articles.categories, {interest}) for interest in context.query.interests]
        found = [self._newest_with(labels, names, context.eligible, count) for labels, names in groups if names]
        return [*found, self._newest(context, count)]

    def _newest(self, context: Context, count: int) -> Indexes:
        if (known := len(self._all.articles)) < len(self._articles):
            self._all.add(self._articles, np.arange(known, len(self._articles)))
        published = self._all.up_to(context.now)
        if context.query.among is None:
            newest = published[-(count + len(context.opened) + len(context.query.exclude)) :]
            found = newest.compress(context.eligible.take(newest))
            if len(found) >= count:  # as it is unless some are hidden or outside the pool
                return found
        return last_eligible(published, context.eligible, count)

    def _newest_with(self, labels: Labels, names: Collection[str], eligible: Mask, count: int) -> Indexes:
        """An article counts once for each of the labels that it has."""
        of_each = [last_eligible(self._timeline(labels, name).articles, eligible, count) for name in names]
        return of_each[0] if len(of_each) == 1 else by_date(self._articles, np.concatenate(of_each))[-count:]

    def _timeline(self, labels: Labels, name: str) -> Timeline:
        timeline = self._by_label[labels, name]
        if (known := len(timeline.articles)) < labels.size(name):
            timeline.add(self._articles, labels.members([name])[known:])
        return timeline
