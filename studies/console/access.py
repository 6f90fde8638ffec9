"""Who may see what in the console."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from studies.lifecycle.blinding import is_blinded, record_look
from studies.lifecycle.team import may_manage
from studies.models import Cohort, Job, Study

View = Callable[..., HttpResponse]

RESEARCHERS_PATHS = ("/console/", "/admin/")


def researcher(request: HttpRequest) -> User:
    """For views behind login_required."""
    assert isinstance(request.user, User)
    return request.user


def study_for(request: HttpRequest, slug: str) -> Study:
    """A study that they may not see is as absent as one that does not exist."""
    return get_object_or_404(Study.visible_to(researcher(request)), slug=slug)


def require_manager(request: HttpRequest, study: Study) -> Study:
    if not may_manage(study, researcher(request)):
        raise PermissionDenied
    return study


def job_for(request: HttpRequest, pk: str) -> Job:
    """Someone who has left a study's team no longer sees its jobs, even those that they started."""
    user = researcher(request)
    theirs = Q(study__in=Study.visible_to(user)) | Q(study=None, owner=user)
    return get_object_or_404(Job.objects.all() if user.is_superuser else Job.objects.filter(theirs), pk=pk)


def cohort_for(request: HttpRequest, study: Study) -> Cohort | None:
    """The one that ?cohort= picks, or else the real one. Pilot and simulated data appear only when asked for."""
    chosen = request.GET.get("cohort", "")
    if not chosen:
        return study.cohort(Cohort.Kind.REAL)
    for cohort in study.reported_cohorts():
        if str(cohort.pk) == chosen:
            return cohort
    raise Http404


def required_cohort(request: HttpRequest, slug: str) -> Cohort:
    cohort = cohort_for(request, study_for(request, slug))
    if cohort is None:
        raise Http404
    return cohort


def may_show_effects(request: HttpRequest, cohort: Cohort, how: str) -> bool:
    """Each look at a running study takes its own POST, and is logged."""
    if not is_blinded(cohort):
        return True
    if request.method == "POST":
        record_look(cohort, researcher(request), how)
    return request.method == "POST"
