"""Decayed counts of the transitions from one reader's articles.

Age is measured in clicks, not seconds, so the same half-life is minutes on a portal and weeks in a small study.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from recommender.graph.arrays import sums
from recommender.graph.articles import Articles
from recommender.graph.audiences import NO_ARTICLE
from recommender.rankers.trending.transitions import ARTICLE_BITS, RECENT_CLICKS, SIDE_LIST, TRANSITION, Transitions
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


def halving(half_life: int, length: int = RECENT_CLICKS) -> Floats:
    """Weights for a list's transitions, the newest last."""
    return 0.5 ** (np.arange(length)[::-1] / half_life)


ARTICLE_MASK = (1 << ARTICLE_BITS) - 1
NUMBERS = np.arange(1, 10_000, dtype=np.int16)  # more than the followed lists can hold
FADING = halving(2000), halving(700), halving(250)
"""For CLICKS, ONWARD and AFTER. The other lists fade slowly as the log grows."""
FAST_FADING = halving(250, 5 * 250), halving(30, 5 * 30)
"""For RECENT and LATEST."""


# How the shortlist weighs the lists: each has about one vote in all, less if it is short.
SHORT_LIST = 5.0
READ_NEXT_VOTES = 3
# The very latest clicks get extra votes, so that a breaking story is on the list from its first reader.
BREAKING_CLICKS, BREAKING_VOTES = 40, 30.0


def lists_to_follow(transitions: Transitions, articles: Articles, visit: Visit) -> list[bytes | bytearray]:
    """One for each row of the counts, but for RECENT and LATEST."""
    last = visit.session[0] if visit.session else NO_ARTICLE
    second_last = visit.session[1] if len(visit.session) > 1 else NO_ARTICLE
    category = next(iter(articles.categories.of[last]), "") if visit.session else ""
    return [
        transitions.clicks,
        transitions.onward,
        transitions.after.of(last),
        transitions.before.of(last),
        transitions.in_session.of(last),
        transitions.after_category.get(category, b""),
        transitions.after.of(second_last, SIDE_LIST),
        *[transitions.in_session.of(anchor, SIDE_LIST) for anchor in visit.session[1:SESSION_ANCHORS]],
        *map(transitions.later.of, visit.history[:HISTORY_ANCHORS]),
    ]


class Counts:
    """The followed lists, end to end, with a decayed weight for each of their transitions.

    To keep the work independent of the collection's size, sums are not taken by article. The transitions are numbered
    from 1, and the last one to each article is that article's representative.
    """

    def __init__(self, transitions: Transitions, articles: Articles, visit: Visit) -> None:
        self.session_anchors = visit.session[:SESSION_ANCHORS]
        self.history_anchors = visit.history[:HISTORY_ANCHORS]
        followed = lists_to_follow(transitions, articles, visit)
        lengths = [len(packed) // TRANSITION.size for packed in followed]
        self._lengths, self._ends = np.array(lengths), list(accumulate(lengths))
        packed = np.frombuffer(b"".join(followed), dtype=np.int64)
        self._targets = packed & ARTICLE_MASK

        self._representative_of_article = np.zeros(len(articles), dtype=np.int16)
        self._representative_of_article[self._targets] = NUMBERS[: len(packed)]
        self._representatives = self._representative_of_article.take(self._targets).astype(np.intp)

        by_own_order = [weights[RECENT_CLICKS - length :] for weights, length in zip(FADING, lengths, strict=False)]
        positions = (packed[self._ends[AFTER] :] >> ARTICLE_BITS).astype(float)
        by_age_in_log = HALF_WEIGHT_AT / (HALF_WEIGHT_AT + visit.end - positions)
        self._weights = np.concatenate([*by_own_order, by_age_in_log])

        self._clicks_in_window = lengths[CLICKS]
        if visit.start:
            too_old = packed < (visit.start << ARTICLE_BITS)
            self._weights[too_old] = 0
            self._clicks_in_window -= int(np.count_nonzero(too_old[: self._ends[CLICKS]]))

    def shortlist(self, allowed: Mask, size: int = SHORTLIST) -> Indexes:
        """The allowed articles that are most worth scoring in full, and any that tie with the last."""
        vote_by_list = 1 / (self._lengths + SHORT_LIST)
        vote_by_list[AFTER] *= READ_NEXT_VOTES
        votes = vote_by_list.repeat(self._lengths)
        votes *= self._weights
        votes[max(0, self._ends[CLICKS] - BREAKING_CLICKS) : self._ends[CLICKS]] *= BREAKING_VOTES

        by_representative = sums(self._representatives, votes, len(votes) + 1)[1:]
        voted_for = (by_representative > 0).nonzero()[0]
        found = self._targets.take(voted_for)
        totals = by_representative.take(voted_for) * allowed.take(found)
        least = np.partition(totals, -size)[-size] if len(found) > size else 0
        return found.compress(totals >= least if least else totals > 0)

    def at(self, candidates: Indexes) -> tuple[Floats, Floats]:
        """Counts by row and candidate, and each row's total over all articles."""
        # Column 0 of the table gathers the articles that are no candidates.
        width, list_count = len(candidates) + 1, len(self._lengths)
        column_of_representative = np.zeros(len(self._representatives) + 1, dtype=np.intp)
        column_of_representative[self._representative_of_article.take(candidates).astype(np.intp)] = np.arange(1, width)
        columns = column_of_representative.take(self._representatives)

        cells = np.arange(0, list_count * width, width).repeat(self._lengths)
        cells += columns
        table = sums(cells, self._weights, (list_count + len(FAST_FADING)) * width).reshape(-1, width)

        end = self._ends[CLICKS]
        for row, weights in zip((RECENT, LATEST), FAST_FADING, strict=True):
            length = min(self._clicks_in_window, len(weights))
            np.add.at(table[row], columns[end - length : end], weights[len(weights) - length :])
        return table[:, 1:], table.sum(axis=1)
