"""The values that go into and come out of the library."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Id: TypeAlias = Any
"""The caller's own name for an article, reader or session: a str or an int, handed back unchanged."""
Indexes: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]


def seconds(time: datetime, name: str) -> float:
    if not isinstance(time, datetime) or time.tzinfo is None:
        raise ValueError(f"{name} must be a datetime with a time zone, not {time!r}.")
    return time.timestamp()


def checked_id(value: Id, name: str) -> Id:
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, np.integer):
        return int(value)
    raise ValueError(f"{name} must be a str or an int, not {value!r}.")


class Click(NamedTuple):
    """A click as a ranker observes it."""

    user: Id
    session: Hashable
    """Unique in the graph: the pair of the reader and the session's name."""
    article: int
    """An index into `graph.articles`."""
    time: float
    """Seconds since the epoch."""


@dataclass(frozen=True, kw_only=True)
class Query:
    """Whom to recommend to, when, and within which bounds."""

    user: Id
    session: Id | None = None
    """The reader's current session. Without it, their latest goes on if its last click is at most 30 minutes old."""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    n: int = 10
    """How many articles to return."""
    exclude: Collection[Id] = frozenset()
    """Articles to leave out of the ranking, besides those that the reader has opened."""
    skip: Collection[Id] = frozenset()
    """Articles that keep their place in the ranking but are not returned, such as those already on screen."""
    among: Mask | None = field(default=None, compare=False)
    """By article index: the only articles to rank."""
    interests: Sequence[str] = ()
    """Categories that the reader has chosen."""
    published_after: datetime | None = None
    """Leaves out older articles, but not undated ones."""
    min_readers: int = 1
    """The fewest readers that a sentence may cite."""
    history: Sequence[tuple[Id | None, Id, datetime]] | None = None
    """The reader's own (session, article, time) clicks, when the graph does not hold them."""

    def __post_init__(self) -> None:
        seconds(self.now, "now")
        if not isinstance(self.n, (int, np.integer)) or self.n < 0:
            raise ValueError(f"n must be a whole number, 0 or more, not {self.n!r}.")
        if self.min_readers < 1:
            raise ValueError(f"min_readers must be 1 or more, not {self.min_readers!r}.")
        for name in ("exclude", "skip", "interests"):
            if isinstance(getattr(self, name), str):
                raise ValueError(f"{name} must be a collection, such as [{getattr(self, name)!r}].")
        # Copied, because work on a query is shared between ranking and explaining it.
        object.__setattr__(self, "user", checked_id(self.user, "user"))
        object.__setattr__(self, "exclude", frozenset(self.exclude))
        object.__setattr__(self, "skip", frozenset(self.skip))
        object.__setattr__(self, "interests", tuple(self.interests))
        object.__setattr__(self, "history", None if self.history is None else tuple(self.history))

    @property
    def depth(self) -> int:
        """How far down the ranking the n picks may lie."""
        return self.n + len(self.skip)


# Not frozen, which would make it four times as slow to create: a list has some fifty.
@dataclass(slots=True, unsafe_hash=True)
class Reason:
    """One piece of evidence for a pick."""

    path: str
    """A meta path such as AUA, or another kind of reason such as popular."""
    count: int
    """The number that a sentence may cite: of readers, of the reader's own articles, or of shared words."""
    contribution: float
    """Its part of an additive ranker's score, and otherwise 0."""
    article: Id | None = None
    """The reader's own article that it starts from."""
    category: str | None = None
    location: str | None = None
    reader: Id | None = None
    words: tuple[str, ...] = ()
    facts: Mapping[str, str | float] | tuple[()] = field(default=(), hash=False)
    """Values for the placeholders of a plug-in's own sentence."""


@dataclass(frozen=True)
class ReasonKind:
    """How a plug-in words the reasons whose `path` is `name`."""

    name: str
    label: str
    sentence: str
    """It may hold {readers}, {article}, {category}, {place}, {words}, {count} and any key of the reason's `facts`."""
    colour: str = "#8A8A8A"


@dataclass(frozen=True, slots=True)
class Pick:
    """One recommended article. Its score is 0 if it only fills the list."""

    article: Id
    score: float
    reasons: tuple[Reason, ...] = ()
    rank: int = 0
    """Its place in the ranking, from 1."""
    rests_on: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The ranker's, for an explainer to follow if the pick has no reasons."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """What to say about one pick. With no evidence, `kind` is empty and there are no reasons."""

    kind: str
    reasons: tuple[Reason, ...]
    available: tuple[str, ...] = ()
    """The kinds that there was evidence for."""
    drawn: str = ""
    """The kind that a random draw asked for. `kind` differs from it if it was not available."""
    probability: float | None = None
    """The probability with which `drawn` was drawn."""
