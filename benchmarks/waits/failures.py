"""Browsers that stall, workers that die and a database that hangs."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import requests
from django.conf import settings

from benchmarks.harness import DATABASE
from benchmarks.hindrances import HangingDatabase, paused_download, stalled_form
from benchmarks.waits.meanwhile import Rows, one_worker, seconds, someone_reading
from tests.support.server import has_ended, wait_for, worker_of

STALLED = 200
PICTURE = f"{'0' * 32}.webp"


def stalled_browsers(scale: float) -> Rows:
    settings.PICTURES_DIR.mkdir(exist_ok=True)
    (settings.PICTURES_DIR / PICTURE).write_bytes(bytes(30_000_000))
    with one_worker() as server, someone_reading(server) as figures, ExitStack() as browsers:
        for _ in range(STALLED):
            browsers.enter_context(stalled_form(server.port))
            browsers.enter_context(paused_download(server.port, f"/pictures/{PICTURE}"))
        time.sleep(3)
    yield f"{STALLED} forms stop halfway and {STALLED} downloads are paused", figures


def dying_workers(scale: float) -> Rows:
    gaps = []
    with one_worker() as server:
        for _ in range(3):
            worker = wait_for(lambda: worker_of(server))
            worker.kill()
            gaps.append(seconds(lambda worker=worker: wait_for(lambda: has_ended(worker) and worker_of(server))))
        assert server.visitor("/s/reading/").submit().cards
    yield "the worker is killed three times", {"worst_gap_s": max(gaps)}


def hung_database(scale: float) -> Rows:
    if not DATABASE:
        yield "skipped, since it needs PostgreSQL", {}
        return
    with HangingDatabase(DATABASE["DATABASE_URL"]) as database, one_worker(DATABASE_URL=database.url) as server:
        visitors = [server.visitor("/s/reading/").submit() for _ in range(50)]
        database.answering.clear()
        with ThreadPoolExecutor(len(visitors)) as pool:
            waits = pool.map(lambda visitor: seconds(visitor.open), visitors)
            health = requests.get(f"{server.url}/health/", timeout=120)
            worst = max(waits)
        assert health.status_code == 503
        assert all("Not saved" in visitor.text for visitor in visitors)
    figures = {"worst_not_saved_s": worst, "failing_health_s": round(health.elapsed.total_seconds(), 3)}
    yield f"{len(visitors)} readers click while PostgreSQL hangs", figures
