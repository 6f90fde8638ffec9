"""The process that starts jobs and does chores for as long as it holds the lease."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.core.files import locks
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from studies import processes
from studies.jobs import lease
from studies.jobs.chores import do_chores
from studies.jobs.queue import claim_next, fail_interrupted
from studies.models import Job

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
RETRY_SECONDS = 5
CHORE_SECONDS = 60
NICENESS = 5  # much lower, and a job would be starved while it holds a lock that participants wait for


def run_forever() -> None:
    """Until SIGTERM, which it passes on to the running jobs."""
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    # Servers that share a home also share a holder's name, so the file decides between them.
    with (settings.HOME / "runner.lock").open("a") as file:
        locks.lock(file, locks.LOCK_EX)
        holder = lease.holder_name()
        while not _has_lease(holder):
            time.sleep(RETRY_SECONDS)
        _repeat(lambda: _renew(holder), lease.TERM.total_seconds() / 4)
        _repeat(lambda: do_chores(timezone.now()), CHORE_SECONDS)
        running: dict[Job, BaseProcess] = {}
        try:
            _work(running)
        finally:
            processes.stop(*running.values())
            with _despite_outage():
                if lease.hold(holder, timezone.now()):
                    fail_interrupted()
                    lease.release(holder, timezone.now())


def _work(running: dict[Job, BaseProcess]) -> None:
    """Each job has a process, so that a short one need not wait for a long one, and its memory goes with it."""
    while True:
        with _despite_outage():
            fail_interrupted(except_for=running)  # those left by an earlier runner, or by an outage
            while True:
                for job in [job for job, process in running.items() if not process.is_alive()]:
                    del running[job]
                    fail_interrupted(except_for=running)
                while claimed := claim_next(beside=running):
                    running[claimed] = processes.start("studies.jobs.queue:run_claimed", claimed.pk)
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
