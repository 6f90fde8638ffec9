"""The ranker: record each click, learn from some of them, and score a shortlist."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from recommender.graph import Context, Graph
from recommender.graph.arrays import run_starts
from recommender.rankers.base import Ranker, Scores
from recommender.rankers.trending.content import CATEGORY_MEMORY
from recommender.rankers.trending.counts import SHORTLIST, Counts, Visit
from recommender.rankers.trending.reasons import PATHS, READER_ROWS, TERMS_OF_PATH, Reasons
from recommender.rankers.trending.recency import NEWEST, RecencyIndex
from recommender.rankers.trending.terms import measure
from recommender.rankers.trending.transitions import READER_REACH, SESSION_REACH, Transitions
from recommender.rankers.trending.weights import Weights
from recommender.records import Click, Indexes

# A training example costs as much as a list, so they thin out: every onward click at first, then 1 in 32.
EXAMPLES_PER_THINNING = 400
SPARSEST_EXAMPLES = 32
SMALL_COLLECTION = 250
INTEREST_WEIGHT, INTEREST_ROW = 3.0, PATHS.index("interest")
ARTICLE = itemgetter(1)
# A path that adds less than this is not worth a sentence, so it is left out of the score too.
SMALLEST_SHARES = np.array([[0.2 if row < READER_ROWS else 0.05] for row in range(len(PATHS))])


class Trending(Ranker):
    """Read next, read together, popular now, category, place, keywords and freshness, in one explained sum."""

    label = "Trending"
    additive = weighs_interests = True

    def __init__(self, graph: Graph, paths: tuple[str, ...], options: Any, seed: int) -> None:
        super().__init__(graph, paths, options, seed)
        self._transitions, self._weights, self._recency = Transitions(), Weights(), RecencyIndex(graph.articles)
        self._position = graph.log.head
        self._examples = self._until_example = 0

    def observe(self, click: Click) -> None:
        log, transitions, article = self.graph.log, self._transitions, click.article
        position, row = self._position, self._position - log.base
        session_clicks = log.sessions.clicks[log.sessions.node.item(row)]
        reader_clicks = log.readers.clicks[log.readers.node.item(row)]
        transitions.make_room(article)
        session = self._earlier(session_clicks, SESSION_REACH)
        # Reloading a page, or going back to it, says nothing new about what goes with what.
        if article not in map(ARTICLE, session):
            if session:
                self._until_example -= 1
                if self._until_example <= 0:
                    self._learn(click, session_clicks, reader_clicks)
                _, previous = session[-1]
                transitions.add_from_session(article, session, self.graph.articles.categories.of[previous])
            history = self._earlier(reader_clicks, READER_REACH)
            if article not in map(ARTICLE, history):
                transitions.later.add(history, article)
            transitions.add_click(position, article)
        transitions.hold(position, article)
        self._position += 1

    def forget(self, click: Click) -> None:
        self._transitions.release(click.article)

    def score(self, context: Context) -> Scores:
        articles, history = context.articles, context.history[::-1]
        visit = Visit(context.latest_session[::-1], history, context.window.start, self._position, context.now)
        counts = Counts(self._transitions, articles, visit)
        candidates = self._candidates(context, history, counts)
        if not len(candidates):
            return Scores(np.zeros(0), articles=candidates)
        terms = measure(visit, candidates, counts, self._transitions, articles)
        by_path = (TERMS_OF_PATH * self._weights.of(terms)) @ terms.values
        if len(context.window.stale):  # A click that arrived late can be too old, although its position is not.
            by_path[:READER_ROWS] *= context.window.readers.degree.take(candidates) > 0
        if interests := context.query.interests:
            # What the reader said counts for less as what they do becomes known.
            categories = articles.categories
            numbers = [categories.number[name] + 1 for name in interests if name in categories.number]
            chosen = (categories.first(candidates)[:, None] == numbers).any(axis=1)
            by_path[INTEREST_ROW] = chosen * (INTEREST_WEIGHT / max(1, len(history)) ** 0.5)
        by_path *= by_path >= SMALLEST_SHARES
        reasons = Reasons(context, visit, candidates, terms, by_path)
        return Scores(by_path.sum(axis=0), reasons, candidates)

    def _candidates(self, context: Context, history: Sequence[int], counts: Counts) -> Indexes:
        eligible, depth = context.eligible, context.query.depth
        in_collection = len(eligible) if context.query.among is None else np.count_nonzero(eligible)
        if in_collection <= SMALL_COLLECTION:
            return self._in_fixed_order(eligible.nonzero()[0])
        if self._recency.revision != context.articles.revision:
            self._recency = RecencyIndex(context.articles)
        newest = self._recency.candidates(context, history, max(NEWEST, depth))
        found = self._in_fixed_order(np.concatenate([counts.shortlist(eligible, max(SHORTLIST, depth)), *newest]))
        return found.take(run_starts(found))

    def _learn(self, click: Click, session_clicks: list[int], reader_clicks: list[int]) -> None:
        """Predict the click from the transitions as they were before it, and correct the weights.

        Only articles that were clicked before take part, so it does not matter when the others were added.
        """
        log, articles = self.graph.log, self.graph.articles
        session, history = self._latest_articles(session_clicks), self._latest_articles(reader_clicks)
        if click.article in history:
            return
        self._examples += 1
        self._until_example = min(1 + self._examples // EXAMPLES_PER_THINNING, SPARSEST_EXAMPLES)
        if not self._transitions.total.item(click.article):  # No transition leads to it, so it cannot be a candidate.
            return
        visit = Visit(session, history, log.head, self._position, click.time)
        counts = Counts(self._transitions, articles, visit)
        unread = np.ones(len(articles), dtype=bool)
        unread[history] = False
        candidates = self._in_fixed_order(counts.shortlist(unread))
        chosen = (candidates == click.article).nonzero()[0]
        if len(chosen):
            self._weights.learn(measure(visit, candidates, counts, self._transitions, articles), chosen.item())

    def _latest_articles(self, clicks: list[int]) -> list[int]:
        """Each once, the newest first."""
        newest_first = reversed(self._earlier(clicks, 5 * CATEGORY_MEMORY))
        return list(dict.fromkeys(map(ARTICLE, newest_first)))

    def _earlier(self, clicks: list[int], count: int) -> list[tuple[int, int]]:
        """The (position, article) of a reader's or session's last clicks before the one being observed.

        The graph may already hold later ones, if the ranker joined it late.
        """
        log, now = self.graph.log, self._position
        end = len(clicks) - 1 if clicks[-1] == now else bisect_left(clicks, now)
        if not end:
            return []
        article, base = log.article.item, log.base
        return [(at, article(at - base)) for at in clicks[max(0, end - count) : end] if at < now]

    def _in_fixed_order(self, candidates: Indexes) -> Indexes:
        """Sums then round in the same way, in whichever order the articles were added."""
        return candidates.take(self.graph.articles.hashes.take(candidates).argsort())
