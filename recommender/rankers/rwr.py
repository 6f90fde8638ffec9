"""Random walk with restart on the whole graph."""

import numpy as np
from pydantic import Field

from recommender.graph import Context
from recommender.graph.articles import Articles
from recommender.rankers.base import Options, Ranker, Scores
from recommender.records import Indexes


class WalkOptions(Options):
    restart: float = Field(0.5, gt=0, lt=1)
    steps: int = Field(7, ge=3, le=1000)


class RandomWalk(Ranker):
    """The chance of finding a walker at each article, summed over its first `steps` steps.

    The edges are reader–session, session–article, article–category and article–place, and each of a node's edges is
    equally likely. The walker restarts at the reader's latest session, which it leaves for one of its articles.
    """

    label = "Random walk with restart"
    rests_on = ("ASA", "AUA", "ACA", "ALA")
    options_model = WalkOptions

    def score(self, context: Context) -> Scores:
        window, sessions, count = context.window, context.window.sessions, len(context.articles)
        visits = np.zeros(count)
        if not context.latest_session:
            return Scores(visits)
        reader_of = np.zeros(sessions.slots, dtype=np.intp)
        reader_of[sessions.node] = window.readers.node
        reader_of[sessions.size == 0] = 0
        article, label = _label_edges(context.articles)
        article_degree = np.maximum(sessions.degree + np.bincount(article, minlength=count), 1)
        label_degree = np.maximum(np.bincount(label), 1)
        reader_degree = np.maximum(np.bincount(reader_of), 1)

        at_article, at_reader = np.zeros(count), np.zeros(len(reader_degree))
        at_article[list(context.latest_session)] = 1 / len(context.latest_session)
        # Odd steps end on articles and readers, even ones on sessions and labels, so steps are taken in pairs.
        for step in range(3, self.options.steps + 1, 2):
            from_article = at_article / article_degree
            at_session = sessions.to_nodes(from_article) + (at_reader / reader_degree)[reader_of]
            from_session = at_session / (sessions.size + 1)  # its articles and its reader
            from_label = np.bincount(label, from_article[article]) / label_degree
            at_article = sessions.to_articles(from_session) + np.bincount(article, from_label[label], count)
            at_reader = np.bincount(reader_of, from_session).astype(float)
            ends_here = self.options.restart * (1 - self.options.restart) ** step
            visits += ends_here * at_article
        return Scores(visits)


def _label_edges(articles: Articles) -> tuple[Indexes, Indexes]:
    """The article and the label of each edge. Places are numbered after the categories."""
    with_category, category = articles.categories.edges()
    with_place, place = articles.locations.edges()
    first_place = len(articles.categories.number)
    return np.concatenate([with_category, with_place]), np.concatenate([category, first_place + place])
