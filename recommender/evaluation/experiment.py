"""What will be measured: which methods, on which clicks, from how much of the past."""

import random
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

import numpy as np

from recommender import Graph, Recommender, rankers
from recommender.logs import Log

ProtocolName = Literal["replay", "slices"]
PROTOCOLS: tuple[ProtocolName, ...] = ("replay", "slices")
STRATEGIES = ("item", "user", "session")
STRAGGLERS = 0.005


class EvaluationError(ValueError):
    """The evaluation cannot be run as asked. The message is meant for the user."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    methods: Sequence[str] = ()
    """Ranker names, each optionally with paths, as in `session:SASA+SCSA`. By default, every ranker."""
    protocols: Sequence[ProtocolName] = PROTOCOLS
    slices: int = 12
    train_slices: int = 2
    window_hours: float | None = None
    """How far back the replay's graph reaches. By default, as far as `train_slices` slices."""
    from_hour: float | None = None
    to_hour: float | None = None
    """The hours to test, counted from the first click. By default, all after the first `train_slices` slices."""
    cutoffs: Sequence[int] = (2, 10)
    sample: int = 1000
    """How many next clicks to predict, drawn at random; 0 for all."""
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.train_slices < self.slices <= 10_000:
            raise EvaluationError("There must be 1 or more training slices, and more slices than that, up to 10,000.")
        if not self.cutoffs or not all(1 <= k <= 1000 for k in self.cutoffs):
            raise EvaluationError("A list length (k) must be between 1 and 1,000.")
        if self.sample < 0:
            raise EvaluationError("The sample must be a number of clicks, or 0 for all.")
        if self.window_hours is not None and not 0.001 <= self.window_hours <= 1e6:
            raise EvaluationError("The window must be between 0.001 and 1,000,000 hours.")
        if not self.protocols or not set(self.protocols) <= set(PROTOCOLS):
            raise EvaluationError(f"Choose the protocols from: {', '.join(PROTOCOLS)}.")


@dataclass(frozen=True)
class Method:
    ranker: str
    paths: tuple[str, ...] | None = None
    compared: bool = True
    """False for a single path that is run only for the table of paths."""

    @property
    def name(self) -> str:
        return f"{self.ranker}:{'+'.join(self.paths)}" if self.paths else self.ranker

    def engine(self, graph: Graph, seed: int) -> Recommender:
        return Recommender(self.ranker, self.paths, graph=graph, seed=seed)


@dataclass(frozen=True)
class Experiment:
    log: Log
    settings: Settings
    methods: list[Method]
    starts: list[int]
    """The index of each slice's first click, and last the log's length."""
    slice_length: timedelta
    window: timedelta
    events: list[int]
    """The indexes of the clicks to predict, ascending."""
    possible_events: int
    notes: list[str]


def plan_experiment(log: Log, settings: Settings) -> Experiment:
    notes: list[str] = []
    methods = _methods(log, settings.methods, notes)
    begin, length = _slice_grid(log, settings.slices, notes)
    starts = [0, *(bisect_left(log.times, begin + length * n) for n in range(1, settings.slices)), len(log)]
    first, end = starts[settings.train_slices], len(log)
    if settings.from_hour is not None:
        first = bisect_left(log.times, log.times[0] + settings.from_hour * 3600)
    if settings.to_hour is not None:
        end = bisect_left(log.times, log.times[0] + settings.to_hour * 3600)
    events = _next_clicks(log, first, end, notes)
    if not events:
        raise EvaluationError(
            f"{log.name} has nothing to predict: in the tested part of its "
            f"{(log.times[-1] - log.times[0]) / 3600:,.1f} hours, no session goes on to an article new to its reader. "
            "Check the session and time columns, or test more hours (--from-hour, --to-hour)."
        )
    possible = len(events)
    if 0 < settings.sample < possible:
        events = sorted(random.Random(settings.seed).sample(events, settings.sample))
    window_seconds = settings.window_hours * 3600 if settings.window_hours else length * settings.train_slices
    window = timedelta(seconds=window_seconds)
    return Experiment(log, settings, methods, starts, timedelta(seconds=length), window, events, possible, notes)


def _slice_grid(log: Log, slices: int, notes: list[str]) -> tuple[float, float]:
    """When the first slice begins, and the length of each. A few stray times must not leave most slices empty."""
    begin, end = log.times[0], log.times[-1]
    low, high = (float(time) for time in np.quantile(log.times, [STRAGGLERS, 1 - STRAGGLERS], method="nearest"))
    if high - low < (end - begin) / 2:
        begin, end = low, high
        notes.append(
            "A few clicks lie far from the rest, so the slices span the middle 99% and the end slices take those."
        )
    return begin, max(end - begin, 1.0) / slices


def _next_clicks(log: Log, first: int, end: int, notes: list[str]) -> list[int]:
    sessions: set[str] = set()
    opened: dict[str, set[str]] = {}
    events, repeats = [], 0
    for index, user, session, article in zip(range(end), log.users, log.sessions, log.clicked, strict=False):
        own = opened.setdefault(user, set())
        if index >= first and session in sessions:
            if article in own:
                repeats += 1
            else:
                events.append(index)
        sessions.add(session)
        own.add(article)
    if repeats:
        notes.append(f"Not predicted, since no method offers what a reader has opened: {repeats:,} repeated clicks.")
    return events


def _methods(log: Log, names: Sequence[str], notes: list[str]) -> list[Method]:
    methods: dict[str, Method] = {}
    has_text = any(article.text for article in log.articles.values())
    for name in names or rankers():
        ranker, _, paths = name.strip().partition(":")
        method = Method(ranker.lower(), tuple(paths.upper().split("+")) if paths else None)
        try:
            method.engine(Graph(), 0)
        except ValueError as error:
            if names:
                raise EvaluationError(str(error)) from error
            notes.append(f"Not run: {error}")
            continue
        if name == "keywords" and not names and not has_text:
            notes.append("Not run: keywords needs the articles' titles, and the log has none.")
        else:
            methods[method.name] = method
    # A path's second letter is what it passes through.
    absent = {}
    if not any(article.category for article in log.articles.values()):
        absent["C"] = "categories"
    if not any(article.locations for article in log.articles.values()):
        absent["L"] = "locations"
    for strategy in filter(methods.__contains__, STRATEGIES):
        for path in rankers()[strategy].paths:
            if path[1] not in absent:
                methods.setdefault(f"{strategy}:{path}", Method(strategy, (path,), compared=False))
    if absent:
        notes.append(f"The log has no {' or '.join(absent.values())}, so the paths through them have no evidence.")
    return list(methods.values())
