"""Share the predictions out over processes. The results do not depend on how many there are."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any

from recommender import rankers
from recommender.evaluation.experiment import Experiment, Method, ProtocolName
from recommender.evaluation.protocols import Predictions, one_slice, replay, slice_of

Progress = Callable[[int, int], None]
EVENTS_PER_PROCESS = 50

_worker: dict[str, Any] = {}


@dataclass(frozen=True)
class Task:
    protocol: ProtocolName
    methods: list[Method]
    events: list[int]

    def run(self, experiment: Experiment, step: Callable[[], None]) -> Predictions:
        return (replay if self.protocol == "replay" else one_slice)(experiment, self.methods, self.events, step)


def predict_all(experiment: Experiment, jobs: int | None, progress: Progress) -> dict[ProtocolName, Predictions]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    worth_starting = min(cores, len(experiment.events) // EVENTS_PER_PROCESS)
    jobs = max(1, min(jobs or worth_starting, len(experiment.events)))
    batch = [method for method in experiment.methods if rankers()[method.ranker].offline_only]
    tasks = _tasks(experiment, batch, jobs)
    total, done = sum(len(task.events) for task in tasks), count(1)
    if jobs == 1:
        parts = [task.run(experiment, lambda: progress(next(done), total)) for task in tasks]
    else:
        parts = _in_processes(experiment, tasks, jobs, lambda done: progress(done, total))
    found = {protocol: Predictions() for protocol in ("replay", "slices")}
    for task, part in zip(tasks, parts, strict=True):
        found[task.protocol].update(part)
    # A batch method cannot learn click by click, so the replay shows it as refitted for each slice.
    for name in (method.name for method in batch):
        found["replay"].by_method[name] = found["slices"].by_method.get(name, {})
        if name in found["slices"].refusals:
            found["replay"].refusals[name] = found["slices"].refusals[name]
    return {protocol: found[protocol] for protocol in experiment.settings.protocols}


def _tasks(experiment: Experiment, batch: list[Method], jobs: int) -> list[Task]:
    tasks = []
    online = [method for method in experiment.methods if method not in batch]
    if "replay" in experiment.settings.protocols and online:
        # Each process replays the whole log, and predicts its share of the clicks.
        tasks += [Task("replay", online, experiment.events[first::jobs]) for first in range(jobs)]
    if sliced := experiment.methods if "slices" in experiment.settings.protocols else batch:
        groups = groupby(experiment.events, lambda event: slice_of(experiment, event))
        by_slice = [Task("slices", sliced, list(events)) for _, events in groups]
        tasks += sorted(by_slice, key=lambda task: -len(task.events))
    return tasks


def _in_processes(
    experiment: Experiment, tasks: list[Task], jobs: int, progress: Callable[[int], None]
) -> list[Predictions]:
    done, stop = multiprocessing.Value("q", 0), multiprocessing.Event()
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(experiment, done, stop)) as pool:
        futures = [pool.submit(_run, task) for task in tasks]
        try:
            while True:
                finished, waiting = wait(futures, timeout=0.5)
                for future in finished:
                    future.result()
                progress(done.value)
                if not waiting:
                    return [future.result() for future in futures]
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _start_worker(experiment: Experiment, done: Any, stop: Any) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # Or PyTorch takes every core in every process.
    _worker.update(experiment=experiment, done=done, stop=stop)


def _run(task: Task) -> Predictions:
    def step() -> None:
        if _worker["stop"].is_set():
            raise InterruptedError
        with _worker["done"].get_lock():
            _worker["done"].value += 1

    return task.run(_worker["experiment"], step)
