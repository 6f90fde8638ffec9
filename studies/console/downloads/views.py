"""The Export tab. Small files download at once, and large ones are prepared by a job."""

import shutil
from dataclasses import asdict, fields
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_GET, require_http_methods

from studies.console.access import cohort_for, researcher, study_for
from studies.console.downloads.forms import OneTableForm
from studies.console.sidecar import sidecar
from studies.exports import jobs
from studies.exports.formats import FORMATS
from studies.exports.request import Request
from studies.exports.snapshot import ExportError
from studies.exports.tables import tables_of
from studies.lifecycle.blinding import is_blinded, record_look
from studies.models import Cohort, Job, Study
from studies.scratch import scratch_folder

BLOCK_BYTES = 2**18
CONTENT_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".zip": "application/zip",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@login_required
@never_cache
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    return _overview(request, study, cohort_for(request, study))


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def download(request: HttpRequest, slug: str, table: str = "") -> HttpResponseBase:
    """The query says what to export, so that a download can be a link. Only a POST starts a job."""
    study = study_for(request, slug)
    cohort = cohort_for(request, study)
    if cohort is None:
        return redirect("console:export", slug)
    given = _choices(request)
    asked = Request(**(given | {"table": table} if table else given))
    try:
        rows = asked.size(cohort)
        if request.method == "POST":
            return _start_job(request, cohort, asked)
        if rows <= FORMATS[asked.format].rows_at_once:
            is_zip = asked.filename(cohort).endswith((".zip", ".xlsx"))
            send = _at_once if is_zip else gzip_page(_at_once)
            return send(request, cohort, asked)
    except ExportError as error:
        messages.error(request, str(error))
        return _overview(request, study, cohort, given, status=400)
    context = {"study": study, "tab": "export", "cohort": cohort, "what": asked.describe(cohort), "rows": f"{rows:,}"}
    return render(request, "console/downloads/prepare.html", context)


@login_required
@never_cache
@require_GET
def prepared_file(request: HttpRequest, slug: str, pk: str) -> HttpResponseBase:
    study = study_for(request, slug)
    job = get_object_or_404(study.jobs, pk=pk, kind=jobs.KIND)
    cohort, asked = jobs.subject_of(job)
    if cohort is None:
        raise Http404
    if not job.is_over:
        return redirect("console:job", job.pk)
    if path := jobs.file_of(job, timezone.now()):
        _log(request, cohort, asked)
        return _download(path.open("rb"), path)
    messages.warning(request, "That file is gone: it has expired, or someone in it has been erased. Export it again.")
    return _overview(request, study, cohort, status=410)


def _choices(request: HttpRequest) -> dict[str, Any]:
    sent = [(field, value) for field in fields(Request) if (value := request.GET.get(field.name))]
    return {field.name: value == "on" if field.type is bool else value for field, value in sent}


def _overview(
    request: HttpRequest, study: Study, cohort: Cohort | None, given: dict[str, str] | None = None, status: int = 200
) -> HttpResponse:
    context: dict[str, object] = {"study": study, "tab": "export", "cohort": cohort}
    context["switch_path"] = reverse("console:export", args=[study.slug])  # a refusal is shown at a download's address
    if cohort:
        now = timezone.now()
        recent = study.jobs.filter(kind=jobs.KIND, arguments__cohort=cohort.pk, created_at__gt=now - 2 * jobs.LIFETIME)
        files = jobs.files_of(recent, cohort, now)
        context |= {
            "formats": FORMATS,
            "is_blinded": is_blinded(cohort),
            "tables": tables_of(cohort.protocol).values(),
            "form": OneTableForm(cohort.protocol, given or {}),
            "prepared": [job for job in recent.order_by("-id") if not job.is_over or job in files],
        }
    with timezone.override((cohort or study).protocol.time_zone):
        return render(request, "console/downloads/export.html", context, status=status)


def _at_once(request: HttpRequest, cohort: Cohort, asked: Request) -> FileResponse:
    with scratch_folder(settings.HOME, "download-") as folder:
        path = Path(folder, asked.filename(cohort))
        sidecar.run(_export, cohort, asked, path)
        file = TemporaryFile(dir=settings.HOME)  # noqa: SIM115 (it goes when the response closes it)
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)
    _log(request, cohort, asked)
    file.seek(0)
    return _download(file, path)


def _log(request: HttpRequest, cohort: Cohort, asked: Request) -> None:
    """Before any of the file is sent."""
    if is_blinded(cohort):
        record_look(cohort, researcher(request), "export")
    cohort.study.log(researcher(request), "exported", asked.describe(cohort))


def _export(cohort: Cohort, asked: Request, path: Path) -> None:
    from studies.exports.writing import export

    export(cohort, asked, path)


def _start_job(request: HttpRequest, cohort: Cohort, asked: Request) -> HttpResponse:
    same = {"kind": jobs.KIND, "study": cohort.study, "arguments": {"cohort": cohort.pk, "request": asdict(asked)}}
    job = Job.unfinished().filter(**same).first()  # a double click
    job = job or Job.objects.create(**same, title=f"Export of {asked.describe(cohort)}", owner=researcher(request))
    return redirect("console:job", job.pk)


def _download(file: IO[bytes], path: Path) -> FileResponse:
    content_type = CONTENT_TYPES.get(path.suffix, "application/octet-stream")
    response = FileResponse(file, as_attachment=True, filename=path.name, content_type=content_type)
    response.block_size = BLOCK_BYTES
    return response
