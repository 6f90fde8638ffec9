"""The clicks that the graph holds, as columns in order of arrival.

A click is known by its position in the whole sequence, which never changes; its row in the columns is
`position - log.base`. Readers and sessions ("nodes") have small numbers that are reused once they leave the window.
Node 0 is nobody.
"""

import math
from bisect import bisect_right
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.graph.archive import Archive
from recommender.graph.arrays import doubled
from recommender.graph.audiences import NEXT_ARTICLE, READER_EDGE, Audiences
from recommender.ordering import stable_hash
from recommender.records import Click, Floats, Id, Indexes

SESSION_GAP = 30 * 60.0
NO_CLICK = -1


def _pair(node: int, article: int) -> int:
    """One integer takes half the memory of a tuple."""
    return (node << 32) | article


class Nodes:
    """The readers, or the sessions, with their clicks and their edges to articles."""

    def __init__(self) -> None:
        self.number: dict[Hashable, int] = {}
        self.keys: list[Any] = [None]
        self.clicks: list[list[int]] = [[]]
        """By node: the positions of its clicks, in order of time."""
        self.node: Indexes = np.zeros(64, dtype=np.intp)
        """By row: whose click it is."""
        self.edge: Indexes = np.zeros(64, dtype=np.intp)
        """By row: the same, but 0 where the node has clicked the article again since."""
        self.size: Floats = np.zeros(64)
        """By node: how many articles it has."""
        self.newest: Floats = np.zeros(64)
        """By node: the time of its last click."""
        self.hashes = np.zeros(64, dtype=np.uint64)
        self.degree: Floats = np.zeros(64)
        """By article: how many nodes it has."""
        self._edges: dict[int, int] = {}
        self._unused: list[int] = []

    def enter(self, key: Hashable) -> int:
        if node := self.number.get(key):
            return node
        if self._unused:
            node = self._unused.pop()
            self.keys[node] = key
        else:
            node = len(self.keys)
            self.keys.append(key)
            self.clicks.append([])
            if node == len(self.size):
                self.size, self.newest, self.hashes = map(doubled, (self.size, self.newest, self.hashes))
        self.number[key] = node
        self.hashes[node] = stable_hash(key)
        return node

    def attach(self, log: "ClickColumns", node: int, article: int, position: int, time: float) -> int:
        """Add the click as a new edge, and return its place among the node's clicks."""
        clicks, row = self.clicks[node], position - log.base
        place = log.place(clicks, time)
        if place == len(clicks):
            self.newest[node] = time
        clicks.insert(place, position)
        self.node[row] = self.edge[row] = node
        while article >= len(self.degree):
            self.degree = doubled(self.degree)
        self.size[node] += 1.0
        self.degree[article] += 1.0
        return place

    def register(self, log: "ClickColumns", article: int, position: int) -> int:
        """A node has one edge to an article, at its latest click on it.

        Returns the position that held the edge until now, or `position` itself if there was none.
        """
        node = self.node.item(position - log.base)
        pair = _pair(node, article)
        earlier = self._edges.setdefault(pair, position)
        if earlier != position:
            kept, undone = (position, earlier) if log.time_of(earlier) <= log.time_of(position) else (earlier, position)
            self._edges[pair] = kept
            self.edge[undone - log.base] = 0
            self.size[node] -= 1.0
            self.degree[article] -= 1.0
        return earlier

    def detach(self, row: int, article: int, position: int) -> None:
        node = self.node.item(row)
        if self.edge.item(row):
            self._edges.pop(_pair(node, article), None)
            self.size[node] -= 1.0
            self.degree[article] -= 1.0
        self.clicks[node].remove(position)
        if not self.clicks[node]:
            del self.number[self.keys[node]]
            self.keys[node] = None
            self._unused.append(node)


class ClickColumns:
    def __init__(self) -> None:
        self.base = self.head = self.end = 0
        """Positions: of row 0, of the oldest click held, and after the last."""
        self.article: Indexes = np.zeros(64, dtype=np.intp)
        self.time: Floats = np.zeros(64)
        self.clock: Floats = np.zeros(64)
        """By row: the latest time so far. Unlike `time`, it is sorted."""
        self.following: Indexes = np.zeros(64, dtype=np.intp)
        """By row: the position of the session's next click, or NO_CLICK."""
        self.latest = -math.inf
        self.lateness = 0.0
        """The furthest that any click has arrived behind the clock."""
        self.readers = Nodes()
        self.sessions = Nodes()
        self.audiences = Audiences()
        self.archive = Archive()

    def time_of(self, position: int) -> float:
        return self.time.item(position - self.base)

    def place(self, clicks: list[int], time: float) -> int:
        if not clicks or self.time_of(clicks[-1]) <= time:
            return len(clicks)
        return bisect_right(clicks, time, key=self.time_of)

    def click(self, position: int) -> Click:
        row = position - self.base
        session = self.sessions.keys[self.sessions.node.item(row)]
        return Click(session[0], session, self.article.item(row), self.time.item(row))

    def session_at(self, user: Id, time: float) -> Hashable:
        """The reader's session that has a click within 30 minutes of this time, or else a new one."""
        clicks = self.readers.clicks[self.readers.number.get(user, 0)]
        place = self.place(clicks, time)
        for position in clicks[max(place - 1, 0) : place + 1]:
            if abs(time - self.time_of(position)) <= SESSION_GAP:
                return self.click(position).session
        return user, time, "unnamed"

    def append(self, click: Click) -> None:
        user, session, article, time = click
        if self.end - self.base == len(self.time):
            self._make_room()
        position, row = self.end, self.end - self.base
        self.end += 1
        if time >= self.latest:
            self.latest = time
        else:
            self.lateness = max(self.lateness, self.latest - time)
        self.article[row], self.time[row], self.clock[row] = article, time, self.latest
        reader, node = self.readers.enter(user), self.sessions.enter(session)
        self.audiences.append(article, position, node, reader)
        self.readers.attach(self, reader, article, position, time)
        place = self.sessions.attach(self, node, article, position, time)
        clicks = self.sessions.clicks[node]
        self.following[row] = NO_CLICK
        if place:
            self._link(clicks[place - 1], position)
        if place + 1 < len(clicks):
            self._link(position, clicks[place + 1])
        if (earlier := self.readers.register(self, article, position)) != position:
            self._repeat(article, earlier, position)

    def _link(self, position: int, following: int) -> None:
        row = position - self.base
        self.following[row] = following
        self.audiences.amend(self.article.item(row), position, NEXT_ARTICLE, self.article.item(following - self.base))

    def _repeat(self, article: int, earlier: int, position: int) -> None:
        """A session can repeat an article only if its reader does, so only then are its edges registered."""
        for click in (earlier, position):
            self.sessions.register(self, article, click)
            self.audiences.amend(article, click, READER_EDGE, self.readers.edge.item(click - self.base))

    def expire(self, cutoff: float) -> list[Click]:
        """Drop the clicks that arrived before the clock reached the cutoff, and return them."""
        gone = []
        while self.head < self.end and self.clock.item(row := self.head - self.base) < cutoff:
            gone.append(click := self.click(self.head))
            if reader := self.readers.edge.item(row):
                self.archive.add(self.readers.hashes.item(reader), click.article)
            self.readers.detach(row, click.article, self.head)
            self.sessions.detach(row, click.article, self.head)
            self.head += 1
            self.audiences.drop_oldest(click.article)
        return gone

    def _make_room(self) -> None:
        def moved(column: NDArray[Any]) -> NDArray[Any]:
            return doubled(column[self.head - self.base :])

        self.article, self.time, self.clock, self.following = map(
            moved, (self.article, self.time, self.clock, self.following)
        )
        for nodes in (self.readers, self.sessions):
            nodes.node, nodes.edge = moved(nodes.node), moved(nodes.edge)
        self.base = self.head
