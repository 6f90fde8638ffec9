"""PathCount and PathSim on the path AUA (Sun, Han, Yan, Yu and Wu, 2011)."""

import numpy as np

from recommender.graph import Context
from recommender.metapaths import from_articles
from recommender.rankers.base import Ranker, Scores
from recommender.rankers.xpathsim import AnchorOptions


class PathCount(Ranker):
    """The number of AUA path instances from the last article, or from the whole session."""

    label = "PathCount"
    rests_on = ("AUA",)
    options_model = AnchorOptions

    def score(self, context: Context) -> Scores:
        return Scores(from_articles(context, "AUA", self.options.articles(context)).votes)


class PathSim(Ranker):
    """Twice the readers of both articles, over the sum of each one's readers (the session paper's Eq. 1)."""

    label = "PathSim"
    rests_on = ("AUA",)
    options_model = AnchorOptions

    def score(self, context: Context) -> Scores:
        readers, values = context.window.readers.degree, np.zeros(len(context.articles))
        is_outside_graph = context.query.history is not None and not context.reader
        for anchor in self.options.articles(context):
            anchor_readers = readers[anchor] + 1 if is_outside_graph else readers[anchor]
            readers_of_both = from_articles(context, "AUA", (anchor,)).votes
            values += 2 * readers_of_both / np.maximum(anchor_readers + readers, 1)
        return Scores(values)
