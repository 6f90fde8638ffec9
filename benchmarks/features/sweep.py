"""Timing one page, form or command, and printing how its cost has grown."""

import re
import time
from collections.abc import Callable
from typing import Any

import psutil
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.urls import resolve

from benchmarks.article_files import Record
from benchmarks.harness import HOME, Cost, cpu_seconds_of, time_command
from benchmarks.researcher import main_form
from studies.jobs import run_waiting
from studies.models import Job, Study

FILES = HOME / "benchmark"
SLOW_SECONDS = 0.7


def cpu_seconds() -> float:
    """With the sidecar's."""
    return time.process_time() + cpu_seconds_of(psutil.Process().children())


class Sweep:
    def __init__(self, articles: list[Record], skip: str | None) -> None:
        self.articles, self._skip = articles, skip
        self.reached: set[str] = set()  # names of views and commands
        self.redirect = ""  # where the last form led
        self._first: dict[str, float] = {}

    def begin(self, part: str, scale: int) -> None:
        self._part, self.scale, self.client = part, scale, Client(SERVER_NAME="localhost")
        self.admin = User.objects.create_superuser("admin")
        self.client.force_login(self.admin)

    def time(self, name: str, task: Callable[[], Cost]) -> None:
        name = f"{self._part}: {name}"
        if not (self._skip and re.search(self._skip, name)):
            cost = task()
            growth = f"; {cost.seconds / self._first[name]:.1f} times the first" if name in self._first else ""
            self._first.setdefault(name, cost.seconds)
            print(f"×{self.scale} {name}: {cost}{growth}", flush=True)

    def command(self, line: str, name: str = "", writing: bool = False) -> None:
        """A word with a suffix names a file in FILES."""
        words = [FILES / word if "." in word else word for word in line.split()]
        self.reached.add(str(words[0]))
        self.time(name or line, lambda: time_command(*words, writing=writing))

    def call(self, name: str, action: Callable[[], object]) -> None:
        def cost() -> Cost:
            cpu, started = time.process_time(), time.perf_counter()
            action()
            return Cost(time.perf_counter() - started, time.process_time() - cpu, "in this process")

        self.time(name, cost)

    def page(self, name: str, path: str) -> None:
        def best() -> Cost:
            first = self._request(path)
            return first if first.seconds > SLOW_SECONDS else min(first, self._request(path), self._request(path))

        self.time(name, best)

    def pages(self, base: str, paths: str) -> None:
        for path in paths.split():
            self.page(path, base + path.removeprefix("."))

    def post(self, name: str, path: str, form: dict[str, Any] | None = None, status: int = 302) -> None:
        self.time(name, lambda: self._request(path, form or {}, status))

    def press(self, name: str, path: str, **button: str) -> None:
        """A button of the builder, which sends the revision of the study that it was shown for."""
        study = Study.objects.get(slug=resolve(path).kwargs["slug"])
        self.post(name, path, {"revision": study.revision, **button})

    def submit(self, name: str, path: str, /, **typed: Any) -> None:
        """Times a page, and then sending its main form with these changes."""
        self.page(f"{name} (the page)", path)
        self.post(name, path, main_form(self.client.get(path).content) | typed)

    def _request(self, path: str, form: dict[str, Any] | None = None, status: int = 200) -> Cost:
        """A job that the request starts is part of its cost."""
        queries = []

        def counting(execute: Callable[..., object], sql: str, *rest: object) -> object:
            queries.append(sql)  # Django's own log fills in the values, which can take longer than the query
            return execute(sql, *rest)

        cpu, started = cpu_seconds(), time.perf_counter()
        with connection.execute_wrapper(counting):
            response = self.client.get(path) if form is None else self.client.post(path, form)
            response.getvalue()
        note, seconds = f"{len(queries)} queries", time.perf_counter() - started
        if form is not None and Job.objects.filter(state=Job.State.WAITING).exists():
            note = f"a job, answered in {seconds:.2f} s"
            run_waiting()
            seconds = time.perf_counter() - started
        cost = Cost(seconds, cpu_seconds() - cpu, note)
        refusals = [str(each) for each in messages.get_messages(response.wsgi_request) if each.level == messages.ERROR]
        refusals += Job.objects.filter(state=Job.State.FAILED).values_list("message", flat=True)
        if response.status_code != status or refusals:
            raise SystemExit(f"{path} gave {response.status_code}. {' '.join(refusals)}")
        self.reached.add(response.resolver_match.view_name)
        self.redirect = response.get("Location", "")
        return cost
