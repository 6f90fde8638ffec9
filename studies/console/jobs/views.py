"""A job's progress, for its owner and its study's team."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from studies.console.access import job_for
from studies.full_disk import home_is_full
from studies.models import Job, Lease
from studies.models.job import STOPPED


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def job(request: HttpRequest, pk: str) -> HttpResponse:
    found, unfinished = job_for(request, pk), Job.unfinished()
    if request.method == "POST":
        unfinished.filter(pk=pk).update(state=Job.State.FAILED, message=STOPPED, finished_at=timezone.now())
        return redirect("console:job", pk)
    context = {
        "job": found,
        "percent": round(found.progress * 100),
        "ahead": unfinished.filter(pk__lt=pk).count(),
        "has_runner": Lease.objects.filter(until__gt=timezone.now()).exists(),
        "disk_is_full": home_is_full(),
    }
    return render(request, "console/jobs/job.html", context)
