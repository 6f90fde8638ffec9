"""What these pages share: the study's time zone, links that keep the cohort, and asking before an act."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from studies.console.access import View, study_for
from studies.lifecycle.steering import Refused
from studies.models import Cohort, Study


def show(request: HttpRequest, template: str, study: Study, tab: str, **context: Any) -> HttpResponse:
    zone = study.design["time_zone"]
    with timezone.override(ZoneInfo(zone)):
        context |= {"study": study, "tab": tab, "zone": zone}
        response = render(request, f"console/running/{template}.html", context)
    add_never_cache_headers(response)
    return response


def cohort_url(name: str, cohort: Cohort, *args: str, **query: str) -> str:
    return reverse(f"console:{name}", args=[cohort.study.slug, *args], query={"cohort": cohort.pk, **query})


def confirm(
    request: HttpRequest, study: Study, tab: str, question: str, effects: Sequence[str], button: str, back: str
) -> HttpResponse:
    """A page whose one button posts to its own address."""
    return show(request, "confirm", study, tab, question=question, effects=effects, button=button, back=back)


def attempt(request: HttpRequest, act: Callable[[], object], done: str, back: str) -> HttpResponse:
    try:
        act()
    except Refused as reason:
        messages.error(request, str(reason))
    else:
        messages.success(request, done)
    return redirect(back)


def button_of(tab: str) -> Callable[[View], View]:
    """For a view that only a button on that tab posts to. A GET, as after signing in again, leads back there."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def page(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            if request.method == "POST":
                return view(request, slug, **arguments)
            study_for(request, slug)
            messages.info(request, "Nothing was changed. If you pressed a button before signing in, press it again.")
            if "code" in arguments:
                return redirect(f"console:{tab}", slug, arguments["code"])
            return redirect(f"console:{tab}", slug)

        return page

    return decorate
