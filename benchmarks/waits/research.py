"""What researchers do to their studies."""

import time
from functools import partial

from django.utils import timezone

from benchmarks.gaze import LISTS_AN_HOUR, tracked_session
from benchmarks.harness import HOME, time_command
from benchmarks.large_study import fill
from benchmarks.load import READING, open_study
from benchmarks.researcher import Researcher
from benchmarks.waits.meanwhile import Rows, during, one_worker, someone_reading
from studies.models import Cohort, Job, Study
from studies.participation.traces.clearing import clear_traces
from tests.support.server import wait_for
from tests.support.studies import make_study
from tests.support.trackers import pro_lab

LARGE = "/console/studies/large/"
REBUILDING_SECONDS = 10  # long enough for a large graph's successor to be built and take over


def a_short_job(scale: float) -> Rows:
    with one_worker() as server, someone_reading(server) as figures:
        for slug in ("first", "second", "third"):
            open_study(slug, "phase-swap", **READING)
            arguments = {"participants": 5000, "seed": 1}
            long = Job.objects.create(kind="simulate", study=Study.objects.get(slug=slug), arguments=arguments)
        wait_for(lambda: Job.objects.get(pk=long.pk).state != Job.State.WAITING)
        time.sleep(10)
        real = Cohort.objects.get(study__slug="reading")
        export = Job.objects.create(kind="export", study=real.study, arguments={"cohort": real.pk, "request": {}})
        wait_for(lambda: Job.objects.get(pk=export.pk).state != Job.State.WAITING)
        figures["export_started_s"] = round((timezone.now() - export.created_at).total_seconds(), 2)
        wait_for(lambda: Job.objects.get(pk=export.pk).state == Job.State.DONE)
        figures["export_done_s"] = round((timezone.now() - export.created_at).total_seconds(), 2)
    Job.objects.all().delete()
    yield "an export starts beside three of the largest dry runs", figures


def deleting_a_draft(scale: float) -> Rows:
    exposures = int(200_000 * scale)
    dry_run = fill("draft", exposures=exposures, participants=exposures // 100)
    Cohort.objects.filter(pk=dry_run.pk).update(kind=Cohort.Kind.SIMULATED, note="A large dry run.")
    with one_worker() as server:
        delete = partial(Researcher(server).submit, "/console/studies/draft/design/delete/")
        yield f"a draft with a dry run of {exposures:,} exposures is deleted", during(delete, server)


def gaze(scale: float) -> Rows:
    participant, scan = tracked_session(lists=int(LISTS_AN_HOUR * scale))
    file = pro_lab(HOME / "gaze.txt", scan)
    what = f"{len(scan.fixations):,} fixations are imported"
    with one_worker() as server:
        command = partial(time_command, "import_gaze", "study", file, "--participant", participant.code)
        yield f"{what} by the command", during(command, server)
        page = f"/console/studies/study/gaze/participants/{participant.code}/"
        yield f"{what} again, in the console", during(partial(Researcher(server).submit, page, file=file), server)


def a_large_study(scale: float) -> Rows:
    """About 100,000 clicks on 10,000 articles. The reader is one of its own."""
    cohort = fill(exposures=int(1_000_000 * scale), participants=int(2_000 * scale), articles=10_000, **READING)
    first, second = cohort.collection.articles.order_by("id")[:2]
    articles = f"/console/collections/{cohort.collection_id}/articles/"
    started = time.perf_counter()
    with one_worker() as server:
        starting = {"clicks": cohort.click_sequence, "starting_s": round(time.perf_counter() - started, 1)}
        researcher, meanwhile = Researcher(server), partial(during, server=server, slug="large")

        def erase(people: int) -> None:
            for person in cohort.participants.order_by("id")[:people]:
                researcher.submit(f"{LARGE}monitor/participants/{person.code}/erase/")
            clear_traces()  # as the runner would, up to a minute later

        yield "the server has just been restarted", starting | meanwhile(lambda: None)
        changes = {
            "an article is edited": lambda: researcher.submit(f"{articles}{first.pk}/", title="Corrected"),
            "an article is taken down": lambda: researcher.submit(
                f"{articles}{second.pk}/", state="retracted", take_down="yes"
            ),
            "a participant is erased": lambda: erase(1),
            "twenty more are erased": lambda: erase(20),
        }
        for what, change in changes.items():
            yield what, meanwhile(change, settling=REBUILDING_SECONDS * scale)
        pages = ("monitor/", "monitor/participants/", "monitor/payments.csv", "export/")
        yield "its monitor and lists are opened", meanwhile(lambda: [researcher.get(LARGE + page) for page in pages])
        yield "it is exported in the console", meanwhile(lambda: researcher.post(f"{LARGE}export/download/"))
        yield "the site is backed up", meanwhile(lambda: time_command("backup", "--out", HOME / "backup.zip"))

        evidence = {"background": "study", "study": "large"}
        draft = make_study(
            "phase-swap", "next", collection="large", evidence=evidence, conditions=READING["conditions"]
        )
        for what, path in {"previewed": "design/preview/", "opened": "launch/open/"}.items():
            press = partial(researcher.post, f"/console/studies/next/{path}", revision=draft.revision)
            figures = meanwhile(press, settling=REBUILDING_SECONDS * scale)
            yield f"a study with its clicks as the background is {what}", figures
        assert draft.cohort(Cohort.Kind.REAL)
