"""The ranker: record each click, learn from some of them, and score a shortlist."""

from bisect import bisect_left
from typing import Any

import numpy as np

from recommender.graph import Context, Graph
from recommender.rankers.base import Ranker, Scores
from recommender.rankers.trending.content import CATEGORY_MEMORY, Content
from recommender.rankers.trending.counts import SHORTLIST, Counts, Visit
from recommender.rankers.trending.reasons import PATHS, READER_ROWS, TERMS_OF_PATH, Reasons
from recommender.rankers.trending.shelves import SHELF, Shelves
from recommender.rankers.trending.terms import Terms, measure
from recommender.rankers.trending.trails import READER_REACH, SESSION_REACH, Trails
from recommender.rankers.trending.weights import Weights
from recommender.records import Click, Indexes

# A lesson costs as much as a list, so they thin out as the log grows: every onward click at first, then 1 in 32.
LESSONS_PER_THINNING = 400
SPARSEST_LESSONS = 32
INTEREST_WEIGHT = 3.0
# A path that adds less than this is not worth a sentence, so it is left out of the score too.
SMALLEST_SHARES = np.array([[0.2 if row < READER_ROWS else 0.05] for row in range(len(PATHS))])


class Trending(Ranker):
    """Read next, read together, popular now, category, place, keywords and freshness, in one explained sum."""

    label = "Trending"
    additive = weighs_interests = True

    def __init__(self, graph: Graph, paths: tuple[str, ...], options: Any, seed: int) -> None:
        super().__init__(graph, paths, options, seed)
        self._trails, self._weights = Trails(), Weights()
        self._index_articles()
        self._position = graph.log.head
        self._lessons = self._until_lesson = 0

    def observe(self, click: Click) -> None:
        log, trails, article = self.graph.log, self._trails, click.article
        row = self._position - log.base
        reader_node, session_node = log.readers.node.item(row), log.sessions.node.item(row)
        session = self._earlier(log.sessions.clicks[session_node], SESSION_REACH)
        history = self._earlier(log.readers.clicks[reader_node], READER_REACH)
        # Reloading a page, or going back to it, says nothing new about what goes with what.
        if all(other != article for _, other in session):
            if session:
                self._until_lesson -= 1
                if self._until_lesson <= 0:
                    self._learn(click, log.sessions.clicks[session_node], log.readers.clicks[reader_node])
                trails.add_session_steps(article, session, self.graph.articles.categories.of[session[-1][1]])
            if all(other != article for _, other in history):
                trails.add_reader_steps(article, history)
            trails.add_click(self._position, article)
        trails.hold(self._position, article)
        self._position += 1

    def forget(self, click: Click) -> None:
        self._trails.release(click.article)

    def score(self, context: Context) -> Scores:
        articles, depth = context.articles, context.query.depth
        history = context.history[::-1]
        visit = Visit(context.latest_session[::-1], history, context.window.start, self._position, context.now)
        counts = Counts(self._trails, articles, visit)
        self._follow_revisions()
        shelves = self._shelves.browse(context, history, max(SHELF, depth))
        candidates = self._in_fixed_order(counts.shortlist(context.eligible, max(SHORTLIST, depth)), *shelves)
        if not len(candidates):
            return Scores(np.zeros(0), articles=candidates)
        terms = self._measure(visit, candidates, counts)
        by_path = (TERMS_OF_PATH * self._weights.of(terms)) @ terms.values
        if len(context.window.stale):  # A click that arrived late can be too old, although its position is not.
            by_path[:READER_ROWS] *= context.window.readers.degree.take(candidates) > 0
        if interests := context.query.interests:
            # What the reader said counts for less as what they do becomes known.
            chosen = self._content.in_categories(candidates, interests)
            by_path[-1] = chosen * (INTEREST_WEIGHT / max(1, len(history)) ** 0.5)
        by_path *= by_path >= SMALLEST_SHARES
        reasons = Reasons(context, visit, candidates, terms, by_path)
        return Scores(by_path.sum(axis=0), reasons, candidates)

    def _learn(self, click: Click, session_clicks: list[int], reader_clicks: list[int]) -> None:
        """Predict the click from the trails as they were before it, and correct the weights.

        Only articles that were clicked before take part, so it does not matter when the others were added.
        """
        log, articles = self.graph.log, self.graph.articles
        session, history = (
            list(dict.fromkeys(article for _, article in reversed(self._earlier(clicks, 5 * CATEGORY_MEMORY))))
            for clicks in (session_clicks, reader_clicks)
        )
        if click.article in history:
            return
        self._lessons += 1
        self._until_lesson = min(1 + self._lessons // LESSONS_PER_THINNING, SPARSEST_LESSONS)
        if not self._trails.holds(click.article):
            return
        self._follow_revisions()
        visit = Visit(session, history, log.head, self._position, click.time)
        counts = Counts(self._trails, articles, visit)
        unread = np.ones(len(articles), dtype=bool)
        unread[history] = False
        candidates = self._in_fixed_order(counts.shortlist(unread))
        for chosen in (candidates == click.article).nonzero()[0]:
            self._weights.learn(self._measure(visit, candidates, counts), chosen)

    def _earlier(self, clicks: list[int], count: int) -> list[tuple[int, int]]:
        """The (position, article) of a reader's or session's last clicks before the one being observed.

        The graph may already hold later ones, if the ranker joined it late.
        """
        log, now = self.graph.log, self._position
        end = len(clicks) - 1 if clicks[-1] == now else bisect_left(clicks, now)
        return [(at, log.article.item(at - log.base)) for at in clicks[max(0, end - count) : end] if at < now]

    def _in_fixed_order(self, *lists: Indexes) -> Indexes:
        """Each article once. Sums then round in the same way, in whichever order the articles were added."""
        found = np.concatenate(lists)
        found = found.take(self.graph.articles.hashes.take(found).argsort())
        return np.concatenate([found[:1], found[1:].compress(found[1:] != found[:-1])])

    def _measure(self, visit: Visit, candidates: Indexes, counts: Counts) -> Terms:
        return measure(visit, candidates, counts, self._trails, self._content, self.graph.articles)

    def _follow_revisions(self) -> None:
        if self._revision != self.graph.articles.revision:
            self._index_articles()

    def _index_articles(self) -> None:
        articles = self.graph.articles
        self._content, self._shelves, self._revision = Content(articles), Shelves(articles), articles.revision
