"""Where readers went from each article: short lists of the latest steps, kept up with a few appends a click.

A step is one integer: the position in the log of its earlier click, then 32 bits for the article that it led to.
So it is inside the window exactly when it is at least `window start << 32`.
"""

from collections import defaultdict
from collections.abc import Sequence
from struct import Struct

import numpy as np

from recommender.graph.arrays import doubled

ARTICLE_BITS = 32
SESSION_REACH = 5
READER_REACH = 8
STEP = Struct("q")
# How many steps a trail keeps.
RECENT_CLICKS = 2400
LONGEST_TRAIL = 600
SIDE_TRAIL = 250
SLACK = 64


class FromArticles:
    """A trail from each article. Most are a step or two long, and bytes hold those in the least memory."""

    def __init__(self, keep: int) -> None:
        self.trails: list[bytes | bytearray] = []
        self._keep, self._limit = keep, (keep + SLACK) * STEP.size

    def of(self, article: int, steps: int = LONGEST_TRAIL) -> bytes | bytearray:
        return self.trails[article][-min(steps, self._keep) * STEP.size :] if 0 <= article < len(self.trails) else b""

    def add(self, origins: Sequence[tuple[int, int]], article: int) -> None:
        """A step to the article from each (position, article)."""
        trails, limit = self.trails, self._limit
        for position, origin in origins:
            trails[origin] += STEP.pack(position << ARTICLE_BITS | article)
            if len(trails[origin]) > limit:
                self._cut(origin)

    def add_back(self, article: int, targets: Sequence[tuple[int, int]]) -> None:
        """A step from the article to each (position, article)."""
        for position, target in targets:
            self.trails[article] += STEP.pack(position << ARTICLE_BITS | target)
        if len(self.trails[article]) > self._limit:
            self._cut(article)

    def _cut(self, article: int) -> None:
        """A trail this long is quicker to extend as a bytearray."""
        self.trails[article] = bytearray(self.of(article))


class Trails:
    def __init__(self) -> None:
        self.clicks = bytearray()
        self.onward = bytearray()
        """Clicks that continued a session: what readers choose on the site, as against what brings them to it."""
        self.after_category: defaultdict[str, bytearray] = defaultdict(bytearray)
        self.after, self.in_session = FromArticles(LONGEST_TRAIL), FromArticles(LONGEST_TRAIL)
        self.before = FromArticles(SIDE_TRAIL)
        self.later = FromArticles(SIDE_TRAIL)
        """What the same reader went on to read, in any session."""
        self._from_articles = self.after, self.in_session, self.before, self.later
        self.first_click = np.zeros(0)
        self.total = np.zeros(0)
        self.make_room(0)

    def make_room(self, article: int) -> None:
        while article >= len(self.total):
            self.first_click, self.total = doubled(self.first_click), doubled(self.total)
            for each in self._from_articles:
                each.trails += [b""] * (len(self.total) - len(each.trails))

    def hold(self, position: int, article: int) -> None:
        if not (total := self.total.item(article)):
            self.first_click[article] = position
        self.total[article] = total + 1

    def add_click(self, position: int, article: int) -> None:
        _extend(self.clicks, position, article, RECENT_CLICKS)

    def add_session_steps(self, article: int, earlier: Sequence[tuple[int, int]], categories: Sequence[str]) -> None:
        """`earlier` are the session's last (position, article), and `categories` those of the very last."""
        position, last = earlier[-1][0], earlier[-1:]
        _extend(self.onward, position, article, RECENT_CLICKS // 2)
        for category in categories:
            _extend(self.after_category[category], position, article, SIDE_TRAIL)
        self.after.add(last, article)
        self.before.add_back(article, last)
        self.in_session.add(earlier, article)
        self.in_session.add_back(article, earlier)

    def release(self, article: int) -> None:
        self.total[article] -= 1.0
        if not self.total.item(article):
            for each in self._from_articles:
                each.trails[article] = b""


def _extend(trail: bytearray, position: int, article: int, keep: int) -> None:
    trail += STEP.pack(position << ARTICLE_BITS | article)
    del trail[: -keep * STEP.size]
