"""Where readers went from each article: short lists of the latest transitions, kept up with a few appends a click.

A transition is one integer: the position in the log of its earlier click, then 32 bits for the article that it led to.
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
TRANSITION = Struct("q")
# How many transitions a list keeps.
RECENT_CLICKS = 2400
LONGEST_LIST = 600
SIDE_LIST = 250
SLACK = 64


class FromArticles:
    """A list from each article. Most have one or two transitions, and bytes hold those in the least memory."""

    def __init__(self, keep: int) -> None:
        self.lists: list[bytes | bytearray] = []
        self._keep, self._limit = keep, (keep + SLACK) * TRANSITION.size

    def of(self, article: int, most: int = LONGEST_LIST) -> bytes | bytearray:
        if not 0 <= article < len(self.lists):
            return b""
        return self.lists[article][-min(most, self._keep) * TRANSITION.size :]

    def add(self, origins: Sequence[tuple[int, int]], article: int) -> None:
        """A transition to the article from each (position, article)."""
        lists, limit = self.lists, self._limit
        for position, origin in origins:
            lists[origin] += TRANSITION.pack(position << ARTICLE_BITS | article)
            if len(lists[origin]) > limit:
                self._cut(origin)

    def add_back(self, article: int, targets: Sequence[tuple[int, int]]) -> None:
        """A transition from the article to each (position, article)."""
        for position, target in targets:
            self.lists[article] += TRANSITION.pack(position << ARTICLE_BITS | target)
        if len(self.lists[article]) > self._limit:
            self._cut(article)

    def _cut(self, article: int) -> None:
        """A list this long is quicker to extend as a bytearray."""
        self.lists[article] = bytearray(self.of(article))


class Transitions:
    def __init__(self) -> None:
        self.clicks = bytearray()
        self.onward = bytearray()
        """Clicks that continued a session: what readers choose on the site, as against what brings them to it."""
        self.after_category: defaultdict[str, bytearray] = defaultdict(bytearray)
        self.after, self.in_session = FromArticles(LONGEST_LIST), FromArticles(LONGEST_LIST)
        self.before = FromArticles(SIDE_LIST)
        self.later = FromArticles(SIDE_LIST)
        """What the same reader went on to read, in any session."""
        self._from_articles = self.after, self.in_session, self.before, self.later
        self.first_click = np.zeros(0)
        self.total = np.zeros(0)
        self.make_room(0)

    def make_room(self, article: int) -> None:
        while article >= len(self.total):
            self.first_click, self.total = doubled(self.first_click), doubled(self.total)
            for each in self._from_articles:
                each.lists += [b""] * (len(self.total) - len(each.lists))

    def hold(self, position: int, article: int) -> None:
        """Counts a click that enters the window, repeats included."""
        if not (total := self.total.item(article)):
            self.first_click[article] = position
        self.total[article] = total + 1

    def add_click(self, position: int, article: int) -> None:
        _extend(self.clicks, position, article, RECENT_CLICKS)

    def add_from_session(self, article: int, earlier: Sequence[tuple[int, int]], categories: Sequence[str]) -> None:
        """`earlier` are the session's last (position, article), and `categories` those of the very last."""
        position, last = earlier[-1][0], earlier[-1:]
        _extend(self.onward, position, article, RECENT_CLICKS // 2)
        for category in categories:
            _extend(self.after_category[category], position, article, SIDE_LIST)
        self.after.add(last, article)
        self.before.add_back(article, last)
        self.in_session.add(earlier, article)
        self.in_session.add_back(article, earlier)

    def release(self, article: int) -> None:
        """Counts a click out again. With the article's last, its lists are freed."""
        self.total[article] -= 1.0
        if not self.total.item(article):
            for each in self._from_articles:
                each.lists[article] = b""


def _extend(packed: bytearray, position: int, article: int, keep: int) -> None:
    packed += TRANSITION.pack(position << ARTICLE_BITS | article)
    del packed[: -keep * TRANSITION.size]
