"""The graph that rankers and explainers share."""

import math
import weakref
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Protocol

from recommender.graph.articles import NO_COLUMNS, UNDATED, Articles
from recommender.graph.context import Context
from recommender.graph.log import ClickColumns
from recommender.graph.similarity import Weighting
from recommender.records import Click, Id, Mask, Query, checked_id, seconds


class Observer(Protocol):
    def observe(self, click: Click) -> None: ...
    def forget(self, click: Click) -> None: ...


def _checked_keywords(keywords: Mapping[str, int]) -> dict[str, float]:
    try:
        return {str(word): float(count) for word, count in keywords.items()}
    except (AttributeError, TypeError, ValueError):
        raise ValueError(f"keywords must map words to their counts, not {keywords!r}.") from None


class Graph:
    """Articles, and the clicks inside a sliding window. Threads that share a graph must hold a lock around it.

    Args:
        window: How far back clicks count. By default, all do.
        language: That of the articles' texts, for stop words and stems.
        similarity: How words are weighted when articles are compared.
        articles: Another graph's, to hold one copy of them. They bring their own language and similarity.
    """

    def __init__(
        self,
        window: timedelta | None = None,
        language: str = "en",
        similarity: Weighting = "rarity",
        *,
        articles: Articles | None = None,
    ) -> None:
        if window is not None and (not isinstance(window, timedelta) or window <= timedelta(0)):
            raise ValueError(f"window must be a positive timedelta, or None for all clicks, not {window!r}.")
        self.window = window
        self.articles = Articles(language, similarity) if articles is None else articles
        self.pool: Mask | None = None
        """By article index: the only ones that this graph may recommend."""
        self.log = ClickColumns()
        self._span = math.inf if window is None else window.total_seconds()
        self._observers: list[weakref.ref[Observer]] = []
        self._context: Context | None = None
        self._context_key: tuple[object, ...] = ()

    @property
    def offered(self) -> Mask:
        """By article index: whether this graph may recommend it."""
        recommendable = self.articles.recommendable[: len(self.articles)]
        return recommendable if self.pool is None else recommendable & self.pool

    def add_article(
        self,
        id: Id,
        category: str | None = None,
        locations: Iterable[str] = (),
        text: str = "",
        keywords: Mapping[str, int] | None = None,
        published: datetime | None = None,
        recommendable: bool = True,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        """Add an article, or describe anew one that is there.

        Args:
            id: Your own name for it, which picks and reasons hand back.
            category: Its one section or topic.
            locations: The places that it is about.
            text: Plain text or HTML, from which its words are counted.
            keywords: Words with their counts, which stand in for the text.
            published: A time with a zone. An undated article is never called fresh.
            recommendable: If not, it is never picked, but clicks on it still count.
            columns: Further fields, for plug-ins.
        """
        if isinstance(locations, str):
            raise ValueError(f"locations must be a list, such as [{locations!r}].")
        if keywords is None and not isinstance(text, str):
            raise ValueError(f"text must be a str, not {text!r}.")
        self.articles.add(
            checked_id(id, "An article's id"),
            # NaN, a data frame's empty cell, is the one value unequal to itself.
            () if category is None or category == "" or category != category else (category,),
            tuple(dict.fromkeys(place for place in locations if place != "")) if locations else (),
            None if keywords is None else _checked_keywords(keywords),
            UNDATED if published is None else seconds(published, "published"),
            recommendable,
            text,
            columns=columns or NO_COLUMNS,
        )
        self._drop_context()

    def add_click(self, *, user: Id, session: Id | None = None, article: Id, time: datetime) -> None:
        """Add a click, in any order of time.

        Args:
            user: The reader.
            session: Its name among this reader's sessions. Without it, they are cut at gaps of over 30 minutes.
            article: One that is unknown is added with no description.
            time: A time with a zone.
        """
        user, moment, log = checked_id(user, "user"), seconds(time, "time"), self.log
        key = log.session_at(user, moment) if session is None else (user, checked_id(session, "session"))
        index = self.articles.index.get(article := checked_id(article, "article"))
        click = Click(user, key, self.articles.add(article) if index is None else index, moment)
        self._drop_context()
        log.append(click)
        expired = log.expire(log.latest - self._span) if self.window else ()
        for reference in self._observers:
            if (observer := reference()) is not None:
                observer.observe(click)
                for old in expired:
                    observer.forget(old)

    def clicks(self) -> Iterator[Click]:
        """The clicks held, in order of arrival."""
        return map(self.log.click, range(self.log.head, self.log.end))

    def subscribe(self, observer: Observer) -> None:
        """Show the observer every click held, and from now on each that comes or goes, for as long as it lives."""
        for click in self.clicks():
            observer.observe(click)
        self._observers = [*(known for known in self._observers if known() is not None), weakref.ref(observer)]

    def context(self, query: Query) -> Context:
        """The query resolved against the graph. The latest is kept, so that ranker and explainer share their work."""
        # Another graph may have changed the articles. Masks are told apart by identity: the context keeps them alive.
        key = query, id(query.among), id(self.pool), len(self.articles), self.articles.revision
        if self._context is None or self._context_key != key:
            self._drop_context()
            self._context, self._context_key = Context(self.articles, self.log, self._span, query, self.pool), key
        return self._context

    def _drop_context(self) -> None:
        if self._context is not None:
            self._context.release()
            self._context = None
