"""A click log in time order, and the collector that the readers fill."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np

from recommender.graph.log import SESSION_GAP
from recommender.tabular import Problem


@dataclass(frozen=True)
class LogArticle:
    category: str | None = None
    locations: tuple[str, ...] = ()
    text: str = ""
    published: datetime | None = None


@dataclass
class Log:
    """Parallel lists with one entry a click, oldest first; clicks at the same time keep the file's order.

    `times` are seconds since 1970. A session belongs to one user. `articles` describes every clicked article, and
    `problems` lists the rows that were left out. `notes` say what else was left out or assumed.
    """

    name: str
    users: list[str]
    sessions: list[str]
    clicked: list[str]
    times: list[float]
    articles: dict[str, LogArticle]
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[tuple[str, str, str, datetime]]:
        """Each click as (user, session, article, time)."""
        moments = (datetime.fromtimestamp(time, UTC) for time in self.times)
        return zip(self.users, self.sessions, self.clicked, moments, strict=True)


@dataclass
class Collector:
    """Clicks in file order. An empty session is worked out from the gaps between the user's clicks."""

    users: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    clicked: list[str] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    articles: dict[str, LogArticle] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, user: str, session: str, article: str, time: float) -> None:
        self.users.append(user)
        self.sessions.append(session)
        self.clicked.append(article)
        self.times.append(time)

    def finish(self, name: str) -> Log:
        order = np.argsort(self.times, kind="stable").tolist()
        users = [self.users[i] for i in order]
        named = [self.sessions[i] for i in order]
        clicked = [self.clicked[i] for i in order]
        times = [self.times[i] for i in order]
        articles = {article: self.articles.get(article, LogArticle()) for article in dict.fromkeys(clicked)}
        sessions, notes = _sessions(users, named, times), list(dict.fromkeys(self.notes))
        return Log(name, users, sessions, clicked, times, articles, sorted(self.problems), notes)


def _sessions(users: list[str], named: list[str], times: list[float]) -> list[str]:
    owners: dict[str, str] = {}
    latest: dict[str, tuple[float, str]] = {}
    sessions = []
    for index, (user, session, time) in enumerate(zip(users, named, times, strict=True)):
        if not session:
            last_time, last_session = latest.get(user, (-math.inf, ""))
            session = last_session if time - last_time <= SESSION_GAP else f"~{index}"
            latest[user] = time, session
        elif owners.setdefault(session, user) != user:  # Many logs number each user's sessions from 1.
            session = f"{session}~{user}"
        sessions.append(session)
    return sessions
