"""A process beside a web worker, for the pages that need pandas, scipy or a whole uploaded file.

Those libraries and their tables would stay in the worker's memory for good, and computing with them would hold up
the participants that it serves. The sidecar starts when it is first needed and ends once it has been idle for a while.
"""

import errno
import gc
import multiprocessing
import os
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, ParamSpec, TypeVar, cast

import django
from django.db import connection

from studies import full_disk

P = ParamSpec("P")
R = TypeVar("R")

IDLE_SECONDS = 90.0  # long enough to read a page and ask for the next
NICENESS = 5
MOST_WAITING = 3  # each holds one of the few threads that serve researchers


class Busy(Exception):
    """Too many requests are waiting for the sidecar already."""


class Sidecar:
    """Does one thing at a time, which bounds its memory."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._places = threading.BoundedSemaphore(MOST_WAITING)
        self._running: tuple[BaseProcess, Connection] | None = None
        self._dismissal: threading.Timer | None = None

    def run(self, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Everything is pickled on its way, so the result must be of types that need no such library."""
        if connection.in_atomic_block:  # no other process could see what the caller has written
            return function(*args, **kwargs)
        with self._place_in_line(), self._lock:
            pipe = self._pipe()
            try:
                pipe.send((function, args, kwargs))
                result, error = pipe.recv()
            except BaseException:
                self.dismiss()  # or the next caller could be given this one's answer
                raise
            self._dismiss_when_idle()
        if error:
            raise error
        return cast(R, result)

    def dismiss(self) -> None:
        with self._lock:
            if self._running:
                process, pipe = self._running
                self._running = None
                pipe.close()
                process.kill()
                process.join()

    @contextmanager
    def _place_in_line(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            yield
        finally:
            self._places.release()

    def _pipe(self) -> Connection:
        if not (self._running and self._running[0].is_alive()):
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, connection.settings_dict), daemon=True)
            with theirs:
                process.start()
            if hasattr(os, "sched_setaffinity") and process.pid:  # all of the server's cores, not just its worker's
                os.sched_setaffinity(process.pid, os.sched_getaffinity(os.getppid()))
            self._running = process, ours
        return self._running[1]

    def _dismiss_when_idle(self) -> None:
        if self._dismissal:
            self._dismissal.cancel()
        self._dismissal = threading.Timer(IDLE_SECONDS, self.dismiss)
        self._dismissal.daemon = True
        self._dismissal.start()


def _serve(pipe: Connection, database: dict[str, Any]) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own keeps what pandas has freed
    gc.set_threshold(50_000)  # or the collector looks through every batch of rows several times
    django.setup()
    connection.settings_dict.update(database)
    with suppress(EOFError, BrokenPipeError):  # the worker has gone, even if it was killed
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*args, **kwargs), None
    except Exception as error:
        if full_disk.is_full_disk(error):  # which may show only in its cause, and pickling drops that
            return None, OSError(errno.ENOSPC, str(error))
        error.add_note("In the sidecar:\n" + "".join(traceback.format_tb(error.__traceback__)))
        return None, error
    finally:
        connection.close()


sidecar = Sidecar()
