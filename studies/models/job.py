"""Long work, done by the runner that `serve` starts."""

from django.conf import settings
from django.db import models
from django.utils import timezone

STOPPED = "This was stopped before it had finished."


class JobError(Exception):
    """A failure whose message is meant for the researcher."""


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=40, help_text="A key of studies.jobs.HANDLERS.")
    title = models.CharField(max_length=300)
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="jobs")
    study = models.ForeignKey("Study", models.CASCADE, null=True, related_name="jobs")
    state = models.CharField(max_length=7, choices=State, default=State.WAITING, db_index=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    message = models.TextField(blank=True, help_text="The handler's summary, or why it failed.")
    next_url = models.CharField(max_length=300, blank=True, help_text="Where its result is.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    @property
    def is_over(self) -> bool:
        return self.state in (Job.State.DONE, Job.State.FAILED)

    @classmethod
    def unfinished(cls) -> "models.QuerySet[Job]":
        return cls.objects.filter(state__in=(cls.State.WAITING, cls.State.RUNNING))

    def report(self, done: int, total: int) -> None:
        """Raises JobError if the job has been stopped, or deleted with its study."""
        progress = min(done / max(total, 1), 1)
        if abs(progress - self.progress) >= 0.02:
            self.progress = progress
            if not Job.objects.filter(pk=self.pk).exclude(state=Job.State.FAILED).update(progress=progress):
                raise JobError(STOPPED)


class Lease(models.Model):
    """The one row that says which runner may take jobs, and until when."""

    holder = models.CharField(max_length=100)
    until = models.DateTimeField()
