"""A read-only view of the clicks that count at one moment. Asking never changes the graph."""

import weakref
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.graph.arrays import count_distinct, joined
from recommender.graph.log import Log, Nodes
from recommender.records import Floats, Indexes, Mask


class Window:
    """Columns by row, where row 0 is the click at position `start`."""

    def __init__(self, log: Log, cutoff: float, article_count: int) -> None:
        self.log, self.cutoff, self.article_count = log, cutoff, article_count
        head, end = log.head - log.base, log.end - log.base
        first = head + int(log.clock[head:end].searchsorted(cutoff))
        self.start = log.base + first
        self.held, self.expired = slice(first, end), slice(head, first)
        self.article = log.article[self.held]
        self.time = log.time[self.held]
        self.stale: Indexes = self.article[:0]
        """Rows that arrived late and are too old, although rows before them are not."""
        if log.lateness:
            suspects = log.clock[self.held].searchsorted(cutoff + log.lateness, "right")
            self.stale = (self.time[:suspects] < cutoff).nonzero()[0]
        self._audiences: dict[int, tuple[Indexes, Indexes]] = {}
        self.readers = Links(self, log.readers)
        self.sessions = Links(self, log.sessions)

    def rows(self, articles: Iterable[int]) -> Indexes:
        """The rows of the clicks on these articles, repeats included."""
        clicks = self.log.by_article
        rows = joined([clicks[article] for article in articles if article in clicks]) - self.start
        if self.start:
            rows = rows[rows >= 0]
        return rows[self.time[rows] >= self.cutoff] if len(self.stale) else rows

    def following(self, rows: Indexes) -> Indexes:
        """The rows of the clicks that came directly after these in their sessions."""
        after: Indexes = self.log.following[self.held][rows] - self.start
        return after[after >= 0]

    def audience(self, article: int) -> tuple[Indexes, Indexes]:
        """The reader and the session of each click on the article, repeats included."""
        if article not in self._audiences:
            log = self.log
            if len(self.stale) or article not in log.by_article:
                rows = self.rows([article])
                self._audiences[article] = self.readers.node[rows], self.sessions.node[rows]
            else:
                first = bisect_left(log.by_article[article], self.start)
                readers, sessions = log.readers.by_article[article], log.sessions.by_article[article]
                self._audiences[article] = np.frombuffer(readers[first:], int), np.frombuffer(sessions[first:], int)
        return self._audiences[article]

    def count_readers(self, article: int, counted: Mask) -> int:
        """How many different readers made the marked clicks of the article's audience."""
        readers = self.audience(article)[0]
        if len(readers) == self.readers.degree.item(article):
            return int(np.count_nonzero(counted))
        return count_distinct(readers.compress(counted))

    def readers_after(self, earlier: int, article: int) -> int:
        """How many readers opened the article directly after the earlier one."""
        after = self.following(self.rows([earlier]))
        return count_distinct(self.readers.node[after[self.article[after] == article]])


class Links:
    """The edges between articles and one kind of node (readers or sessions), as a sparse 0/1 matrix."""

    def __init__(self, window: Window, nodes: Nodes) -> None:
        self.nodes = nodes
        self.slots = len(nodes.keys)
        """The length of an array by node."""
        self.article = window.article
        self.node = nodes.node[window.held]
        self.edge = nodes.edge[window.held]
        # Weak, so that a window's arrays are freed at once and not by the cycle collector.
        self._window: Window = weakref.proxy(window)
        self._gone = nodes.edge[window.expired], window.log.article[window.expired]
        if len(window.stale):
            self._gone = (
                np.concatenate([self._gone[0], self.edge[window.stale]]),
                np.concatenate([self._gone[1], self.article[window.stale]]),
            )
            self.edge = self.edge.copy()
            self.edge[window.stale] = 0

    @cached_property
    def degree(self) -> Floats:
        """By article: how many nodes it has."""
        degree = np.zeros(self._window.article_count)
        known = min(len(degree), len(self.nodes.degree))
        degree[:known] = self.nodes.degree[:known]
        nodes, articles = self._gone
        if len(nodes):
            np.subtract.at(degree, articles[nodes > 0], 1.0)
        return degree

    @cached_property
    def size(self) -> Floats:
        """By node: how many articles it has."""
        size = self.nodes.size[: self.slots].copy()
        nodes = self._gone[0]
        if len(nodes):
            np.subtract.at(size, nodes[nodes > 0], 1.0)
        return size

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.size > 0))

    def recent_degree(self, clicks: int) -> NDArray[np.intp]:
        """By article: how many nodes it has among so many of the latest clicks."""
        return np.bincount(self.article[-clicks:][self.edge[-clicks:] > 0], minlength=self._window.article_count)

    def mask(self, nodes: Indexes) -> Mask:
        found = np.zeros(self.slots, dtype=bool)
        found[nodes] = True
        found[0] = False
        return found

    def audience(self, article: int) -> Indexes:
        """The node of each click on the article, repeats included."""
        return self._window.audience(article)[self.nodes is self._window.log.sessions]

    def nodes_of(self, articles: Iterable[int]) -> Indexes:
        """The nodes that have these articles, once for each that they have."""
        nodes = self.edge[self._window.rows(articles)]
        return nodes[nodes > 0]

    def rows_of(self, nodes: Iterable[int]) -> Indexes:
        """The rows of these nodes' clicks, node by node and then by time, repeats included."""
        window, clicks = self._window, self.nodes.clicks
        rows = np.array([position for node in nodes for position in clicks[node]], dtype=np.intp) - window.start
        if window.start > window.log.head:
            rows = rows[rows >= 0]
        return rows[window.time[rows] >= window.cutoff] if len(window.stale) else rows

    def articles_of(self, node: int) -> list[int]:
        """By time, repeats included."""
        window, clicks = self._window, self.nodes.clicks[node]
        first = bisect_left(clicks, window.cutoff, key=window.log.time_of) if self._gone[0].size else 0
        article, start = self.article.item, window.start
        return [article(position - start) for position in clicks[first:]]

    def overlap(self, articles: Iterable[int]) -> Floats:
        """By node: how many of these articles it has."""
        return np.bincount(self.nodes_of(articles), minlength=self.slots).astype(float)

    def to_articles(self, by_node: NDArray[Any]) -> Floats:
        """By article: the sum of its nodes' values. Node 0's value must be 0."""
        if by_node.dtype == bool and np.count_nonzero(by_node) < self.slots // 4:
            articles = self.article.take(by_node.take(self.edge).nonzero()[0])
            return np.bincount(articles, minlength=self._window.article_count).astype(float)
        values = by_node.astype(float, copy=False).take(self.edge)
        return np.bincount(self.article, values, self._window.article_count).astype(float, copy=False)

    def to_nodes(self, by_article: Floats) -> Floats:
        """By node: the sum of its articles' values."""
        sums = np.bincount(self.edge, by_article.take(self.article), self.slots).astype(float, copy=False)
        sums[0] = 0
        return sums

    def votes(self, nodes: Indexes, weights: Floats) -> Floats:
        """`to_articles` for a few nodes, without a pass over all edges."""
        by_node = np.zeros(self.slots)
        by_node[nodes] = weights
        rows = self.rows_of(nodes.tolist())
        sums = np.bincount(self.article[rows], by_node[self.edge[rows]], self._window.article_count)
        return sums.astype(float, copy=False)
