"""What comes out: results, exports, backups and offline evaluations."""

import random
import time
from functools import partial

import pandas as pd
from django.db import connection
from django.utils import timezone

from benchmarks.article_files import write_clicks
from benchmarks.features.collections import ARTICLES, CLICKS
from benchmarks.features.running import BASE, large_study
from benchmarks.features.sweep import FILES, Sweep
from benchmarks.harness import Cost, cpu_seconds_of, server
from benchmarks.researcher import Researcher
from studies.analysis import analyze, crossover, read_export
from studies.exports.formats import FORMATS
from studies.lifecycle.steering import close
from studies.models import Job


def results(sweep: Sweep) -> None:
    close(large_study(sweep), None, timezone.now())
    for path in ("results/", "power/", "export/download/ratings/"):
        sweep.time(f"{path} on a new server", partial(_on_new_server, BASE + path))
    sweep.client.get(f"{BASE}results/")  # starts the sidecar
    sweep.pages(BASE, "results/ results/report.html results/tables.tex power/")
    for line in ("analyze large", "analyze large --json", "analyze large --latex"):
        sweep.command(line)
    table = _two_periods(200 * sweep.scale)
    sweep.call("crossover, as a library call", lambda: crossover(table, treatment="F", control="S"))


def _on_new_server(path: str) -> Cost:
    """Its worker has yet to start a sidecar, which loads pandas, scipy and statsmodels."""
    with server() as running:
        researcher, earlier = Researcher(running), running.family
        started, before = time.perf_counter(), cpu_seconds_of(earlier)
        researcher.get(path)
        seconds, cpu = time.perf_counter() - started, cpu_seconds_of(running.family) - before
        [sidecar] = (each for each in running.family if each.parent() in earlier[1:])
        note = f"the worker {sidecar.parent().memory_info().rss / 1e6:.0f} MB"
        return Cost(seconds, cpu, f"{note}, its sidecar {sidecar.memory_info().rss / 1e6:.0f} MB")


def _two_periods(participants: int) -> pd.DataFrame:
    draw = random.Random(0)
    rows = [(who, n + 1, "FS"[(who + n) % 2], draw.gauss()) for who in range(participants) for n in range(2)]
    return pd.DataFrame(rows, columns=["participant", "period", "condition", "outcome"])


def exports(sweep: Sweep) -> None:
    large_study(sweep)
    sweep.pages(BASE, "export/ export/download/ export/download/clicks/")
    for name in FORMATS:
        sweep.page(f"the ratings as {name}, or the offer of a job", f"{BASE}export/download/ratings/?format={name}")
    sweep.post("prepare the clicks", f"{BASE}export/download/clicks/")
    sweep.page("fetch them", Job.objects.get().next_url)
    for name, each in FORMATS.items():
        out = f"{name}{each.suffix if each.holds_many_tables else '.zip'}"
        sweep.command(f"export_study large --format {name} --out {out}", writing=True)
    sweep.call("read_export and analyze, as library calls", lambda: analyze(read_export(FILES / "csv.zip")))


def backups(sweep: Sweep) -> None:
    large_study(sweep)
    sweep.command("backup --out backup.zip", writing=True)
    connection.close()
    sweep.command("restore backup.zip")


def evaluate(sweep: Sweep) -> None:
    write_clicks(FILES / "clicks.csv", ARTICLES * sweep.scale, CLICKS * sweep.scale)
    sweep.command("evaluate clicks.csv --methods trending")
    sweep.command("evaluate clicks.csv --report report.html")
