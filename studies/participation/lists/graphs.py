"""Each worker's in-memory graph of a cohort, caught up from the database before every use."""

import gc
import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NoReturn

from django.db import DatabaseError, close_old_connections, connection

from studies.models import Cohort, Collection
from studies.participation.lists.catalogue import catalogue_of
from studies.participation.lists.cohort_graph import CohortGraph

__all__ = ["CohortGraph", "StillBuilding", "graph_of", "keep_prepared", "never_wait", "prepare"]

BUILT_AT_ONCE = 5_000  # clicks; a larger graph would hold up the worker, so it is built on a thread of its own
ARTICLE_COST = 5  # clicks that take as long to load
LOOK_EVERY = 2  # seconds
MOST_GRAPHS, MOST_CLICKS = 256, 1_000_000


class StillBuilding(BaseException):
    """Not an error: it passes Django's handlers, for the server to wait elsewhere and then run the request again."""

    def __init__(self, built: "Future[CohortGraph | None]") -> None:
        self.built = built


_may_wait = ContextVar("may_wait", default=True)


def never_wait() -> None:
    """On the calling thread, from now on, a graph that is slow to build raises StillBuilding."""
    _may_wait.set(False)


class _Holder:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.graph: CohortGraph | None = None
        self.coming: Future[CohortGraph | None] | None = None

    @property
    def clicks(self) -> int:
        graph = self.graph
        return graph.graph.log.end - graph.graph.log.head if graph else 0

    def wait_for_coming(self) -> None:
        wait(filter(None, [self.coming]))


_holders: OrderedDict[str, _Holder] = OrderedDict()
_lock = threading.Lock()


def _holder(cohort: Cohort) -> _Holder:
    with _lock:
        if cohort.key not in _holders:
            while len(_holders) >= MOST_GRAPHS or sum(each.clicks for each in _holders.values()) > MOST_CLICKS:
                _holders.popitem(last=False)
            _holders[cohort.key] = _Holder()
        _holders.move_to_end(cohort.key)
        return _holders[cohort.key]


def prepare(cohort: Cohort) -> None:
    """Starts building the graph that a first list will need, while its reader is still on an earlier page."""
    if cohort.key not in _holders and not connection.in_atomic_block:
        holder = _holder(cohort)
        with holder.lock:
            _start_if_slow(holder, cohort)


def keep_prepared(caught_up: threading.Event) -> NoReturn:
    """For a thread of each worker: builds the large graphs of open studies, and of those that open later, in turn.

    It also loads their new articles.
    `caught_up` is set once it has been through the studies that were open at its start.
    """
    additions: dict[str, int] = {}
    while True:
        try:
            _prepare_open_studies(additions)
        except DatabaseError:
            pass  # the pages report it
        except Exception:
            logging.getLogger(__name__).exception("A graph could not be caught up ahead of its use")
        finally:
            close_old_connections()
            caught_up.set()
        time.sleep(LOOK_EVERY)


def _prepare_open_studies(additions: dict[str, int]) -> None:
    """`additions` has each cohort's count at the last look."""
    for cohort in Cohort.objects.filter(kind="real", state="open").order_by("id"):
        seen, additions[cohort.key] = additions.get(cohort.key), cohort.additions
        if seen is None:
            prepare(cohort)
            _holder(cohort).wait_for_coming()
        elif seen != cohort.additions and (holder := _holders.get(cohort.key)):
            _load_additions(holder, cohort)


def _load_additions(holder: _Holder, cohort: Cohort) -> None:
    """Or the first list after a large import would lack it, however much later its reader came."""
    holder.wait_for_coming()
    with holder.lock:
        if holder.graph or (holder.coming and holder.coming.done()):
            with graph_of(cohort):
                pass
        else:
            _start_if_slow(holder, cohort)
    holder.wait_for_coming()


@contextmanager
def graph_of(cohort: Cohort) -> Iterator[CohortGraph]:
    """The cohort's graph, up to date and this thread's alone until the block ends.

    After an edit, an erasure or a large import, a graph that is slow to replace serves on until the next is built. It
    offers nothing that has been withdrawn, but may lack the new articles.
    """
    holder = _holder(cohort)
    with holder.lock:
        graph = _current(holder, cohort)
        with graph.catalogue.lock:
            holder.graph = None  # so that a catch-up that fails halfway leaves no half-updated graph behind
            graph.catalogue.load_shown()
            graph.catch_up(cohort)
            holder.graph = graph
            if graph.catalogue.needs_successor:
                holder.coming = holder.coming or _build_aside(cohort)
            yield graph


def _current(holder: _Holder, cohort: Cohort) -> CohortGraph:
    if holder.graph is None and not _may_wait.get() and not connection.in_atomic_block:
        _start_if_slow(holder, cohort)
        if holder.coming and not holder.coming.done():
            raise StillBuilding(holder.coming)
    if holder.coming and (holder.graph is None or holder.coming.done()):
        holder.graph, holder.coming = holder.coming.result(), None
    graph = holder.graph
    if graph and graph.epoch >= cohort.epoch:
        return graph
    if graph is None or connection.in_atomic_block:
        catalogue = catalogue_of(_collection(cohort), cohort.protocol.evidence.similarity)
    else:
        catalogue, needs_successor = graph.catalogue, holder.clicks > BUILT_AT_ONCE
        if graph.has_missed_edits(cohort) or not needs_successor:  # comparing articles would slow a run of erasures
            with catalogue.lock:
                needs_successor |= not catalogue.load_changes_quickly()
        if needs_successor:
            # One that is already on its way is older than this change, and will be replaced in its turn.
            holder.coming = holder.coming or _build_aside(cohort)
            graph.outlive(cohort)
            return graph
    holder.coming = None
    return CohortGraph(cohort, catalogue)


def _start_if_slow(holder: _Holder, cohort: Cohort) -> None:
    if holder.graph is None and holder.coming is None and _is_slow_to_build(cohort):
        holder.coming = _build_aside(cohort)


def _collection(cohort: Cohort) -> Collection:
    return Collection.objects.get(pk=cohort.collection_id)


def _is_slow_to_build(cohort: Cohort) -> bool:
    articles = _collection(cohort).articles.count()
    return cohort.click_sequence + cohort.background.count() + ARTICLE_COST * articles > BUILT_AT_ONCE


def _build_aside(cohort: Cohort) -> "Future[CohortGraph | None]":
    built: Future[CohortGraph | None] = Future()

    def build() -> None:
        graph = None
        try:
            gc.collect()  # an earlier graph has cycles, and would otherwise stay beside this one
            graph = CohortGraph(cohort, catalogue_of(_collection(cohort), cohort.protocol.evidence.similarity))
            graph.start_engines()
        except Exception:
            graph = None  # the next request builds it, and reports what is wrong
            logging.getLogger(__name__).exception("A graph could not be built ahead of its use")
        finally:
            connection.close()
            built.set_result(graph)

    threading.Thread(target=build, name="graph", daemon=True).start()
    return built
