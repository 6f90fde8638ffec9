from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from recommender.tabular import Outline
from studies.console.access import cohort_for, may_show_effects, required_cohort, researcher, study_for
from studies.console.gaze.drawings import MOST_LISTS, heat_map_of, scan_paths
from studies.console.gaze.forms import RecordingForm
from studies.console.running.participant import participant_view
from studies.console.running.responses import cohort_url, confirm
from studies.console.sidecar import sidecar
from studies.console.uploads import takes_uploads
from studies.lifecycle.blinding import is_blinded
from studies.lifecycle.gaze_reports import describe
from studies.models import Area, Participant
from studies.newsroom.sources.uploads import safe_name
from studies.scratch import scratch_folder

TAB = "eye tracking"


@login_required
@never_cache
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    cohort = cohort_for(request, study)
    context: dict[str, Any] = {"study": study, "tab": TAB, "cohort": cohort}
    if cohort:
        protocol = cohort.protocol
        people = cohort.participants.filter(Exists(Area.objects.filter(exposure__participant=OuterRef("pk"))))
        compared = {name for group in protocol.groups for name in group.order}
        context |= {
            "people": people.order_by("joined_at").prefetch_related("gaze_recordings"),
            "conditions": [condition for condition in protocol.conditions if condition.name in compared],
            "blinded": is_blinded(cohort),
            "zone": protocol.time_zone,
        }
    return render(request, "console/gaze/overview.html", context)


@login_required
@never_cache
def heat_map(request: HttpRequest, slug: str) -> HttpResponse:
    cohort = required_cohort(request, slug)
    conditions = {condition.name: condition for condition in cohort.protocol.conditions}
    condition = conditions.get(request.GET.get("condition", next(iter(conditions), "")))
    if condition is None:
        raise Http404
    if not may_show_effects(request, cohort, "heat map"):
        return redirect(cohort_url("gaze", cohort))
    drawing = sidecar.run(heat_map_of, cohort, condition.name)
    context = {"study": cohort.study, "tab": TAB, "cohort": cohort, "condition": condition, "drawing": drawing}
    return render(request, "console/gaze/heat_map.html", context)


@takes_uploads
@never_cache
@participant_view
def person(request: HttpRequest, participant: Participant) -> HttpResponse:
    cohort, refusal = participant.cohort, ""
    form = RecordingForm(initial={"time_zone": cohort.protocol.time_zone})
    if request.method == "POST":
        form = RecordingForm(request.POST, request.FILES)
    if form.is_valid():
        report, refusal, outline = _upload(participant, form, researcher(request))
        if report:
            messages.success(request, report)
            return redirect(request.path)
        form.offer(outline)
    context = {
        "study": cohort.study,
        "tab": TAB,
        "cohort": cohort,
        "participant": participant,
        "recordings": list(map(describe, participant.gaze_recordings.order_by("started_at"))),
        "drawings": scan_paths(participant),
        "most_lists": MOST_LISTS,
        "form": form,
        "refusal": refusal,
    }
    return render(request, "console/gaze/person.html", context)


@participant_view
def remove(request: HttpRequest, participant: Participant) -> HttpResponse:
    study = participant.cohort.study
    back = reverse("console:gaze-of", args=[study.slug, participant.code])
    if request.method != "POST":
        effects = ["Their gaze outcomes become missing, until you import the tracker’s file again."]
        return confirm(request, study, TAB, f"Remove the gaze of {participant.code}?", effects, "Remove it", back)
    if participant.gaze_recordings.all().delete()[0]:
        study.log(researcher(request), "removed gaze", participant.code)
    messages.success(request, "Their gaze has been removed.")
    return redirect(back)


def _upload(participant: Participant, form: RecordingForm, actor: User) -> tuple[str, str, Outline]:
    """The file holds names, so it does not wait for a preview: after a refusal it is chosen again."""
    given = form.cleaned_data
    reading = {"time_zone": participant.cohort.protocol.time_zone} | form.reading_settings()
    with scratch_folder(Path(settings.HOME), "gaze-") as folder:
        path = folder / safe_name(given["file"].name)
        with path.open("wb") as copy:
            copy.writelines(given["file"].chunks())
        options = {"offset_seconds": given["offset"], "screen": given["screen"], "actor": actor}
        return sidecar.run(_import, participant, path, reading, options)


def _import(
    participant: Participant, path: Path, reading: dict[str, Any], options: dict[str, Any]
) -> tuple[str, str, Outline]:
    """The report or the refusal, and the outline of a file that could not be read."""
    from studies.gaze.settings import GazeError, ReadingSettings
    from studies.lifecycle.gaze import import_gaze

    try:
        return import_gaze(participant, path, ReadingSettings(**reading), **options).outcome, "", Outline()
    except GazeError as error:
        return "", str(error), error.outline
