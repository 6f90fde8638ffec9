"""SimRank (Jeh and Widom, 2002) between articles, on the graph of readers and articles."""

from typing import Any

import numpy as np
from pydantic import Field

from recommender.graph import Context, Graph
from recommender.rankers.base import Ranker, Scores, TooLarge
from recommender.rankers.xpathsim import AnchorOptions
from recommender.records import Floats, Indexes

MOST_ARTICLES = 1000
MOST_CLICKS = 20_000
SPARSE_FROM_CELLS = 100_000


class SimRankOptions(AnchorOptions):
    decay: float = Field(0.8, gt=0, lt=1)
    iterations: int = Field(3, ge=1, le=50)
    """Each one updates the readers and then the articles."""


class Iteration:
    """One update. The readers' similarities are substituted out, so no reader-by-reader matrix is made."""

    def __init__(self, to_articles: Any, to_readers: Any, decay: float, reader_to_article: Floats) -> None:
        """`reader_to_article` is the mean similarity, before this update, of a reader's articles to each article."""
        self._to_articles, self._to_readers, self._decay = to_articles, to_readers, decay
        self._there_and_back = to_readers @ reader_to_article
        # What it takes to raise each reader's similarity to themself to 1.
        self._shortfall = 1 - decay * (to_articles * reader_to_article).sum(axis=1)

    def similarity(self, some: Indexes) -> Floats:
        """Of every article, by row, to these."""
        by_reader = self._to_articles @ (self._decay * self._there_and_back[some].T)
        by_reader += _dense(self._to_readers[some].T * self._shortfall[:, None])
        similarity: Floats = self._decay * (self._to_readers @ by_reader)
        similarity[some, np.arange(len(some))] = 1
        return similarity


class SimRank(Ranker):
    """Two articles are similar if similar readers read them. It needs every pair of articles anew after each click,
    so it refuses a window with more than MOST_ARTICLES clicked articles or MOST_CLICKS clicks."""

    rests_on = ("AUA",)
    label = "SimRank"
    most_articles = MOST_ARTICLES
    most_clicks = MOST_CLICKS
    options_model = SimRankOptions

    def __init__(self, graph: Graph, paths: tuple[str, ...], options: Any, seed: int) -> None:
        super().__init__(graph, paths, options, seed)
        self._state: tuple[int, ...] = ()
        self._iteration: Iteration | None = None

    def score(self, context: Context) -> Scores:
        window = context.window
        clicked = window.readers.degree.nonzero()[0]
        if len(clicked) > MOST_ARTICLES or len(window.article) > MOST_CLICKS:
            raise TooLarge(
                f"SimRank is limited to {MOST_CLICKS:,} clicks on {MOST_ARTICLES:,} articles, and the window holds "
                f"{len(window.article):,} on {len(clicked):,}. Use a shorter window or another ranker."
            )
        clicked = clicked[context.articles.hashes[clicked].argsort()]
        anchors = np.isin(clicked, self.options.articles(context))
        if not anchors.any():
            return Scores(np.zeros(len(context.articles)))
        state = window.start, window.log.end, len(window.stale)
        if self._iteration is None or state != self._state:
            self._iteration, self._state = self._last_iteration(context, clicked), state
        return Scores(self._iteration.similarity(anchors.nonzero()[0]).sum(axis=1), articles=clicked)

    def _last_iteration(self, context: Context, clicked: Indexes) -> Iteration:
        """The earlier iterations are worked out for all articles. The last is left to be asked for the anchors."""
        from scipy import sparse

        links = context.window.readers
        number = np.zeros(len(context.articles), dtype=np.intp)
        number[clicked] = np.arange(len(clicked))
        readers, articles = links.edge[links.edge > 0], links.article[links.edge > 0]
        shape = links.slots, len(clicked)
        to_articles = sparse.csr_array((1 / links.size[readers], (readers, number[articles])), shape)
        to_readers = sparse.csr_array((1 / links.degree[articles], (number[articles], readers)), shape[::-1])
        if shape[0] * shape[1] < SPARSE_FROM_CELLS:
            to_articles, to_readers = to_articles.toarray(), to_readers.toarray()
        iteration = Iteration(to_articles, to_readers, self.options.decay, _dense(to_articles))
        for _ in range(self.options.iterations - 1):
            before = iteration.similarity(np.arange(len(clicked)))
            iteration = Iteration(to_articles, to_readers, self.options.decay, to_articles @ before)
        return iteration


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray())
