"""The process that runs jobs and chores for as long as it holds the lease."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from studies.jobs import lease
from studies.jobs.chores import do_chores
from studies.jobs.queue import fail_interrupted, run_next

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
RETRY_SECONDS = 5
CHORE_SECONDS = 60


def run_forever() -> None:
    """Until SIGTERM, which unwinds the running job so that it can clear up after itself."""
    signal.signal(signal.SIGTERM, _unwind)
    # Servers that share a home also share a holder's name, so the file decides between them.
    with (settings.HOME / "runner.lock").open("a") as file:
        locks.lock(file, locks.LOCK_EX)
        holder = lease.holder_name()
        while not _has_lease(holder):
            time.sleep(RETRY_SECONDS)
        _repeat(lambda: _renew(holder), lease.TERM.total_seconds() / 4)
        _repeat(lambda: do_chores(timezone.now()), CHORE_SECONDS)
        try:
            _work()
        finally:
            with _despite_outage():
                if lease.hold(holder, timezone.now()):
                    fail_interrupted()
                    lease.release(holder, timezone.now())


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager and the server may each send one
    sys.exit(0)


def _work() -> None:
    while True:
        with _despite_outage():
            fail_interrupted()
            while True:
                if not run_next():
                    time.sleep(POLL_SECONDS)
        time.sleep(RETRY_SECONDS)


def _has_lease(holder: str) -> bool:
    with _despite_outage():
        return lease.hold(holder, timezone.now())
    return False


def _renew(holder: str) -> None:
    if not lease.hold(holder, timezone.now()):
        logger.warning("Another machine has taken over the jobs")
        os.kill(os.getpid(), signal.SIGTERM)


def _repeat(task: Callable[[], None], seconds: float) -> None:
    """In a thread of its own, so that a long job delays nothing."""

    def loop() -> None:
        while True:
            with _despite_outage():
                task()
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()


@contextmanager
def _despite_outage() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        logger.error("The job runner cannot use the database: %s", error)
        connection.close()
