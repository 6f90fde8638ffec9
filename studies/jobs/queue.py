"""Taking jobs from the table, oldest first, and recording how each one ended."""

import logging
from pkgutil import resolve_name

from django.db import close_old_connections, connection
from django.utils import timezone

from studies.models import Job, JobError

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

INTERRUPTED = "The server stopped before this had finished, so it may be partly done. Please start it again."


def run_waiting() -> None:
    while run_next():
        pass


def run_next() -> bool:
    """Whether there was one."""
    waiting = Job.objects.filter(state=Job.State.WAITING)
    job = waiting.order_by("id").first()
    if job and waiting.filter(pk=job.pk).update(state=Job.State.RUNNING):
        job.state = Job.State.RUNNING
        _run(job)
    return job is not None


def fail_interrupted() -> None:
    """Not retried: the job itself may be what ended the process."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    running.update(state=Job.State.FAILED, message=INTERRUPTED, finished_at=timezone.now())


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
        if not connection.in_atomic_block:
            close_old_connections()
    # An update, since the job goes when its study is deleted, and saving would bring it back.
    outcome = {name: getattr(job, name) for name in ("state", "progress", "message", "next_url")}
    Job.objects.filter(pk=job.pk).update(finished_at=timezone.now(), **outcome)
