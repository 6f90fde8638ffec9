"""The hypotheses, the sample size and the analysis that the report will make."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from studies.analysis.comparison import Basis
from studies.analysis.contrasts import conditions_of, contrasts_of
from studies.analysis.factorial.design import Recipe, outcome_named
from studies.analysis.factorial.questions import needs_model, planned_recipes
from studies.analysis.measures import primary_measure
from studies.analysis.writeup import tests_made
from studies.analysis.writeup.document import listed, quoted
from studies.analysis.writeup.tests_made import FUTURE
from studies.plurals import counted
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, StyleRating

HOW = {
    "within": "within people",
    "between": "between groups",
    "fixed-order": "in a fixed order",
    "none": "by no test, since the design never sets them side by side",
}
WHERE = {"between": "between people", "within": "within people", "card": "by card", "stimulus": "by stimulus"}
OF_TASKS = {
    "promotion": "the gap between an article’s rating from its explanation and its rating after reading",
    "style-rating": "the rating of each kind of explanation",
}


def hypotheses(protocol: Protocol) -> list[tuple[str, str]]:
    """Each one's words, and what tests it."""
    found = []
    for each in protocol.analysis.hypotheses:
        term = f" Term: {' × '.join(each.parts)}." if each.parts else ""
        found.append((each.text, f"Outcome: {_outcome(protocol, each.outcome, each.parts)}.{term}"))
    return found


def sample_size(protocol: Protocol) -> Iterator[str]:
    recruiting, groups = protocol.recruitment, len(protocol.groups)
    if finishers := recruiting.finishers_per_group:
        yield (
            f"Recruiting goes on until each group has {counted(finishers, 'finisher')}, {finishers * groups:,} in all. "
            "Dropouts are replaced, and stay in the data."
        )
    if recruiting.cap:
        yield f"The study takes at most {counted(recruiting.cap, 'participant')}."
    if not (finishers or recruiting.cap):
        yield "The protocol sets no sample size."
    for word, moment in (("before", recruiting.opens), ("after", recruiting.closes)):
        if moment:
            yield f"Nobody joins {word} {moment.astimezone(ZoneInfo(protocol.time_zone)):%Y-%m-%d %H:%M %Z}."


def analysis(protocol: Protocol) -> Iterator[str]:
    plan = protocol.analysis
    yield f"The primary outcome is {_outcome(protocol, None, [])}."
    if further := [_outcome(protocol, name, []) for name in plan.outcomes[1:]]:
        yield f"Further planned outcomes: {'; '.join(further)}."
    yield from _models(protocol) if needs_model(protocol) else _comparisons(protocol)
    yield from _tasks(protocol)
    rules = ["those whom the researchers exclude, with a recorded reason"]
    if plan.max_failed_checks is not None:
        rules.append(f"those who fail more than {counted(plan.max_failed_checks, 'attention check')}")
    if plan.min_minutes is not None:
        rules.append(f"those who finish in under {counted(plan.min_minutes, 'minute')}")
    yield f"Left out are {'; '.join(rules)}."
    yield (
        "Tests are two-sided at α = 0.05, and intervals 95%. The report says how often the effects were looked at "
        "while the study ran, and marks any analysis that was not planned."
    )


def _outcome(protocol: Protocol, name: str | None, factors: list[str]) -> str:
    measure = outcome_named(protocol, name, factors)
    name = name or protocol.analysis.primary
    return measure.definition if measure else OF_TASKS.get(name, f"“{name}”, which no step measures")


def _models(protocol: Protocol) -> Iterator[str]:
    plan = protocol.analysis
    yield from map(_model, planned_recipes(protocol))
    yield "Follow-up comparisons are corrected within each term by Holm’s method."
    if plan.moderators:
        yield f"Each moderator ({listed(plan.moderators)}) interacts with the factors in a model of its own."
    if plan.mediators:
        yield f"Each mediator ({listed(plan.mediators)}) has its indirect effect tested by a percentile bootstrap."


def _model(recipe: Recipe) -> str:
    factors = listed([f"“{factor.name}” ({WHERE[factor.varies]})" for factor in recipe.factors])
    adjusted = [*(f"“{each.name}”" for each in recipe.covariates), *recipe.nuisances]
    if recipe.unit == "people":
        kind = "an analysis of variance with Type III tests"
    else:
        kind = f"a {'logistic' if recipe.is_logistic else 'linear'} regression on {recipe.unit} with clustered errors"
    scale = ", as log(1 + x)," if recipe.log else ""
    adjustment = f", adjusted for {listed(adjusted)}" if adjusted else ""
    return f"“{recipe.measure.label}”{scale} is tested by {kind}. It has {factors}{adjustment}."


def _comparisons(protocol: Protocol) -> Iterator[str]:
    measure = primary_measure(protocol)
    if measure is None or len(conditions_of(protocol)) < 2:
        return
    contrasts = contrasts_of(protocol, measure.periods(protocol))
    for each in contrasts:
        treatment, control = quoted(protocol, each.treatment), quoted(protocol, each.control)
        yield f"{treatment} is compared with {control} {HOW[each.method]}."
    basis: Basis = "difference"
    if measure.loggable:
        basis = "log" if protocol.analysis.log_scale else "lift"
    yield from tests_made.of_comparisons((each.method for each in contrasts), [basis], FUTURE)
    if len(contrasts) > 1:
        yield tests_made.of_several_comparisons(FUTURE)
    yield tests_made.of_staying(FUTURE)
    if any(each.method == "within" for each in contrasts):
        yield (
            "If more people leave under one condition, and their values in the first period differ from those of the "
            "rest, a difference will be claimed only if the first period alone also shows it."
        )


def _tasks(protocol: Protocol) -> Iterator[str]:
    for paired in protocol.steps_of(PairedRating):
        yield f"In “{paired.name}”: {tests_made.of_paired_ratings(protocol, FUTURE)}"
    for rating in protocol.steps_of(StyleRating):
        yield f"In “{rating.name}”: {tests_made.of_style_ratings(FUTURE)}"
