"""The power page: how many people to recruit."""

from typing import TYPE_CHECKING, Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studies.analysis.burden import minutes_asked
from studies.analysis.factorial.design import factors_of
from studies.analysis.factorial.questions import Question, needs_model, questions_on_offer
from studies.chart_pages import chart_page
from studies.console.access import study_for
from studies.console.charting import INK, figure
from studies.console.results.power_form import PowerForm
from studies.console.sidecar import sidecar
from studies.lifecycle.results import load
from studies.models import Cohort
from studies.protocol import Protocol
from studies.protocol.styles import BLUE

if TYPE_CHECKING:
    from studies.analysis.power import PowerPlan

TARGETS = (0.7, 0.8, 0.9, 0.95)
DATA_IS_GONE = "This link plans from data that is no longer there: a newer dry run replaced it, or it was deleted."
TEST_IS_GONE = "This link plans for an effect that the design no longer has."


@login_required
@chart_page
def power(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request, slug)
    protocol = study.protocol
    # Real participants are never offered: planning from them would be a look at the effect.
    pilots = [cohort for cohort in study.reported_cohorts() if cohort.kind != Cohort.Kind.REAL]
    cohort = next((each for each in pilots if str(each.pk) == request.GET.get("cohort")), None)
    questions = {_key(each): each for each in questions_on_offer(protocol)} if needs_model(protocol) else {}
    chosen = request.GET.get("test") or next(iter(questions), "")
    question = questions.get(chosen)
    form = PowerForm(protocol, question, request.GET, from_pilot=cohort is not None)
    context = {"study": study, "tab": "power", "pilots": pilots, "cohort": cohort, "form": form}
    context |= {"questions": questions, "chosen": chosen, "burden": minutes_asked(protocol), "zone": protocol.time_zone}
    if request.GET.get("cohort") and not cohort:
        context["gone"] = DATA_IS_GONE
    elif chosen and not question:
        context["gone"] = TEST_IS_GONE
    elif form.is_valid():
        context |= sidecar.run(_answer, protocol, question, form.as_shares(), cohort)
    return render(request, "console/results/power.html", context, status=404 if "gone" in context else 200)


def _key(question: Question) -> str:
    return f"{question.term}/{question.recipe.measure.name}"


def _answer(
    protocol: Protocol, question: Question | None, given: dict[str, float], cohort: Cohort | None
) -> dict[str, Any]:
    from studies.analysis.power import CannotPlan

    try:
        return _planned(protocol, question, given, cohort)
    except CannotPlan as error:
        return {"obstacle": str(error)}


def _planned(
    protocol: Protocol, question: Question | None, given: dict[str, float], cohort: Cohort | None
) -> dict[str, Any]:
    from studies.analysis.power import Assumptions, CannotPlan, plan_from_assumptions, plan_from_pilot
    from studies.analysis.power_plan import MOST_RECRUITS

    groups = len(protocol.groups)
    target, context = given.pop("target"), dict[str, Any]()
    if cohort:
        if _tested(cohort.protocol) != _tested(protocol):
            raise CannotPlan("The design or its plan has changed since this data was made. Run it again first.")
        pilot = plan_from_pilot(load(cohort), given.get("effect"), given["dropout"], question)
        facts = {"recruited": pilot.recruited, "analysed": pilot.analysed, "median_minutes": pilot.median_minutes}
        plan, context = pilot.plan, {"pilot": facts, "cautious": pilot.cautious.recruits(target, groups)}
    else:
        plan = plan_from_assumptions(protocol, Assumptions(**given), question)
    recruits = plan.recruits(target, groups)
    if plan.equivalence:
        context |= {"margin": plan.equivalence.margin, "for_equivalence": plan.equivalence.recruits(target, groups)}
    return context | {
        "tests": plan.tests,
        "recruits": recruits,
        "most": MOST_RECRUITS,
        "groups": groups,
        "each_group": recruits and recruits // groups,
        "hours": recruits and recruits * minutes_asked(protocol).minutes / 60,
        "targets": [(round(100 * each), plan.recruits(each, groups)) for each in TARGETS],
        "curve": recruits and _curve(plan, recruits, target),
    }


def _tested(protocol: Protocol) -> object:
    plan = protocol.analysis.model_dump(exclude={"hypotheses", "secondary", "equivalence_margin"})
    return plan, protocol.groups, [(factor.name, factor.varies, factor.levels) for factor in factors_of(protocol)]


def _curve(plan: "PowerPlan", recruits: int, target: float) -> dict[str, Any]:
    sizes = sorted({max(round(recruits * step / 25), 2) for step in range(1, 56)})
    hover = "%{x:,} recruited: %{y:.0%}<extra></extra>"
    curve = {
        "x": sizes,
        "y": [plan.power(size) for size in sizes],
        "mode": "lines",
        "line": {"color": BLUE, "width": 3},
    }
    point = {"x": [recruits], "y": [plan.power(recruits)], "mode": "markers", "marker": {"color": BLUE, "size": 12}}
    goal = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": target, "y1": target, "layer": "below"}
    return figure(
        [trace | {"type": "scatter", "hovertemplate": hover} for trace in (curve, point)],
        x={"title": "People recruited", "rangemode": "tozero", "showgrid": False},
        y={"title": "Chance of finding the effect", "range": [0, 1.02], "tickformat": ".0%"},
        shapes=[goal | {"line": {"color": INK, "width": 1, "dash": "dot"}}],
        showlegend=False,
    )
