"""Exact counts of the readers whom two articles share.

The graph can give them too, but a popular article's clicks lie scattered over its columns, and fetching them took
most of a list's time. Here each article has its readers and sessions side by side.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict

import numpy as np

from recommender.graph.log import Log
from recommender.graph.window import Window
from recommender.records import Indexes, Mask

FEW = 64


class Audiences:
    """By article, the reader and session nodes of its clicks. The lists end where `log.by_article`'s do."""

    def __init__(self) -> None:
        self.nodes: defaultdict[int, tuple[array[int], array[int]]] = defaultdict(lambda: (array("q"), array("q")))

    def add(self, article: int, reader: int, session: int) -> None:
        readers, sessions = self.nodes[article]
        readers.append(reader)
        sessions.append(session)

    def trim(self, log: Log, article: int) -> None:
        held = len(log.by_article.get(article, ()))
        if not held:
            self.nodes.pop(article, None)
        elif len(self.nodes[article][0]) > 1.25 * held:
            for nodes in self.nodes[article]:
                del nodes[:-held]


class Overlaps:
    """The audiences inside one window."""

    def __init__(self, audiences: Audiences, window: Window) -> None:
        self._audiences, self._window = audiences, window
        self._nodes: dict[int, tuple[Indexes, Indexes]] = {}
        self._reader_masks: dict[int, Mask] = {}
        self._session_masks: dict[int, Mask] = {}

    def readers_of_both(self, anchor: int, article: int) -> int:
        if anchor not in self._reader_masks:
            self._reader_masks[anchor] = self._window.readers.mask(self._nodes_of(anchor)[0])
        readers = self._nodes_of(article)[0]
        shared = self._reader_masks[anchor].take(readers)
        if len(readers) == self._window.readers.degree.item(article):
            return int(np.count_nonzero(shared))
        return distinct(readers.compress(shared))

    def readers_in_one_session(self, anchor: int, article: int) -> int:
        if anchor not in self._session_masks:
            self._session_masks[anchor] = self._window.sessions.mask(self._nodes_of(anchor)[1])
        readers, sessions = self._nodes_of(article)
        return distinct(readers.compress(self._session_masks[anchor].take(sessions)))

    def _nodes_of(self, article: int) -> tuple[Indexes, Indexes]:
        if article not in self._nodes:
            window, positions = self._window, self._window.log.by_article.get(article, ())
            count = len(positions) - bisect_left(positions, window.start)
            if count and not len(window.stale):
                readers, sessions = self._audiences.nodes[article]
                self._nodes[article] = np.frombuffer(readers[-count:], int), np.frombuffer(sessions[-count:], int)
            else:
                rows = window.rows([article])
                self._nodes[article] = window.readers.node[rows], window.sessions.node[rows]
        return self._nodes[article]


def distinct(nodes: Indexes) -> int:
    if len(nodes) <= FEW:
        return len(set(nodes.tolist()))
    ordered = nodes.astype(np.int32)
    ordered.sort()
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
