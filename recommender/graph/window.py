"""A read-only view of the clicks that count at one moment. Asking never changes the graph."""

import weakref
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.graph.arrays import count_distinct, sums
from recommender.graph.audiences import NEXT_ARTICLE, POSITION, READER, READER_EDGE, SESSION
from recommender.graph.log import ClickColumns, Nodes
from recommender.records import Floats, Indexes, Mask


class Window:
    """Columns by row, where row 0 is the click at position `start`."""

    def __init__(self, log: ClickColumns, cutoff: float, article_count: int) -> None:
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
        self.is_cut = first > head or len(self.stale) > 0
        """Whether the log holds clicks that do not count."""
        self.readers = Links(self, log.readers, READER_EDGE)
        self.sessions = Links(self, log.sessions, SESSION)

    def clicks_on(self, article: int) -> Indexes:
        """The article's part of `log.audiences`, repeats included."""
        clicks = self.log.audiences.of(article, self.start)
        if len(self.stale):
            return clicks.compress(self.time.take(clicks[POSITION] - self.start) >= self.cutoff, axis=1)
        return clicks

    def rows(self, articles: Iterable[int]) -> Indexes:
        """The rows of the clicks on these articles, repeats included."""
        return self.counted_rows(self.log.audiences.positions(articles))

    def counted_rows(self, positions: Indexes) -> Indexes:
        """The rows of those of the clicks that count."""
        rows = positions - self.start
        if self.start > self.log.head:
            rows = rows[rows >= 0]
        return rows[self.time[rows] >= self.cutoff] if len(self.stale) else rows

    def following(self, rows: Indexes) -> Indexes:
        """The rows of the clicks that came directly after these in their sessions."""
        after = self.log.following[self.held].take(rows) - self.start
        return after.compress(after >= 0)

    def readers_after(self, earlier: int, article: int) -> int:
        """How many readers opened the article directly after the earlier one."""
        clicks = self.clicks_on(earlier)
        return count_distinct(clicks[READER].compress(clicks[NEXT_ARTICLE] == article))


class Links:
    """The edges between articles and one kind of node (readers or sessions), as a sparse 0/1 matrix."""

    def __init__(self, window: Window, nodes: Nodes, field: int) -> None:
        self.nodes, self._field = nodes, field
        self.slots = len(nodes.keys)
        """The length of an array by node."""
        self.article = window.article
        self.node = nodes.node[window.held]
        self.edge = nodes.edge[window.held]
        # Weak, so that a window's arrays are freed at once and not by the cycle collector.
        self._window: Window = weakref.proxy(window)
        self._having: dict[int, Mask] = {}
        gone_nodes, gone_articles = nodes.edge[window.expired], window.log.article[window.expired]
        if len(window.stale):
            gone_nodes = np.concatenate([gone_nodes, self.edge[window.stale]])
            gone_articles = np.concatenate([gone_articles, self.article[window.stale]])
            self.edge = self.edge.copy()
            self.edge[window.stale] = 0
        if window.is_cut:
            is_edge = gone_nodes > 0
            gone_nodes, gone_articles = gone_nodes[is_edge], gone_articles[is_edge]
        self._gone_nodes, self._gone_articles = gone_nodes, gone_articles
        """The ends of the edges that the log still holds, but that are too old."""

    @cached_property
    def degree(self) -> Floats:
        """By article: how many nodes it has."""
        degree = np.zeros(self._window.article_count)
        known = min(len(degree), len(self.nodes.degree))
        degree[:known] = self.nodes.degree[:known]
        np.subtract.at(degree, self._gone_articles, 1.0)
        return degree

    def degree_of(self, article: int) -> int:
        """`degree` for one article that has been clicked, without an array as long as the collection."""
        gone = self._gone_articles
        return int(self.nodes.degree.item(article) - (np.count_nonzero(gone == article) if len(gone) else 0))

    @cached_property
    def size(self) -> Floats:
        """By node: how many articles it has."""
        size = self.nodes.size[: self.slots].copy()
        np.subtract.at(size, self._gone_nodes, 1.0)
        return size

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.size > 0))

    def recent_degree(self, clicks: int) -> NDArray[np.intp]:
        """By article: how many nodes it has among so many of the latest clicks."""
        articles, is_edge = self.article[-clicks:], self.edge[-clicks:] > 0
        return np.bincount(articles[is_edge], minlength=self._window.article_count)

    def mask(self, nodes: Indexes) -> Mask:
        found = np.zeros(self.slots, dtype=bool)
        found[nodes] = True
        found[0] = False
        return found

    def audience(self, article: int) -> Indexes:
        """The nodes that have the article. One may come more than once, and so may node 0."""
        nodes: Indexes = self._window.clicks_on(article)[self._field]
        return nodes

    def having(self, article: int) -> Mask:
        """By node: whether it has the article."""
        if article not in self._having:
            self._having[article] = self.mask(self.audience(article))
        return self._having[article]

    def count_readers(self, article: int, among: Mask) -> int:
        """How many different readers are behind the marked nodes that have the article."""
        clicks = self._window.clicks_on(article)
        counted = among.take(clicks[self._field])
        if self._field == READER_EDGE:
            return int(np.count_nonzero(counted))
        return count_distinct(clicks[READER].compress(counted))

    def nodes_of(self, articles: Iterable[int]) -> Indexes:
        """The nodes that have these articles, once for each that they have."""
        nodes = self.edge[self._window.rows(articles)]
        return nodes[nodes > 0]

    def rows_of(self, nodes: Iterable[int]) -> Indexes:
        """The rows of these nodes' clicks, node by node and then by time, repeats included."""
        clicks = self.nodes.clicks
        return self._window.counted_rows(np.array([at for node in nodes for at in clicks[node]], dtype=np.intp))

    def articles_of(self, node: int) -> list[int]:
        """By time, repeats included."""
        window, clicks = self._window, self.nodes.clicks[node]
        first = bisect_left(clicks, window.cutoff, key=window.log.time_of) if window.is_cut else 0
        article, start = self.article.item, window.start
        return [article(position - start) for position in clicks[first:]]

    def overlap(self, articles: Iterable[int]) -> Floats:
        """By node: how many of these articles it has."""
        return sums(self.nodes_of(articles), 1.0, self.slots)

    def to_articles(self, by_node: NDArray[Any], rows: slice | Indexes = slice(None)) -> Floats:
        """By article: the sum of its nodes' values. Node 0 must have 0, as must any with a click outside `rows`."""
        edges, articles, count = self.edge[rows], self.article[rows], self._window.article_count
        if by_node.dtype == bool and np.count_nonzero(by_node) < self.slots // 4:
            return sums(articles.compress(by_node.take(edges)), 1.0, count)
        return sums(articles, by_node.astype(float, copy=False).take(edges), count)

    def to_nodes(self, by_article: Floats) -> Floats:
        """By node: the sum of its articles' values."""
        by_node = sums(self.edge, by_article.take(self.article), self.slots)
        by_node[0] = 0
        return by_node

    def votes(self, nodes: Indexes, weights: Floats) -> Floats:
        """`to_articles` for a few nodes, without a pass over all edges."""
        by_node = np.zeros(self.slots)
        by_node[nodes] = weights
        return self.to_articles(by_node, self.rows_of(nodes.tolist()))
