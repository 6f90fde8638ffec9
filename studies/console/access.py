"""Who may see what in the console."""

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from studies.models import Cohort, Study


def researcher(request: HttpRequest) -> User:
    """For views behind login_required."""
    assert isinstance(request.user, User)
    return request.user


def study_for(request: HttpRequest, slug: str) -> Study:
    """A study that they may not see is as absent as one that does not exist."""
    return get_object_or_404(Study.visible_to(researcher(request)), slug=slug)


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
