"""The production server: web workers and one job runner, none of which outlives it."""

import gc
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server.mp import MPServer

from newsexplain.assets import collect_assets
from newsexplain.cores import keep_to_one_core, usable_cores
from newsexplain.home import locked
from newsexplain.startup import importing
from studies import processes

WAITING_THREADS = 1024  # started as needed, one for each request under way; see lanes.py
OPEN_FILES = 10_240  # the most that macOS grants
MOST_DEFAULT_WORKERS = 4
MOST_PREPARING_SECONDS = 20  # after which a worker starts, and only a large study's readers wait for its graph
WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # so that a graph rebuilt by another thread reuses the old one's memory
    "NUMPY_MADVISE_HUGEPAGE": "0",  # or a large table's unwritten rows take memory too
}


class TirelessGranian(MPServer):
    """Granian ends the server when a worker dies twice within seconds, and with it every running study."""

    def _respawn_workers(self, *args: Any, **kwargs: Any) -> None:
        time.sleep(0.5)  # so that a worker that cannot start does not take a whole core
        super()._respawn_workers(*args, **kwargs)
        self.respawned_wrks.clear()


def default_workers() -> int:
    return min(len(usable_cores()) or os.cpu_count() or 1, MOST_DEFAULT_WORKERS)


def free_address(host: str, port: int) -> str:
    """The host as a number. Granian would share a busy port with another server and split the visitors with it."""
    if not 0 < port < 65_536:
        raise CommandError(f"there is no port {port}; choose one from 1 to 65535")
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server(address, family=family).close()
    except OSError as error:
        raise CommandError(f"cannot listen on {host}:{port}: {error.strerror}; try another --port") from None
    return str(address[0])


def serve(host: str, port: int, workers: int, on_ready: Callable[[str], object]) -> None:
    """Until SIGINT or SIGTERM. `on_ready` is given the site's address once a worker answers there."""
    address = ip_address(free_address(host, port))
    if not (address.is_loopback or settings.PUBLIC_URL):
        os.environ.setdefault("NEWSEXPLAIN_HOSTS", "*")  # opened to a network that may know it by any name
    for name, value in WORKER_ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    local = {4: "127.0.0.1", 6: "::1"}[address.version] if address.is_unspecified else str(address)
    local_host = f"[{local}]" if address.version == 6 else local
    url = settings.PUBLIC_URL or f"http://{local_host}:{port}"
    connections.close_all()
    _allow_many_open_files()
    with locked("preparing"):
        collect_assets()  # here, where a failure ends the command with its reason

    stopping = threading.Event()

    def once_listening() -> None:
        while not _answers(local, port):
            if stopping.wait(0.02):
                return
        on_ready(url)
        _keep_runner(stopping)

    keeper = threading.Thread(target=once_listening)
    keeper.start()
    try:
        TirelessGranian(
            "newsexplain.wsgi:application",
            address=str(address),
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=WAITING_THREADS,
            backlog=4096,
            backpressure=4096,  # a burst of arrivals queues, and is not turned away
            websockets=False,
            log_level=LogLevels.error,
            respawn_failed_workers=True,
            workers_kill_timeout=processes.GRACE_SECONDS,
        ).serve(target_loader=partial(_load_site, workers), wrap_loader=False)
    finally:
        stopping.set()
        keeper.join()


def _answers(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def _load_site(workers: int) -> Any:
    if hasattr(os, "setpgrp"):
        os.setpgrp()  # Granian's worker can hang on two signals at once, as from Ctrl-C and then from the server
    processes.end_with_parent()
    if workers == len(usable_cores()):
        keep_to_one_core()
    with importing():
        from newsexplain.wsgi import application
        from studies.participation.lists import graphs
    gc.set_threshold(50_000)  # or the collector looks through the graphs and cached cards every few requests
    sys.setswitchinterval(0.001)  # or a graph that is being built would add 5 ms to each of a page's queries
    # The worker takes visitors only once this returns. Until then the others serve them, or the proxy holds them.
    prepared = threading.Event()
    threading.Thread(target=graphs.keep_prepared, args=[prepared], name="graphs", daemon=True).start()
    prepared.wait(MOST_PREPARING_SECONDS)
    return application


def _keep_runner(stopping: threading.Event) -> None:
    while not stopping.is_set():
        runner = processes.start("studies.jobs.runner:run_forever")
        while runner.is_alive() and not stopping.wait(0.5):
            pass
        processes.stop(runner)
        stopping.wait(1)


def _allow_many_open_files() -> None:
    """Each browser takes about six, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
