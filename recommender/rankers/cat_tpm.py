"""Cat-TPM: interest in a category, times its current trend, with transitions between categories."""

import numpy as np
from pydantic import Field

from recommender.graph import Context
from recommender.rankers.base import Options, Ranker, Scores


class CatTPMOptions(Options):
    recent_clicks: int = Field(1000, ge=1)
    smoothing: float = Field(10.0, gt=0)
    """Imagined clicks that stand in for a short history and for few transitions."""
    transition_weight: float = Field(0.5, ge=0, le=1)


class CatTPM(Ranker):
    """score(a) = P(category of a) × a's share of its category's recent clicks.

    P mixes two estimates. One is the category's recent share of clicks, times the reader's taste for it: their
    smoothed share over everybody's. The other is how often the category came directly after that of the last
    article. Articles with no category count as one more category.
    """

    label = "Cat-TPM"
    rests_on = ("ACA", "popular")
    options_model = CatTPMOptions

    def score(self, context: Context) -> Scores:
        window, options, articles = context.window, self.options, context.articles
        readers = window.readers
        trending = readers.recent_degree(options.recent_clicks)
        if not trending.any():
            return Scores(np.zeros(len(articles)))
        category, count = articles.categories.first(), len(articles.categories.number) + 1
        recent_clicks = np.bincount(category, trending, count)
        trend = recent_clicks / recent_clicks.sum()
        usual = np.bincount(category, readers.degree, count) / readers.degree.sum()
        own = np.bincount(category[list(context.history)], minlength=count)
        taste = np.divide(own, usual, out=np.zeros(count), where=usual > 0) + options.smoothing
        interest = trend * taste
        chance = interest / interest.sum()
        if context.latest_session:
            alike = category == category[context.latest_session[-1]]
            rows = alike.take(window.article).nonzero()[0]
            rows = rows[window.time[rows] >= window.cutoff]
            read_next = window.article[window.following(rows)]
            transitions = np.bincount(category[read_next], minlength=count) + options.smoothing * trend
            transition_chance = transitions / transitions.sum()
            chance += options.transition_weight * (transition_chance - chance)
        chance_per_click = chance / np.maximum(recent_clicks, 1)
        return Scores(trending * chance_per_click[category])
