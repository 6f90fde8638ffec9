"""STAN: sequence- and time-aware neighbourhood (Garg, Gupta, Malhotra, Vig and Shroff, 2019)."""

import numpy as np
from pydantic import Field

from recommender.graph import Context
from recommender.graph.arrays import sums
from recommender.rankers.base import Options, Ranker, Scores
from recommender.rankers.knn import candidates, most_recent, nearest
from recommender.records import Floats, Indexes

SMALLEST_EXPONENT = -60.0


class STANOptions(Options):
    k: int = Field(500, ge=1)
    sample: int = Field(2500, ge=1)
    position_decay: float = Field(1.0, gt=0)
    age_decay: float | None = Field(None, gt=0)
    """In seconds. By default the median age of the sampled sessions, which suits any traffic."""
    distance_decay: float = Field(2.0, gt=0)


class STAN(Ranker):
    """Session-kNN with three decays: over the session's own clicks, over a neighbour's age, and over the distance
    inside a neighbour from the shared article that the reader opened last."""

    rests_on = ("SASA",)
    label = "STAN"
    options_model = STANOptions

    def score(self, context: Context) -> Scores:
        links, options, own = context.window.sessions, self.options, list(context.latest_session)
        nodes = most_recent(links, candidates(links, links.overlap(own), context.session_node), options.sample)
        if not len(nodes):
            return Scores(np.zeros(len(context.articles)))
        place_in_own = np.zeros(len(context.articles))  # from 1, and 0 for other articles
        place_in_own[own] = np.arange(1, len(own) + 1)
        rows = context.window.rows(own)
        position_weights = np.exp((place_in_own[links.article[rows]] - len(own)) / options.position_decay)
        weighted_overlap = np.bincount(links.edge[rows], position_weights, links.slots)[nodes]
        cosines = weighted_overlap / np.sqrt(len(own) * links.size[nodes])

        # Ages count from the newest neighbour, not from now: the order is the same, and nothing underflows.
        age = links.nodes.newest[nodes].max() - links.nodes.newest[nodes]
        age_decay = options.age_decay or max(float(np.median(age)), 60.0)
        age_weights = np.exp(np.maximum(-age / age_decay, SMALLEST_EXPONENT))
        nodes, similarity = nearest(links, nodes, cosines * age_weights, options.k)

        rows = links.rows_of(nodes.tolist())
        rows = rows[links.edge[rows] > 0]
        articles, sizes = links.article[rows], links.size[nodes].astype(np.intp)
        distance = _distance_from_last_shared(place_in_own[articles], sizes)
        distance_weights = np.exp(-distance / options.distance_decay)
        return Scores(sums(articles, similarity.repeat(sizes) * distance_weights, len(context.articles)))


def _distance_from_last_shared(place_in_own: Floats, sizes: Indexes) -> Floats:
    """For the clicks of sessions of these sizes, end to end: how far each is from its session's highest place."""
    highest = np.maximum.reduceat(place_in_own, sizes.cumsum() - sizes)
    last_shared = (place_in_own == highest.repeat(sizes)).nonzero()[0]  # one a session, which has each article once
    distance: Floats = np.abs(np.arange(len(place_in_own), dtype=float) - last_shared.repeat(sizes))
    return distance
