"""Running a plug-in's code within a time limit, so that one which stalls costs its lists and not the worker."""

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, wait
from functools import partial
from math import isfinite
from typing import Any, TypeVar

from recommender import Click, Graph, Pick, Query, Ranker, Reason, Recommender
from recommender.registry import ranker_class

T = TypeVar("T")

TIME_LIMIT = 0.8  # seconds, for which every participant of this worker waits
INTERRUPTED_AFTER = 30.0  # until then it may finish, since it could be loading a model that later lists will use


class Stalled(Exception):
    pass


class Timekeeper:
    """Runs one call at a time, each on a thread that can be left behind."""

    def __init__(self) -> None:
        self._latest: Future[Any] | None = None

    def run(self, work: Callable[[], T]) -> T:
        if self._latest and not self._latest.done():
            raise Stalled("it was still busy with an earlier list")
        outcome: Future[T] = Future()
        self._latest = outcome

        def attempt() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:  # even sys.exit() must not reach the worker
                outcome.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

        thread = threading.Thread(target=attempt, name="plug-in", daemon=True)
        thread.start()
        if wait([outcome], TIME_LIMIT).done:
            return outcome.result()
        deadline = threading.Timer(INTERRUPTED_AFTER, _interrupt, [thread])
        deadline.daemon = True
        deadline.start()
        raise Stalled(f"it took over {TIME_LIMIT} seconds")


def _interrupt(thread: threading.Thread) -> None:
    """Python has no other way to end an endless loop, which would slow every page from then on."""
    if thread.ident and thread.is_alive():
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(Stalled))


class PlugInEngine:
    """Stands between the graph and a plug-in ranker, which then hears of clicks only within its time limit."""

    def __init__(self, name: str, graph: Graph, seed: int, paths: list[str] | None, options: Mapping[str, Any]) -> None:
        self._graph, self._timekeeper = graph, Timekeeper()
        self._make = partial(_Unsubscribed, name, paths, graph=graph, seed=seed, ranker_options=options)
        self._engine: Recommender | None = None
        self._backlog: deque[tuple[bool, Click]] = deque()
        if ranker_class(name).observe is not Ranker.observe:
            graph.subscribe(self)

    def observe(self, click: Click) -> None:
        self._backlog.append((True, click))

    def forget(self, click: Click) -> None:
        self._backlog.append((False, click))

    def rank(self, query: Query) -> list[Pick]:
        context = self._graph.context(query)  # here, since a thread that was left behind must not touch the graph
        picks = self._timekeeper.run(lambda: self._caught_up().rank_in(context))
        check_reasons(self._graph, (reason for pick in picks for reason in pick.reasons))
        return picks

    def _caught_up(self) -> Recommender:
        engine = self._engine = self._engine or self._make()
        while self._backlog:
            is_new, click = self._backlog.popleft()
            (engine.ranker.observe if is_new else engine.ranker.forget)(click)
        return engine


class _Unsubscribed(Recommender):
    """Its clicks come from `PlugInEngine`, and not from the graph."""

    def _follow_clicks(self) -> None:
        pass


def check_reasons(graph: Graph, reasons: Iterable[Reason]) -> None:
    """Refuses now what a card could not be worded from later."""
    for reason in reasons:
        if reason.article is not None and reason.article not in graph.articles.index:
            raise ValueError(f"a reason names {reason.article!r}, which is not an article's id")
        has_path = isinstance(reason.path, str) and len(reason.path) <= 40
        if not (has_path and isfinite(reason.contribution + reason.count)):
            raise ValueError("a reason needs a path of at most 40 characters, and a finite count and contribution")
