"""What articles have in common with a reader's own."""

from collections.abc import Iterable, Mapping

import numpy as np

from recommender.graph.arrays import doubled
from recommender.graph.articles import Articles
from recommender.records import Floats, Indexes, Mask

PLACES = 6
WORDS = 10
CATEGORY_MEMORY = 40
ANCHORS = 5
ANCHOR_WEIGHTS = 0.6 ** np.arange(ANCHORS)[:, None]
COLUMNS_OF_KIND = np.eye(2).repeat([PLACES, WORDS], axis=1)


class Content:
    """Each article's category, and its weighted tags: places, then words. It gets a row when it is first needed."""

    def __init__(self, articles: Articles) -> None:
        self._articles = articles
        self._row_of = np.zeros(64, dtype=np.intp)
        self._row_count = 1
        self.category = np.zeros(64, dtype=np.intp)
        """By row; 0 for none."""
        self._tags, self._weights = np.zeros((64, PLACES + WORDS), dtype=np.int32), np.zeros((64, PLACES + WORDS))
        """Tag 0 pads the rows."""
        self._numbers: tuple[dict[str, int], dict[str, int]] = {}, {}
        """Places are odd tags, and words even."""

    def rows(self, some: Indexes) -> Indexes:
        while len(self._row_of) < len(self._articles):
            self._row_of = doubled(self._row_of)
        rows = self._row_of.take(some)
        for place in (rows == 0).nonzero()[0].tolist():
            rows[place] = self._describe(some.item(place))
        return rows

    def in_categories(self, some: Indexes, categories: Iterable[str]) -> Mask:
        number, rows = self._articles.categories.number, self.rows(some)
        wanted = np.zeros(len(number) + 1, dtype=bool)
        wanted[[number[category] + 1 for category in categories if category in number]] = True
        return wanted.take(self.category.take(rows))

    def similarity(self, anchors: Indexes, candidates: Indexes) -> Floats:
        """Each row's cosines with the anchors' rows, by places and by words. The first anchor counts most."""
        if not (tag_count := 2 * max(map(len, self._numbers))):
            return np.zeros((2, len(candidates)))
        weights = self._weights.take(anchors, axis=0) * ANCHOR_WEIGHTS[: len(anchors)]
        profile = np.bincount(self._tags.take(anchors, axis=0).ravel(), weights.ravel(), tag_count + 1)
        shared = profile.take(self._tags.take(candidates, axis=0)) * self._weights.take(candidates, axis=0)
        similarity: Floats = COLUMNS_OF_KIND @ shared.T
        return similarity

    def _describe(self, article: int) -> int:
        articles, row = self._articles, self._row_count
        self._row_of[article] = row
        self._row_count += 1
        if row == len(self.category):
            self.category, self._tags, self._weights = (
                doubled(self.category),
                doubled(self._tags),
                doubled(self._weights),
            )
        for category in articles.categories.of[article]:
            self.category[row] = articles.categories.number[category] + 1
        self._tag(row, 0, dict.fromkeys(articles.locations.of[article], 1.0))
        self._tag(row, 1, articles.keywords(article))
        return row

    def _tag(self, row: int, kind: int, weights: Mapping[str, float]) -> None:
        numbers, first, most = self._numbers[kind], kind * PLACES, (PLACES, WORDS)[kind]
        kept = sorted(sorted(weights), key=weights.__getitem__, reverse=True)[:most]
        if length := sum([weights[tag] ** 2 for tag in kept]) ** 0.5:
            cells = row, slice(first, first + len(kept))
            self._tags[cells] = [numbers.setdefault(tag, 2 * len(numbers) + 1 + kind) for tag in kept]
            self._weights[cells] = [weights[tag] / length for tag in kept]
