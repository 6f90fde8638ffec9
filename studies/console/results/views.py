"""The results page and its two downloads."""

from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from studies.analysis.exploring import Attempt, CannotExplore, moderators_to_try, outcomes_to_try, replanned
from studies.chart_pages import chart_page
from studies.console.access import cohort_for, may_show_effects, required_cohort, study_for
from studies.console.attachments import attached
from studies.console.sidecar import sidecar
from studies.lifecycle.blinding import early_looks, is_blinded
from studies.lifecycle.results import load
from studies.models import Cohort

REPORT_STYLES = ("bootstrap/css/bootstrap.min.css", "css/tokens.css", "css/console.css", "css/results.css")
REPORT_SCRIPTS = ("plotly/plotly.min.js", "js/charts.js")


@login_required
@never_cache
@chart_page
def results(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    cohort = cohort_for(request, study)
    context: dict[str, Any] = {"study": study, "cohort": cohort, "tab": "results"}
    if cohort and may_show_effects(request, cohort, "results page"):
        attempt, token = _attempt(request, cohort), get_token(request)
        findings = sidecar.run(
            _rendered, "findings.html", cohort, attempt, study=study, csrf_token=token, is_report=False
        )
        context |= {"findings": findings, "blinded": is_blinded(cohort), "zone": cohort.protocol.time_zone}
        return render(request, "console/results/results.html", context)
    if cohort:
        context |= {"looks": early_looks(cohort), "joined": cohort.participants.count()}
    return render(request, "console/results/hidden.html", context)


@login_required
@never_cache
def report(request: HttpRequest, slug: str) -> HttpResponse:
    """One file that works with no server: its styles and scripts are inside it."""
    cohort = required_cohort(request, slug)
    if not may_show_effects(request, cohort, "report"):
        return redirect("console:results", slug)
    return _as_download(HttpResponse(sidecar.run(_report, cohort, _attempt(request, cohort))), cohort, "report.html")


@login_required
@never_cache
def latex(request: HttpRequest, slug: str) -> HttpResponse:
    cohort = required_cohort(request, slug)
    if not may_show_effects(request, cohort, "LaTeX tables"):
        return redirect("console:results", slug)
    response = HttpResponse(sidecar.run(_latex, cohort, _attempt(request, cohort)), "application/x-tex; charset=utf-8")
    return _as_download(response, cohort, "tables.tex")


def _attempt(request: HttpRequest, cohort: Cohort) -> Attempt:
    """An old link may name what an amendment has removed; the planned results are shown all the same."""
    given = request.POST or request.GET
    attempt = Attempt(given.get("outcome", ""), given.get("moderator", ""))
    try:
        replanned(cohort.protocol, attempt)
    except CannotExplore as error:
        messages.warning(request, str(error))
        return Attempt()
    return attempt


def _report(cohort: Cohort, attempt: Attempt) -> str:
    scripts = _joined(REPORT_SCRIPTS).replace("</script", r"<\/script")
    return _rendered("report.html", cohort, attempt, styles=_joined(REPORT_STYLES), scripts=scripts)


def _latex(cohort: Cohort, attempt: Attempt) -> str:
    from studies.analysis.results import analyze
    from studies.analysis.writeup.formats import formatted

    return formatted(analyze(load(cohort), attempt), "latex")


def _rendered(template: str, cohort: Cohort, attempt: Attempt, **context: object) -> str:
    from studies.analysis.results import analyze
    from studies.analysis.writeup import write_up
    from studies.console.results.charts import charts_of

    found = analyze(load(cohort), attempt)
    document, charts = write_up(found), charts_of(found)
    context |= {
        "cohort": cohort,
        "document": document,
        "sections": [(section, charts.get(section.key, [])) for section in document.sections],
        "source": found.source,
        "zone": ZoneInfo(found.protocol.time_zone),
        "blinded": is_blinded(cohort),
        "attempt": attempt,
        "outcomes": outcomes_to_try(found.protocol),
        "moderators": moderators_to_try(found.protocol),
    }
    return render_to_string(f"console/results/{template}", context)


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in names)


def _as_download(response: HttpResponse, cohort: Cohort, name: str) -> HttpResponse:
    if is_blinded(cohort):
        name = f"interim-{name}"
    elif cohort.kind != Cohort.Kind.REAL:
        name = f"{cohort.kind}-{name}"
    return attached(response, f"{cohort.study.slug}-{name}")
