"""User-kNN and similar articles in turn, so that a list has both collaborative and content explanations to give."""

import numpy as np

from recommender.graph import Context
from recommender.metapaths import follow
from recommender.ordering import best
from recommender.rankers.base import Ranker, Scores
from recommender.rankers.keywords import shared_words_reason
from recommender.rankers.knn import UserOptions, nearest_readers
from recommender.records import Floats, Reason

ANCHORS = 10  # the reader's latest articles, to which others can be similar


class Blend(Ranker):
    """Takes from whichever of two rankings is behind, then faintly similar articles. The score is 1 ÷ the place.

    User-kNN alone has nothing for the first readers, and few articles like those already read.
    """

    label = "Similar readers and similar articles in turn"
    options_model = UserOptions

    def score(self, context: Context) -> Scores:
        if not context.history:
            return Scores(np.zeros(len(context.articles)))
        similarity, anchors = context.articles.similarity, context.history[-ANCHORS:]
        cosines = np.max([similarity.similar_to(anchor) for anchor in anchors], axis=0)
        votes = context.window.readers.votes(*nearest_readers(context, self.options.k))
        is_from_readers = _interleaved(context, votes, cosines)
        for article in _top(context, cosines):
            is_from_readers.setdefault(article, False)

        def reasons(article: int) -> list[Reason]:
            if not is_from_readers[article]:
                return shared_words_reason(context, article, anchors)
            reason = follow(context, "UAUA").reason(article)
            return [reason] if reason else []

        places = np.arange(1, len(is_from_readers) + 1)
        return Scores(1 / places, reasons, np.array(list(is_from_readers), dtype=np.intp))


def _interleaved(context: Context, votes: Floats, cosines: Floats) -> dict[int, bool]:
    """The articles of both rankings in the blend's order, each with whether it was taken from the neighbours'."""
    is_similar, has_votes = cosines > context.articles.similarity.least_for_articles, votes > 0
    by_readers = _top(context, votes, cosines)
    # Those that a neighbour has also read come first, since they can be given either kind of explanation.
    kinds_if_similar = np.where(has_votes, 2.0, 1.0)
    by_words = _top(context, np.where(is_similar, kinds_if_similar, 0.0), cosines)

    is_from_readers: dict[int, bool] = {}
    readers_lead = 0  # how many more of the articles taken have only votes than are only similar
    while by_readers or by_words:
        is_readers_turn = bool(by_readers) and (readers_lead <= 0 or not by_words)
        article = (by_readers if is_readers_turn else by_words).pop(0)
        if article not in is_from_readers:
            is_from_readers[article] = is_readers_turn
            readers_lead += int(has_votes[article]) - int(is_similar[article])
    return is_from_readers


def _top(context: Context, scores: Floats, *tie_breakers: Floats) -> list[int]:
    """Enough eligible articles for the query, the best first."""
    candidates = ((scores > 0) & context.eligible).nonzero()[0]
    # Rounded, since sums taken in another order differ in their last bits.
    keys = [values.astype(np.float32).take for values in (scores, *tie_breakers)]
    ranked: list[int] = best(candidates, context.query.depth, [*keys, context.articles.hashes.take]).tolist()
    return ranked
