"""Where an outside survey sends people when they have finished it."""

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from studies.participation.pages.errors import error_page
from studies.participation.pages.serving import participant_of, study_page, to_current_step, within
from studies.participation.steps.outside import note_return


@require_safe
@study_page
def from_outside_survey(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    participant = participant_of(request, slug)
    if participant is None:  # the study's entry would invite them to join a second time
        return error_page(request, "other_browser", status=200, code=code)
    note_return(participant, code, timezone.now())
    return within(participant.cohort, to_current_step(slug))
