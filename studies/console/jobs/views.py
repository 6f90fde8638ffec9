"""A job's progress, for its owner and its study's team."""

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from studies.console.access import researcher
from studies.full_disk import home_is_full
from studies.models import Job, Lease, Study
from studies.models.job import STOPPED


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def job(request: HttpRequest, pk: str) -> HttpResponse:
    user = researcher(request)
    # Someone who has left a study's team no longer sees its jobs, even those that they started.
    theirs = Q(study__in=Study.visible_to(user)) | Q(study=None, owner=user)
    found = get_object_or_404(Job.objects.all() if user.is_superuser else Job.objects.filter(theirs), pk=pk)
    unfinished = Job.unfinished()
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
