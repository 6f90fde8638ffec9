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


class SimRank(Ranker):
    """Two articles are similar if similar readers read them. It needs every pair of articles anew after each click,
    so it refuses a window with more than MOST_ARTICLES clicked articles or MOST_CLICKS clicks."""

    label = "SimRank"
    most_articles = MOST_ARTICLES
    most_clicks = MOST_CLICKS
    options_model = SimRankOptions

    def __init__(self, graph: Graph, paths: tuple[str, ...], options: Any, seed: int) -> None:
        super().__init__(graph, paths, options, seed)
        self._state: tuple[int, ...] = ()
        self._similarity: Floats = np.zeros((0, 0))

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
        if (state := (window.start, window.log.end, len(window.stale))) != self._state:
            self._similarity, self._state = self._all_pairs(context, clicked), state
        return Scores(self._similarity[anchors].sum(axis=0), articles=clicked)

    def _all_pairs(self, context: Context, clicked: Indexes) -> Floats:
        """The readers' similarities are substituted out, which leaves only matrices of article by article."""
        from scipy import sparse

        links, decay = context.window.readers, self.options.decay
        number = np.zeros(len(context.articles), dtype=np.intp)
        number[clicked] = np.arange(len(clicked))
        readers, articles = links.edge[links.edge > 0], links.article[links.edge > 0]
        shape = links.slots, len(clicked)
        to_articles = sparse.csr_array((1 / links.size[readers], (readers, number[articles])), shape)
        to_readers = sparse.csr_array((1 / links.degree[articles], (number[articles], readers)), shape[::-1])
        if shape[0] * shape[1] < SPARSE_FROM_CELLS:
            to_articles, to_readers = to_articles.toarray(), to_readers.toarray()
        there_and_back = _dense(to_readers @ to_articles)
        similarity = np.eye(len(clicked))
        for _ in range(self.options.iterations):
            # What it takes to raise each reader's similarity to themself to 1.
            shortfall = 1 - decay * (to_articles * (to_articles @ similarity)).sum(axis=1)
            similarity = decay**2 * there_and_back @ similarity @ there_and_back.T
            similarity += decay * _dense((to_readers * shortfall) @ to_readers.T)
            np.fill_diagonal(similarity, 1)
        return similarity


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray())
