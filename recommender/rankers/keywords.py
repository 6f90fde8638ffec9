"""Keyword similarity: the one ranker that needs no other readers."""

from array import array
from collections import defaultdict
from typing import Any

import numpy as np

from recommender.explanations.explore import closest_read
from recommender.graph import Context, Graph
from recommender.graph.arrays import joined
from recommender.rankers.base import Ranker, Scores
from recommender.records import Reason


class Keywords(Ranker):
    """The cosine between an article's keywords and the reader's model: the keywords of all that they read."""

    label = "Keyword similarity"

    def __init__(self, graph: Graph, paths: tuple[str, ...], options: Any, seed: int) -> None:
        super().__init__(graph, paths, options, seed)
        self._postings: defaultdict[str, tuple[array[int], array[float]]] = defaultdict(
            lambda: (array("q"), array("d"))
        )
        self._indexed = self._revision = 0

    def score(self, context: Context) -> Scores:
        articles = context.articles
        if not (profile := articles.profile(context.history)):
            return Scores(np.zeros(len(articles)))
        self._catch_up()
        postings = [self._postings[stem] for stem in profile]
        weights = np.frombuffer(b"".join([weights for _, weights in postings]))
        weights = weights * np.array(list(profile.values())).repeat([len(members) for members, _ in postings])
        values = np.bincount(joined([members for members, _ in postings]), weights, len(articles))

        def reasons(article: int) -> list[Reason]:
            _, earlier = closest_read(context, article)
            words = articles.shared_words(article, earlier)
            return [Reason("keywords", len(words), 0.0, articles.ids[earlier], words=words)] if words else []

        return Scores(values.astype(float), reasons)

    def _catch_up(self) -> None:
        articles = self.graph.articles
        if self._revision != articles.revision:
            self._postings.clear()
            self._indexed, self._revision = 0, articles.revision
        for article in range(self._indexed, len(articles)):
            for stem, weight in articles.vector(article).items():
                members, weights = self._postings[stem]
                members.append(article)
                weights.append(weight)
        self._indexed = len(articles)
