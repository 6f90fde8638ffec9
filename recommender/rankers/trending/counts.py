"""Decayed counts along the trails from one reader's articles.

Age is measured in clicks, not seconds, so the same half-life is minutes on a portal and weeks in a small study.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from recommender.graph.arrays import sums
from recommender.graph.articles import Articles
from recommender.graph.audiences import NO_ARTICLE
from recommender.rankers.trending.trails import ARTICLE_BITS, RECENT_CLICKS, SIDE_TRAIL, STEP, Trails
from recommender.records import Floats, Indexes, Mask

SESSION_ANCHORS = 5
HISTORY_ANCHORS = 10
HALF_WEIGHT_AT = 10_000.0
SHORTLIST = 64

# The rows of `Counts.at`. After the fixed ones come the other anchors of the session, those of the history,
# and last CLICKS again with two shorter half-lives.
CLICKS, ONWARD, AFTER, BEFORE, WITH_LAST, AFTER_CATEGORY, AFTER_SECOND_LAST, FIXED_ROWS = range(8)
RECENT, LATEST = -2, -1


class Visit(NamedTuple):
    """A reader at one point of the log. Articles run from the newest click to the oldest."""

    session: Sequence[int]
    history: Sequence[int]
    start: int
    end: int
    """The positions of the first click that counts, and after the last."""
    now: float


def halving(half_life: int, steps: int = RECENT_CLICKS) -> Floats:
    """Weights for a trail's steps, the newest last."""
    return 0.5 ** (np.arange(steps)[::-1] / half_life)


STEP_NUMBERS = np.arange(1, 10_000, dtype=np.int16)  # more than the followed trails can hold
FADING = halving(2000), halving(700), halving(250)
"""For CLICKS, ONWARD and AFTER. The other trails fade slowly as the log grows."""
FAST_FADING = halving(250, 5 * 250), halving(30, 5 * 30)
"""For RECENT and LATEST."""


class Counts:
    """To keep the work independent of the collection's size, an article is known here by one of the steps to it."""

    def __init__(self, trails: Trails, articles: Articles, visit: Visit) -> None:
        self.session_anchors = visit.session[:SESSION_ANCHORS]
        self.history_anchors = visit.history[:HISTORY_ANCHORS]
        last, second_last = [*visit.session[:2], NO_ARTICLE, NO_ARTICLE][:2]
        category = next(iter(articles.categories.of[last]), "") if visit.session else ""
        followed = [
            trails.clicks,
            trails.onward,
            trails.after.of(last),
            trails.before.of(last),
            trails.in_session.of(last),
            trails.after_category.get(category, b""),
            trails.after.of(second_last, SIDE_TRAIL),
            *[trails.in_session.of(anchor, SIDE_TRAIL) for anchor in self.session_anchors[1:]],
            *map(trails.later.of, self.history_anchors),
        ]
        lengths = [len(trail) // STEP.size for trail in followed]
        self._lengths, self._ends = np.array(lengths), list(accumulate(lengths))
        steps = np.frombuffer(b"".join(followed), dtype=np.int64)
        self._targets = steps & (1 << ARTICLE_BITS) - 1
        self._step_to = np.zeros(len(articles), dtype=np.int16)
        """By article: the step that stands for it, or 0."""
        self._step_to[self._targets] = STEP_NUMBERS[: len(steps)]
        self._reached = self._step_to.take(self._targets).astype(np.intp)

        fading = [weights[RECENT_CLICKS - length :] for weights, length in zip(FADING, lengths, strict=False)]
        positions = (steps[self._ends[AFTER] :] >> ARTICLE_BITS).astype(float)
        slow = HALF_WEIGHT_AT / (HALF_WEIGHT_AT + visit.end - positions)
        self._weights = np.concatenate([*fading, slow])
        self._old_clicks = 0
        if visit.start:
            too_old = steps < visit.start << ARTICLE_BITS
            self._weights[too_old] = 0
            self._old_clicks = int(np.count_nonzero(too_old[: self._ends[CLICKS]]))

    def shortlist(self, allowed: Mask, size: int = SHORTLIST) -> Indexes:
        """The allowed articles that are most worth scoring in full, and any that tie with the last."""
        shares = 1 / (self._lengths + 5.0)
        shares[AFTER] *= 3
        votes = shares.repeat(self._lengths)
        votes *= self._weights
        # The very latest clicks get extra votes, so that a breaking story is on the list from its first reader.
        votes[max(0, self._ends[CLICKS] - 40) : self._ends[CLICKS]] *= 30.0
        rough = sums(self._reached, votes, len(votes) + 1)[1:]
        steps = (rough > 0).nonzero()[0]
        found = self._targets.take(steps)
        rough = rough.take(steps) * allowed.take(found)
        bar = np.partition(rough, -size)[-size] if len(found) > size else 0
        return found.compress(rough >= bar if bar else rough > 0)

    def at(self, candidates: Indexes) -> tuple[Floats, Floats]:
        """Counts by row and candidate, and each row's total over all articles."""
        width, trails, clicks = len(candidates) + 1, len(self._lengths), self._ends[CLICKS]
        column = np.zeros(len(self._reached) + 1, dtype=np.intp)  # Column 0 gathers all other articles.
        column[self._step_to.take(candidates).astype(np.intp)] = np.arange(1, width)
        columns = column.take(self._reached)
        cells = np.arange(0, trails * width, width).repeat(self._lengths)
        cells += columns
        table = sums(cells, self._weights, (trails + len(FAST_FADING)) * width).reshape(-1, width)
        for row, weights in zip((RECENT, LATEST), FAST_FADING, strict=True):
            length = min(clicks - self._old_clicks, len(weights))
            np.add.at(table[row], columns[clicks - length : clicks], weights[len(weights) - length :])
        return table[:, 1:], table.sum(axis=1)
