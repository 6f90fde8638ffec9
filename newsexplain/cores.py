"""Which cores a process runs on. Only Linux lets it say."""

import os
import socket
from contextlib import ExitStack

from django.core.files import locks

from newsexplain.home import locked

_claims = ExitStack()  # held until the process ends


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def keep_to_one_core() -> None:
    """The first that no other worker has claimed, for this thread and those that it starts.

    The interpreter lets a worker use one core at a time anyway. When none is spare, workers that keep theirs keep
    their caches too, and serve a fifth more.
    """
    for core in usable_cores():
        if _claims.enter_context(locked(f"core-{core}-of-{socket.gethostname()}", locks.LOCK_EX | locks.LOCK_NB)):
            os.sched_setaffinity(0, {core})
            return
