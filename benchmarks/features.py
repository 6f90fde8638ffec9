"""Times the commands, console pages and admin lists, at the usual size and at ten times it.

    python -m benchmarks.features ARTICLES.jsonl [--scales 1 10] [--skip PATTERN]

The usual size is 200 participants with 500 exposures each, 2,000 articles and a log of 10,000 clicks. Commands run as
processes, start-up included. Pages go through Django's test client, and give the best of three unless they are slow.
"""

import re
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import requests
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.article_files import HELP, Record, read_articles, write_articles, write_clicks
from benchmarks.harness import HOME, Cost, create_database, parser, server, time_command
from benchmarks.large_study import fill
from newsexplain.assets import collect_assets
from studies.exports.formats import FORMATS
from studies.jobs import run_waiting
from studies.models import Cohort, Collection, Job, Study
from studies.newsroom.sources.uploads import keep_upload

Tasks = Iterator[tuple[str, Callable[[], Cost]]]
FILES = HOME / "benchmark"
SLOW_SECONDS = 0.7
SITE_PAGES = "console/ console/new/ console/account/ console/collections/ admin/ admin/auth/user/ admin/studies/study/"
COLLECTION_PAGES = ". ?q=earthquake ?page=20 import/ clicks/ feeds/ settings/ download/"
DRAFT_PAGES = """. launch/ power/ dry-run/ design/checks/ design/basics/ design/pool/ design/evidence/
    design/recruitment/ design/analysis/ design/yaml/ design/protocol.yaml design/wording/ design/groups/
    design/conditions/explained/ design/new-step/ design/steps/phase-1/ design/delete/"""
STUDY_PAGES = """. launch/ team/ power/ monitor/ monitor/overview/ monitor/activity/ monitor/participants/?q=B
    monitor/payments.csv monitor/assignments.csv export/ export/download/ export/download/ratings/
    export/download/clicks/"""
RESULTS_PAGES = "results/ results/report.html results/tables.tex"


def time_request(client: Client, path: str, form: dict[str, object] | None = None) -> Cost:
    """A job that the request starts is part of its cost."""
    started, cpu = time.perf_counter(), time.process_time()
    with CaptureQueriesContext(connection) as queries:
        response = client.get(path) if form is None else client.post(path, form)
        response.getvalue()
    note = f"{len(queries)} queries"
    if form is not None and Job.objects.filter(state=Job.State.WAITING).exists():
        note = f"a job, answered in {time.perf_counter() - started:.2f} s"
        run_waiting()
    cost = Cost(time.perf_counter() - started, time.process_time() - cpu, note)
    if response.status_code != (200 if form is None else 302) or Job.objects.filter(state=Job.State.FAILED).exists():
        raise SystemExit(f"{path} gave {response.status_code}, or its job failed")
    return cost


def time_page(client: Client, path: str) -> Cost:
    first = time_request(client, path)
    return first if first.seconds > SLOW_SECONDS else min(first, *(time_request(client, path) for _ in range(2)))


def time_new_worker(client: Client, path: str) -> Cost:
    """Through the real server, whose worker has yet to load pandas, scipy and statsmodels."""
    with server() as running, requests.Session() as session:
        session.trust_env = False
        session.cookies.update({name: morsel.value for name, morsel in client.cookies.items()})
        session.get(f"{running.url}/console/", timeout=60)
        started, before = time.perf_counter(), sum(sum(each.cpu_times()[:2]) for each in running.family)
        if session.get(running.url + path, timeout=120, allow_redirects=False).status_code != 200:
            raise SystemExit(f"{path} did not open")
        seconds, cpu = time.perf_counter() - started, sum(sum(each.cpu_times()[:2]) for each in running.family)
        return Cost(seconds, cpu - before, f"{max(each.memory_info().rss for each in running.family) / 1e6:.0f} MB")


def command(line: str, writing: bool = False) -> tuple[str, Callable[[], Cost]]:
    """A word with a suffix names a file in FILES."""
    words = (FILES / word if "." in word else word for word in line.split())
    return line, partial(time_command, *words, writing=writing)


def pages(client: Client, label: str, base: str, paths: str) -> Tasks:
    for path in paths.split():
        yield f"{label} {path}", partial(time_page, client, base + path.removeprefix("."))


def newsroom(client: Client, articles: list[Record], scale: int) -> Tasks:
    for suffix in ("csv", "xlsx", "jsonl"):
        write_articles(FILES / f"news.{suffix}", articles, 2000 * scale)
        yield command(f"import_articles news.{suffix} --collection {suffix}")
    write_clicks(FILES / "clicks.csv", 2000 * scale, 10_000 * scale)
    yield command("import_clicks clicks.csv --collection csv")
    yield command("export_articles csv --out exported.jsonl")
    collection = Collection.objects.get(name="csv")
    base, article = f"/console/collections/{collection.pk}/", collection.articles.earliest("id")
    yield from pages(client, "collection", base, COLLECTION_PAGES)
    yield "collection article", partial(time_page, client, f"{base}articles/{article.pk}/")
    upload = keep_upload("news.csv", [(FILES / "news.csv").read_bytes()])
    yield "collection import preview", partial(time_page, client, f"{base}import/{upload}/")
    yield (
        "collection import again",
        partial(time_request, client, f"{base}import/{upload}/", {"import": "yes", "time_zone": "UTC"}),
    )
    spare = f"/console/collections/{Collection.objects.get(name='jsonl').pk}/settings/"
    yield "collection change language", partial(time_request, client, spare, {"language": "de"})
    yield "collection delete", partial(time_request, client, spare, {"delete": "yes", "name": "jsonl"})


def drafting(client: Client, scale: int) -> Tasks:
    yield command("new_study draft --design phase-swap --collection csv --background log")
    yield command("dump_study draft")
    (FILES / "copy.yaml").write_bytes(
        client.get("/console/studies/draft/design/protocol.yaml").getvalue().replace(b"slug: draft", b"slug: copy")
    )
    yield command("load_study copy.yaml")
    base = "/console/studies/draft/"
    yield from pages(client, "draft", base, DRAFT_PAGES)
    yield "draft start a preview", partial(time_request, client, f"{base}design/preview/", {})
    yield "draft start a pilot", partial(time_request, client, f"{base}launch/pilot/", {})
    revision = {"revision": Study.objects.get(slug="draft").revision}
    yield "draft open", partial(time_request, client, f"{base}launch/open/", revision)
    assert Study.objects.get(slug="draft").state == "open"
    time_command("new_study", "dry", "--design", "phase-swap-short", "--collection", "csv")
    yield "simulate, a tenth as many", partial(time_command, "simulate", "dry", "--participants", 20 * scale)


def running(client: Client, scale: int) -> Tasks:
    cohort = fill(exposures=100_000 * scale, participants=200 * scale, articles=2000 * scale)
    base = "/console/studies/large/"
    person = f"{base}monitor/participants/{cohort.participants.earliest('id').code}/"
    yield from pages(client, "site", "/", SITE_PAGES)
    yield from pages(client, "study", base, STUDY_PAGES)
    yield "study participant", partial(time_page, client, person)
    yield "study erase a participant", partial(time_request, client, f"{person}erase/", {"confirmed": "yes"})
    yield "study close", partial(time_request, client, f"{base}launch/close/", {"confirmed": "yes"})
    assert Cohort.objects.filter(pk=cohort.pk, state=Cohort.State.CLOSED, erasures=1).exists()
    yield "study results/ in a new worker", partial(time_new_worker, client, f"{base}results/")
    yield from pages(client, "study", base, RESULTS_PAGES)
    yield command("analyze large")
    for name, form in FORMATS.items():
        if form.is_installed:
            yield command(f"export_study large --format {name} --out {name}.zip", writing=True)
    yield command("backup --out backup.zip", writing=True)
    connection.close()
    yield command("restore backup.zip")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("articles", type=Path, help=HELP)
    options.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    options.add_argument("--skip", metavar="PATTERN", help="leave out the tasks that match, such as 'format xlsx'")
    given = options.parse_args()
    articles, seconds = read_articles(given.articles), defaultdict(list)
    create_database()
    collect_assets()
    for scale in given.scales:
        call_command("flush", interactive=False)
        FILES.mkdir()
        client = Client(SERVER_NAME="localhost")
        client.force_login(User.objects.create_superuser("admin"))
        for tasks in (newsroom(client, articles, scale), drafting(client, scale), running(client, scale)):
            for name, task in tasks:
                if not (given.skip and re.search(given.skip, name)):
                    seconds[name].append((cost := task()).seconds)
                    growth = f"; {cost.seconds / seconds[name][0]:.1f} times the first" if seconds[name][1:] else ""
                    print(f"×{scale} {name}: {cost}{growth}", flush=True)
        shutil.rmtree(FILES)


if __name__ == "__main__":
    main()
