"""The Dry run tab."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from studies.console.access import researcher, study_for
from studies.models import Cohort, Exposure, Job, Participant, Rating
from studies.protocol import Protocol
from studies.simulation import MAX_PARTICIPANTS, MAX_SEED, SimulationError, check_request, effect_meaning


class DryRunForm(forms.Form):
    participants = forms.IntegerField(min_value=1, max_value=MAX_PARTICIPANTS, initial=100)
    effect = forms.FloatField(label="Effect to plant", initial=0.3)
    seed = forms.IntegerField(
        min_value=0, max_value=MAX_SEED, initial=1, help_text="The same seed gives the same data."
    )

    def __init__(self, protocol: Protocol, data: QueryDict | None) -> None:
        super().__init__(data)
        self.protocol = protocol
        self.fields["effect"].help_text = f"This is {effect_meaning(protocol)}. With 0 there is nothing to find."

    def clean(self) -> dict[str, Any]:
        try:
            if not self.errors:
                check_request(self.protocol, **self.cleaned_data)
        except SimulationError as error:
            self.add_error("effect", str(error))
        return self.cleaned_data


@login_required
@never_cache
def dry_run(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    protocol = study.protocol
    form = DryRunForm(protocol, request.POST if request.method == "POST" else None)
    running = Job.unfinished().filter(study=study, kind="simulate").first()
    if form.is_valid() and (running is None or running.arguments == form.cleaned_data):  # the same is a double click
        job = running or study.jobs.create(
            kind="simulate",
            title=f"Dry run with {form.cleaned_data['participants']:,} simulated participants",
            arguments=form.cleaned_data,
            owner=researcher(request),
        )
        return redirect("console:job", job.pk)
    context: dict[str, object] = {"study": study, "tab": "dry run", "form": form, "running": running}
    if cohort := study.cohorts.filter(kind=Cohort.Kind.SIMULATED, state=Cohort.State.CLOSED).order_by("id").last():
        is_outdated = cohort.protocol.model_copy(update={"pool": protocol.pool}) != protocol
        context |= {"cohort": cohort, "is_outdated": is_outdated, **_summary(cohort)}
    return render(request, "console/dry_run/dry_run.html", context)


def _summary(cohort: Cohort) -> dict[str, object]:
    """What it produced, and the signs of a design that would starve real participants too."""
    people = cohort.participants.aggregate(
        all=Count("id", distinct=True),
        finished=Count("id", distinct=True, filter=Q(status=Participant.Status.FINISHED)),
        ran_out=Count("id", distinct=True, filter=Q(passages__ended_by="no-articles")),
        short=Count("id", distinct=True, filter=Q(passages__trials_drawn__lt=F("passages__trials_planned"))),
    )
    figures = {
        "Participants": people["all"],
        "Finished": people["finished"],
        "Cards and trials": Exposure.objects.filter(participant__cohort=cohort).count(),
        "Articles opened": cohort.clicks.count(),
        "Ratings": Rating.objects.filter(exposure__participant__cohort=cohort).count(),
    }
    return {"figures": {name: f"{count:,}" for name, count in figures.items()}, "people": people}
