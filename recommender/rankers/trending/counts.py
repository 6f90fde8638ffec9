"""Decayed counts along the trails from one reader's articles.

Age is measured in clicks, not seconds, so the same half-life is minutes on a portal and weeks in a small study.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from recommender.graph.articles import Articles
from recommender.rankers.trending.trails import ARTICLE_BITS, LONGEST_TRAIL, RECENT_CLICKS, Trails
from recommender.records import Floats, Indexes, Mask

SESSION_ANCHORS = 5
HISTORY_ANCHORS = 10
SIDE_TRAIL = 250
HALF_WEIGHT_AT = 10_000.0
SHORTLIST = 64
NO_STEPS = array("q")

# The rows of `Counts.at`. After the fixed ones come the other anchors of the session, those of the history,
# and last CLICKS again with two shorter half-lives.
CLICKS, ONWARD, AFTER, BEFORE, WITH_LAST, AFTER_CATEGORY, AFTER_SECOND_LAST, FIXED_ROWS = range(8)
RECENT, LATEST = -2, -1


@dataclass(frozen=True, slots=True)
class Visit:
    """A reader at one point of the log. Articles run from the newest click to the oldest."""

    session: Sequence[int]
    history: Sequence[int]
    start: int
    end: int
    """The positions of the first click that counts, and after the last."""
    now: float


@cache
def halving(half_life: int) -> Floats:
    """Weights for a trail's steps, the newest last."""
    return 0.5 ** (np.arange(RECENT_CLICKS)[::-1] / half_life)


class Counts:
    def __init__(self, trails: Trails, articles: Articles, visit: Visit) -> None:
        self.session_anchors = visit.session[:SESSION_ANCHORS]
        self.history_anchors = visit.history[:HISTORY_ANCHORS]
        last, second_last, *_ = *visit.session[:2], -1, -1
        category = next(iter(articles.categories.of[last]), "") if visit.session else ""
        followed = [
            trails.clicks[-RECENT_CLICKS:],
            trails.onward[-RECENT_CLICKS // 2 :],
            trails.after.get(last, NO_STEPS)[-LONGEST_TRAIL:],
            trails.before.get(last, NO_STEPS)[-SIDE_TRAIL:],
            trails.in_session.get(last, NO_STEPS)[-LONGEST_TRAIL:],
            trails.after_category.get(category, NO_STEPS)[-SIDE_TRAIL:],
            trails.after.get(second_last, NO_STEPS)[-SIDE_TRAIL:],
            *(trails.in_session.get(anchor, NO_STEPS)[-SIDE_TRAIL:] for anchor in self.session_anchors[1:]),
            *(trails.later.get(anchor, NO_STEPS)[-SIDE_TRAIL:] for anchor in self.history_anchors),
        ]
        self._lengths = np.array([len(trail) for trail in followed])
        self._ends: list[int] = self._lengths.cumsum().tolist()
        steps = np.frombuffer(b"".join(followed), dtype=np.int64)
        self._targets = steps & (1 << ARTICLE_BITS) - 1
        self._counted = steps >= visit.start << ARTICLE_BITS
        self._weights = self._weigh(steps, visit.end)
        self._article_count = len(articles)

    def _weigh(self, steps: Indexes, end: int) -> Floats:
        """The first three trails fade by their own steps, the rest slowly as the log grows."""
        lengths, rest = self._lengths.tolist(), self._ends[AFTER]
        fading = [
            halving(half_life)[RECENT_CLICKS - n :] for half_life, n in zip((2000, 700, 250), lengths, strict=False)
        ]
        slow = HALF_WEIGHT_AT / (HALF_WEIGHT_AT + end - (steps[rest:] >> ARTICLE_BITS))
        weights: Floats = np.concatenate([*fading, slow]) * self._counted
        return weights

    def shortlist(self, allowed: Mask, size: int = SHORTLIST) -> Indexes:
        """The allowed articles that are most worth scoring in full, and any that tie with the last."""
        shares = 1 / (self._lengths + 5.0)
        shares[AFTER] *= 3
        votes = self._weights * shares.repeat(self._lengths)
        # The very latest clicks get extra votes, so that a breaking story is on the list from its first reader.
        votes[max(0, self._ends[CLICKS] - 40) : self._ends[CLICKS]] *= 30
        rough = np.bincount(self._targets, votes, self._article_count)
        found: Indexes = ((rough > 0) & allowed).nonzero()[0]
        if len(found) <= size:
            return found
        rough = rough[found]
        return found.compress(rough >= np.partition(rough, -size)[-size])

    def at(self, candidates: Indexes) -> tuple[Floats, Floats]:
        """Counts by row and candidate, and each row's total over all articles."""
        width = len(candidates) + 1
        column = np.zeros(self._article_count, dtype=np.int32)  # Column 0 gathers all other articles.
        column[candidates] = np.arange(1, width)
        columns = column.take(self._targets)
        cells = np.arange(0, len(self._lengths) * width, width).repeat(self._lengths) + columns
        counts = [np.bincount(cells, self._weights, len(self._lengths) * width)]
        for half_life in (250, 30):
            length = min(self._ends[CLICKS], 5 * half_life)
            latest = slice(self._ends[CLICKS] - length, self._ends[CLICKS])
            weights = halving(half_life)[RECENT_CLICKS - length :] * self._counted[latest]
            counts.append(np.bincount(columns[latest], weights, width))
        table = np.concatenate(counts, dtype=float).reshape(-1, width)
        return table[:, 1:], table.sum(axis=1)
