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


class Trails:
    """A trail is a bytearray of STEPs: of all lists it is the smallest, and the quickest to cut at the front."""

    def __init__(self) -> None:
        self.clicks = bytearray()
        self.onward = bytearray()
        """Clicks that continued a session: what readers choose on the site, as against what brings them to it."""
        self.after: defaultdict[int, bytearray] = defaultdict(bytearray)
        self.before: defaultdict[int, bytearray] = defaultdict(bytearray)
        self.in_session: defaultdict[int, bytearray] = defaultdict(bytearray)
        self.later: defaultdict[int, bytearray] = defaultdict(bytearray)
        """What the same reader went on to read, in any session."""
        self.after_category: defaultdict[str, bytearray] = defaultdict(bytearray)
        self.first_click = np.zeros(64)
        self.total = np.zeros(64)

    def hold(self, position: int, article: int) -> None:
        while article >= len(self.total):
            self.first_click, self.total = doubled(self.first_click), doubled(self.total)
        if not (total := self.total.item(article)):
            self.first_click[article] = position
        self.total[article] = total + 1

    def holds(self, article: int) -> bool:
        return article < len(self.total) and self.total.item(article) > 0

    def add_click(self, position: int, article: int) -> None:
        _extend(self.clicks, position, article, RECENT_CLICKS)

    def add_session_steps(self, article: int, earlier: Sequence[tuple[int, int]], categories: Sequence[str]) -> None:
        """`earlier` are the session's last (position, article), and `categories` those of the very last."""
        position, last = earlier[-1]
        _extend(self.onward, position, article, RECENT_CLICKS // 2)
        _extend(self.after[last], position, article, LONGEST_TRAIL)
        _extend(self.before[article], position, last, SIDE_TRAIL)
        for category in categories:
            _extend(self.after_category[category], position, article, SIDE_TRAIL)
        for position, other in earlier:
            _extend(self.in_session[other], position, article, LONGEST_TRAIL)
            _extend(self.in_session[article], position, other, LONGEST_TRAIL)

    def add_reader_steps(self, article: int, earlier: Sequence[tuple[int, int]]) -> None:
        for position, other in earlier:
            _extend(self.later[other], position, article, SIDE_TRAIL)

    def release(self, article: int) -> None:
        self.total[article] -= 1
        if not self.total.item(article):
            for trails in (self.after, self.before, self.in_session, self.later):
                trails.pop(article, None)


def _extend(trail: bytearray, position: int, article: int, keep: int) -> None:
    trail += STEP.pack(position << ARTICLE_BITS | article)
    del trail[: -keep * STEP.size]
