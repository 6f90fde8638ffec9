"""Taking jobs from the table, oldest first, and recording how each one ended."""

import logging
import time
from collections import Counter
from collections.abc import Collection
from pkgutil import resolve_name

from django.db import DatabaseError, close_old_connections, connection
from django.utils import timezone

from studies import full_disk
from studies.models import Feed, Job, JobError

logger = logging.getLogger(__name__)

# By name, so that pandas and the like are imported only when a job needs them.
HANDLERS = {
    "import-articles": "studies.newsroom.jobs:import_articles",
    "import-clicks": "studies.newsroom.jobs:import_clicks",
    "change-language": "studies.newsroom.jobs:change_language",
    "refresh-feed": "studies.newsroom.jobs:refresh_feed",
    "fetch-pictures": "studies.newsroom.jobs:fetch_pictures",
    "simulate": "studies.simulation.jobs:run",
    "export": "studies.exports.jobs:run",
}

MOST_AT_ONCE, MOST_OF_A_KIND = 8, 3
FULL_DISK_RETRY_SECONDS = 2

INTERRUPTED = "The server stopped before this had finished, so it may be partly done. Please start it again."


def run_waiting() -> None:
    """One after another, in this process."""
    while job := claim_next():
        _run(job)


def run_claimed(pk: int) -> None:
    if job := Job.objects.filter(pk=pk, state=Job.State.RUNNING).first():
        _run(job)


def claim_next(beside: Collection[Job] = ()) -> Job | None:
    """The oldest that can run beside those. Jobs that change the same thing keep their order."""
    waiting, kinds = Job.objects.filter(state=Job.State.WAITING), Counter(job.kind for job in beside)
    busy = set(map(_subject, beside))
    for job in waiting.order_by("id") if len(beside) < MOST_AT_ONCE else ():
        subject = _subject(job)
        is_free = subject not in busy and kinds[job.kind] < MOST_OF_A_KIND
        if is_free and waiting.filter(pk=job.pk).update(state=Job.State.RUNNING):
            job.state = Job.State.RUNNING
            return job
        busy.add(subject)
    return None


def fail_interrupted(except_for: Collection[Job] = ()) -> None:
    """Not retried: the job itself may be what ended the process."""
    running = Job.objects.filter(state=Job.State.RUNNING).exclude(pk__in=[job.pk for job in except_for])
    running.update(state=Job.State.FAILED, message=INTERRUPTED, finished_at=timezone.now())


def _subject(job: Job) -> tuple[str, object]:
    """What it changes. An export changes nothing."""
    if "feed" in job.arguments:
        return "collection", Feed.objects.filter(pk=job.arguments["feed"]).values_list("collection", flat=True).first()
    if "collection" in job.arguments:
        return "collection", job.arguments["collection"]
    return ("job", job.pk) if job.kind == "export" else (job.kind, job.study_id)


def _run(job: Job) -> None:
    try:
        resolve_name(HANDLERS[job.kind])(job)
        job.state, job.progress = Job.State.DONE, 1
    except JobError as error:
        job.state, job.message = Job.State.FAILED, str(error)
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        job.state = Job.State.FAILED
        job.message = f"Something went wrong on the server ({type(error).__name__}). Its log has more on job {job.pk}."
        if full_disk.is_full_disk(error):
            job.message = full_disk.MESSAGE
        if not connection.in_atomic_block:
            close_old_connections()
    _record_outcome(job)


def _record_outcome(job: Job) -> None:
    """On a full disk it waits for room, or the job would later pass for one that the server cut short."""
    outcome = {name: getattr(job, name) for name in ("state", "progress", "message", "next_url")}
    while True:
        try:
            # An update, since the job goes when its study is deleted, and saving would bring it back.
            Job.objects.filter(pk=job.pk).update(finished_at=timezone.now(), **outcome)
            return
        except DatabaseError as error:
            if not full_disk.is_full_disk(error):
                raise
            time.sleep(FULL_DISK_RETRY_SECONDS)
