"""One query resolved against the graph: what the reader has read, and what may be recommended."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from recommender.graph.articles import UNDATED, Articles
from recommender.graph.log import SESSION_GAP, ClickColumns
from recommender.graph.window import Window
from recommender.records import Mask, Query, seconds

T = TypeVar("T")


def distinct(articles: Iterable[int]) -> tuple[int, ...]:
    """Each article once, at the place of its last click."""
    newest_first = dict.fromkeys(reversed(list(articles)))
    return tuple(reversed(newest_first))


class Context:
    """Articles are indexes into `articles`, and sequences of them run from the oldest click to the newest."""

    def __init__(
        self, articles: Articles, log: ClickColumns, span: float, query: Query, pool: Mask | None = None
    ) -> None:
        self.articles, self.query, self._pool = articles, query, pool
        self.now = query.now.timestamp()
        cutoff = max(self.now, log.latest) - span if span < math.inf else -math.inf
        self.window = Window(log, cutoff, len(articles))
        self.reader = log.readers.number.get(query.user, 0)
        """The reader's node, or 0."""
        self.session_node = 0
        """The node of `latest_session`, or 0."""
        self._shared: dict[Hashable, Any] = {}
        held = np.array(log.readers.clicks[self.reader], dtype=np.intp) - log.base
        held_articles = log.article[held].tolist()
        self.opened = {*held_articles, *log.archive.opened(query.user)}
        """Everything that the reader has ever opened."""
        if query.history is None:
            sessions = [log.sessions.keys[node] for node in log.sessions.node[held].tolist()]
            clicks = list(zip(sessions, held_articles, log.time[held].tolist(), strict=True))
        else:
            clicks = self._given_clicks()
            self.opened.update(article for _, article, _ in clicks)
        self.clicks = [(session, article, time) for session, article, time in clicks if time >= cutoff]
        """The reader's (session, article, time) clicks inside the window."""
        self.history = distinct(article for _, article, _ in self.clicks)
        self.session: tuple[int, ...] = ()
        """The articles of the current session; empty at the start of a visit."""
        self.latest_session: tuple[int, ...] = ()
        """The current session, or else the one before it."""
        if self.clicks:
            self._find_session(log)

    def _given_clicks(self) -> list[tuple[Hashable, int, float]]:
        user = self.query.user
        clicks: list[tuple[Hashable, int, float]] = []
        session: Hashable = None
        previous_time = -math.inf
        given = [
            (name, article, seconds(time, "A time in history")) for name, article, time in self.query.history or ()
        ]
        for name, article, time in sorted(given, key=lambda click: click[2]):
            if article not in self.articles.index:
                continue
            if name is not None:
                session = user, name
            elif time - previous_time > SESSION_GAP:
                session = user, time, "unnamed"
            clicks.append((session, self.articles.index[article], time))
            previous_time = time
        return clicks

    def _find_session(self, log: ClickColumns) -> None:
        latest, _, time = self.clicks[-1]
        current = self.query.session is None and self.now - time <= SESSION_GAP
        named = (self.query.user, self.query.session)
        if any(session == named for session, _, _ in reversed(self.clicks)):
            latest, current = named, True
        self.latest_session = distinct(article for session, article, _ in self.clicks if session == latest)
        self.session = self.latest_session if current else ()
        self.session_node = log.sessions.number.get(latest, 0)

    @cached_property
    def eligible(self) -> Mask:
        """By article: whether it may be recommended."""
        articles, query = self.articles, self.query
        eligible = articles.recommendable[: len(articles)].copy()
        for allowed in (self._pool, query.among):
            if allowed is not None:
                eligible &= allowed
        if query.published_after is not None:
            published = articles.published[: len(articles)]
            eligible &= (published >= seconds(query.published_after, "published_after")) | (published == UNDATED)
        excluded = [articles.index[article] for article in query.exclude if article in articles.index]
        eligible[[*self.opened, *excluded]] = False
        return eligible

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work that the ranker and the explainer of one query need to do only once."""
        if key not in self._shared:
            self._shared[key] = make()
        found: T = self._shared[key]
        return found

    def release(self) -> None:
        """Drop the shared work. It refers back to the context, so its arrays would wait for the cycle collector."""
        self._shared.clear()
