"""A participant who reads on a server with one worker, and notes how long each step takes."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from benchmarks.harness import DATABASE, HOME
from tests.support.server import Server, worker_of

STEPS_EACH = 20  # after which a reader would soon run out of articles

Figures = dict[str, Any]
Rows = Iterator[tuple[str, Figures]]


def one_worker(**variables: str) -> Server:
    return Server(HOME, "serve", "--workers", "1", **DATABASE | variables)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return round(time.perf_counter() - started, 3)


@contextmanager
def someone_reading(server: Server, slug: str = "reading", settling: float = 1) -> Iterator[Figures]:
    """For as long as the block lasts, and `settling` seconds more. The figures are filled in when it ends."""
    figures: Figures = {}
    link, over = f"/s/{slug}/", threading.Event()
    first = server.visitor(link)
    waits = [seconds(first.submit), seconds(first.read)]

    def read() -> None:
        visitor = first
        while not over.wait(0.05):
            waits.append(seconds(visitor.read))
            if len(waits) % STEPS_EACH == 0:
                visitor = server.visitor(link)
                waits.append(seconds(visitor.submit))

    with ThreadPoolExecutor(1) as pool:
        reading, started = pool.submit(read), time.perf_counter()
        try:
            yield figures
            figures["took_s"] = round(time.perf_counter() - started, 1)
            time.sleep(settling)
        finally:
            over.set()
        reading.result()
    megabytes = round(worker_of(server).memory_info().rss / 1e6)
    figures |= {"steps": len(waits), "worst_step_s": max(waits), "worker_mb": megabytes}


def during(action: Callable[[], object], server: Server, slug: str = "reading", settling: float = 1) -> Figures:
    with someone_reading(server, slug, settling) as figures:
        action()
    return figures
