"""The list of studies, and one study's design on a page."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studies.console.access import study_for


@login_required
def studies(request: HttpRequest) -> HttpResponse:
    return render(request, "console/base.html")


@login_required
def design(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "console/study.html", {"study": study_for(request, slug), "tab": "design"})
