"""The user-based and session-based paths: similar nodes, and their votes."""

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from recommender.graph import Context
from recommender.records import Floats, Mask, Reason

NODES_TO_PEEK_AT = 12
LONG_PASS = 30_000


class Neighbours:
    """A node's features are its articles, categories or places, as the path's second letter says."""

    def __init__(self, context: Context, path: str) -> None:
        self.path, self._context = path, context
        by_reader = path[0] == "U"
        self.links = context.window.readers if by_reader else context.window.sessions
        self.node = context.reader if by_reader else context.session_node
        self.articles = context.history if by_reader else context.latest_session
        self.labels = {"A": None, "C": context.articles.categories, "L": context.articles.locations}[path[1]]
        self.features: Counter[Any] = Counter(self._features_of(self.articles[::-1]))
        """The starting node's features, the latest first, with the number of paths to each."""
        self._masks: dict[tuple[Any, ...], Mask] = {}
        self._peeked: dict[int, set[Any]] = {}

    def _features_of(self, articles: tuple[int, ...] | list[int]) -> list[Any]:
        if self.labels is None:
            return list(articles)
        return [label for article in articles for label in self.labels.of[article]]

    def _having(self, features: tuple[Any, ...]) -> Mask:
        """By node: whether it is another node and has any of the features."""
        if features not in self._masks:
            links = self.links
            if self.labels is None or not features:
                nodes = np.concatenate([links.edge[:0], *map(links.audience, features)])
            else:
                nodes = links.edge.take(self.labels.mask(features).take(links.article).nonzero()[0])
            found = self._masks[features] = links.mask(nodes)
            found[self.node] = False
        return self._masks[features]

    @cached_property
    def neighbours(self) -> Mask:
        """By node: whether its similarity is above 0."""
        return self._having(tuple(self.features))

    @cached_property
    def similarity(self) -> Floats:
        """By node: xPathSim from the starting node (the session paper's Eq. 2)."""
        if self.labels is None:
            instances = self.links.overlap(self.articles)
        else:
            instances = self.links.to_nodes(self.labels.spread(self.features))
        instances[self.node] = 0
        to_itself = sum(count * count for count in self.features.values())
        total = instances.sum() + to_itself
        return instances / total if total else instances

    @cached_property
    def votes(self) -> Floats:
        """By article: how many neighbours have it (Definition 5, with a threshold of 0)."""
        if not self.features:
            return np.zeros(self._context.window.article_count)
        return self.links.to_articles(self.neighbours)

    def reason(self, article: int, contribution: float = 0.0) -> Reason | None:
        """It counts the readers behind all neighbours that have the article, whatever the ranker's threshold."""
        if not self.features:
            return None
        if not (count := self.links.count_readers(article, self.neighbours)):
            return None
        common = self._common_feature(article)
        if self.labels is None:
            anchor = None if common is None else self._context.articles.ids[common]
            return Reason(self.path, count, contribution, anchor)
        category, location = (common, None) if self.path[1] == "C" else (None, common)
        return Reason(self.path, count, contribution, None, category, location)

    def _common_feature(self, article: int) -> Any:
        """A feature of the starting node that every counted node has, if there is one."""
        if len(self.features) == 1:
            return next(iter(self.features))
        for feature in self._features_of([article]):
            if feature in self.features:
                return feature
        # The smallest node rules out most features. Where checking a label means a long pass, more nodes are tried.
        audience = self.links.audience(article)
        nodes, candidates = audience.compress(self.neighbours.take(audience)), list(self.features)
        peeks = [nodes.item(self.links.size.take(nodes).argmin())]
        if self.labels is not None and len(self.links.edge) > LONG_PASS:
            peeks += nodes[:: len(nodes) // NODES_TO_PEEK_AT + 1].tolist()
        for node in peeks:
            if node not in self._peeked:
                self._peeked[node] = set(self._features_of(self.links.articles_of(node)))
            if not (candidates := [feature for feature in candidates if feature in self._peeked[node]]):
                return None
        if len(nodes) == 1 or len(nodes) < len(peeks):  # every node has been looked at
            return candidates[0]
        return next((feature for feature in candidates if self._having((feature,)).take(nodes).all()), None)
