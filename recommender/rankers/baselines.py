"""Rankers that ignore what the reader has read."""

import numpy as np
from pydantic import Field

from recommender.graph import Context
from recommender.graph.articles import UNDATED
from recommender.ordering import shuffled, stable_hash
from recommender.rankers.base import Options, Ranker, Scores
from recommender.records import Reason

FLOAT_BITS = 53  # as many as a float holds exactly


class Random(Ranker):
    """A seeded order of all articles, drawn anew for each reader, session and click."""

    label = "Random"
    rests_on = ("chance",)
    personal = False

    def score(self, context: Context) -> Scores:
        salt = stable_hash(f"random/{self.seed}/{context.query.user}/{context.query.session}/{len(context.opened)}")
        keys = shuffled(context.articles.hashes[: len(context.articles)], salt)
        top_bits = keys >> np.uint64(64 - FLOAT_BITS)
        return Scores((top_bits + 1.0) / 2**FLOAT_BITS)


class Newest(Ranker):
    """By date of publication. Undated articles, and those dated in the future, only fill the list."""

    label = "Newest first"
    personal = False

    def score(self, context: Context) -> Scores:
        published = context.articles.published[: len(context.articles)]
        dated = ((published > UNDATED) & (published <= context.now)).nonzero()[0]
        # The score is the date's place among all dates, since the engine rounds scores by more than a minute.
        _, place = np.unique(published.take(dated), return_inverse=True)
        return Scores(place.astype(float) + 1, lambda _: [Reason("newest", 0, 0.0)], dated)


class PopularOptions(Options):
    recent_clicks: int = Field(1000, ge=1)


class Popular(Ranker):
    """Readers among the last `recent_clicks` clicks: minutes on a portal, weeks in a small study."""

    label = "Recent popularity"
    personal = False
    options_model = PopularOptions

    def score(self, context: Context) -> Scores:
        readers = context.window.readers
        counts = readers.recent_degree(self.options.recent_clicks)
        return Scores(counts.astype(float), lambda article: [Reason("popular", int(readers.degree[article]), 0.0)])
