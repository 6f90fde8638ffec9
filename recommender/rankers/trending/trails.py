"""Where readers went from each article: short lists of the latest steps, kept up with a few appends a click.

A step is one integer: the position in the log of its earlier click, then 32 bits for the article that it led to.
So it is inside the window exactly when it is at least `window start << 32`.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from recommender.graph.arrays import doubled

ARTICLE_BITS = 32
SESSION_REACH = 5
READER_REACH = 8
LONGEST_TRAIL = 600
RECENT_CLICKS = 2400


def _steps() -> "array[int]":
    return array("q")


class Trails:
    def __init__(self) -> None:
        self.clicks = _steps()
        self.onward = _steps()
        """Clicks that continued a session: what readers choose on the site, as against what brings them to it."""
        self.after: defaultdict[int, array[int]] = defaultdict(_steps)
        self.before: defaultdict[int, array[int]] = defaultdict(_steps)
        self.in_session: defaultdict[int, array[int]] = defaultdict(_steps)
        self.later: defaultdict[int, array[int]] = defaultdict(_steps)
        """What the same reader went on to read, in any session."""
        self.after_category: defaultdict[str, array[int]] = defaultdict(_steps)
        self.first_click = np.zeros(64)
        self.total = np.zeros(64)

    def hold(self, position: int, article: int) -> None:
        while article >= len(self.total):
            self.first_click, self.total = doubled(self.first_click), doubled(self.total)
        if not (total := self.total.item(article)):
            self.first_click[article] = position
        self.total[article] = total + 1

    def add_click(self, position: int, article: int) -> None:
        _extend(self.clicks, position << ARTICLE_BITS | article, RECENT_CLICKS)

    def add_session_steps(self, article: int, earlier: Sequence[tuple[int, int]], categories: Sequence[str]) -> None:
        """`earlier` are the session's (position, article) so far, and `categories` those of the last of them."""
        position, last = earlier[-1]
        step = position << ARTICLE_BITS | article
        _extend(self.onward, step, RECENT_CLICKS)
        _extend(self.after[last], step)
        _extend(self.before[article], position << ARTICLE_BITS | last)
        for category in categories:
            _extend(self.after_category[category], step)
        for position, other in earlier[-SESSION_REACH:]:
            _extend(self.in_session[other], position << ARTICLE_BITS | article)
            _extend(self.in_session[article], position << ARTICLE_BITS | other)

    def add_reader_steps(self, article: int, earlier: Sequence[tuple[int, int]]) -> None:
        for position, other in earlier[-READER_REACH:]:
            _extend(self.later[other], position << ARTICLE_BITS | article)

    def release(self, article: int) -> None:
        self.total[article] -= 1
        if not self.total.item(article):
            for trails in (self.after, self.before, self.in_session, self.later):
                trails.pop(article, None)


def _extend(trail: "array[int]", step: int, keep: int = LONGEST_TRAIL) -> None:
    trail.append(step)
    if len(trail) > 2 * keep:
        del trail[:keep]
