"""The pages for a study's basics, pool, evidence, recruitment and analysis plan."""

from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from studies.console.builder.editing import design_url, saved, show, study_page
from studies.console.builder.edits import changed
from studies.console.builder.fields import LinesField, as_choices
from studies.console.builder.forms import EditForm, FormLayout, PartForm
from studies.console.builder.vocabulary import choice_label
from studies.models import Article, Collection, Study
from studies.protocol import Protocol
from studies.protocol.designs import translate
from studies.protocol.plan import AnalysisPlan
from studies.protocol.reference import settings_of
from studies.protocol.steps import Asking

BASICS = FormLayout(["title", "collection", "contact", "site_name", "language", "time_zone"])
SECTIONS = {
    "pool": ("Article pool", FormLayout(["size", "max_age_days", "categories"])),
    "evidence": (
        "Evidence",
        FormLayout(
            ["background", "study", "simulated_readers", "learn_from"],
            {"study": ("background", ["study", "pilot"]), "simulated_readers": ("background", ["simulated"])},
        ),
    ),
    "recruitment": (
        "Recruitment",
        FormLayout(
            [
                *("source", "id_parameter", "return_url", "finished_code", "screened_out_code", "turned_away_code"),
                *("finishers_per_group", "cap", "opens", "closes"),
            ],
            {
                "id_parameter": ("source", ["sona", "panel"]),
                "return_url": ("source", ["open", "invitation", "sona", "panel"]),
            },
        ),
    ),
    "analysis": (
        "Analysis plan",
        FormLayout(
            ["outcome", "scale", "control", "covariates", "max_failed_checks", "min_minutes"],
            {"scale": ("outcome", ["scale"])},
        ),
    ),
}


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


@study_page
def basics(request: HttpRequest, study: Study) -> HttpResponse:
    protocol = study.protocol
    choices = {
        "collection": as_choices([protocol.collection, *Collection.objects.values_list("name", flat=True)]),
        "time_zone": as_choices([protocol.time_zone, *time_zones()]),
    }
    form = PartForm(request, study, protocol, BASICS, choices, leave_out=["slug", "wording"])
    form.initial["links"] = [f"{link.study}: {link.label}" for link in protocol.links]
    form.fields["links"] = LinesField(
        required=False, help_text="Other studies to offer, one on each line: its link name, a colon, the link's words."
    )

    def edited() -> Protocol:
        pairs = (line.partition(":") for line in form.cleaned_data["links"])
        result = changed(form.part, links=[{"study": slug, "label": label or slug} for slug, _, label in pairs])
        is_same = form.frozen and result.language == protocol.language  # an open study's words change only if asked
        return result if is_same else translate(changed(result, language=protocol.language), result.language)

    return _page(request, study, form, edited, heading="Basics", about=f"The study's link is /s/{study.slug}/.")


@study_page
def section(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    protocol = study.protocol
    heading, layout = SECTIONS[name]
    part = getattr(protocol, name)
    form = PartForm(request, study, part, layout, _choices(protocol, name))
    return _page(request, study, form, lambda: changed(protocol, **{name: form.part}), heading, part.__doc__)


def _choices(protocol: Protocol, section: str) -> dict[str, dict[str, str]]:
    """What is saved is always among them, so that opening a page and saving it changes nothing."""
    if section == "pool":
        articles = Article.objects.filter(collection__name=protocol.collection).order_by("category")
        categories = articles.values_list("category", flat=True).distinct()
        return {"categories": as_choices([*protocol.pool.categories, *categories])}
    plan, answers, outcomes = protocol.analysis, _answer_choices(protocol), outcome_choices(protocol)
    return {
        "scale": answers | as_choices([plan.scale]),
        "control": as_choices(condition.name for condition in protocol.conditions),
        "covariates": answers | as_choices(plan.covariates),
        "moderators": answers | as_choices(plan.moderators),
        "secondary": as_choices(plan.secondary) | outcomes,
        "mediators": as_choices(plan.mediators) | outcomes,
    }


def _answer_choices(protocol: Protocol) -> dict[str, str]:
    """The scales, then the questions that are in none and whose answers can be analysed."""
    items = [item for step in protocol.steps_of(Asking) for item in step.items]
    single = [item for item in items if not (item.scale or item.check or item.kind in ("text", "multiple", "ranking"))]
    return as_choices([*(item.scale for item in items), *(item.name for item in single)])


def outcome_choices(protocol: Protocol) -> dict[str, str]:
    measures = [name for name in settings_of(AnalysisPlan)["outcome"].choices if name != "scale"]
    return {name: choice_label("outcome", name) for name in measures} | _answer_choices(protocol)


def _page(
    request: HttpRequest, study: Study, form: EditForm, edited: Callable[[], Protocol], heading: str, about: str
) -> HttpResponse:
    if saved(request, study, form, edited):
        return redirect(design_url(study))
    return show(request, study, "edit", {"form": form, "heading": heading, "about": about})
