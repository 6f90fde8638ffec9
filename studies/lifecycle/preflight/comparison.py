"""Whether the design can answer its own question: the conditions, their orders and the outcome."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from studies.analysis.contrasts import measured_periods
from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.plurals import counted
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, RatingTask, Reading, StyleRating

RATING_OUTCOMES: dict[str, tuple[type[RatingTask], str]] = {
    "promotion": (PairedRating, "paired rating"),
    "style-rating": (StyleRating, "style rating"),
}


def check(protocol: Protocol) -> Iterator[Finding]:
    compared = list(dict.fromkeys(name for group in protocol.groups for name in group.order))
    yield from _conditions(protocol, compared)
    yield from _orders(protocol, compared)
    yield from _outcome(protocol)


def _conditions(protocol: Protocol, compared: list[str]) -> Iterator[Finding]:
    met = {*compared, *(step.condition for step in protocol.steps_of(Reading))}
    for condition in protocol.conditions:
        if condition.name not in met:
            problem = f"No group meets the condition “{condition.name}”."
            yield fault(problem, "Put it into a group's order, or remove it.", "groups")
    for first, second in combinations(map(protocol.condition, compared), 2):
        unseen = {"explainer", "placement", "content_share"} if first.show == "none" else set()
        ignored = {"name", "label", *unseen}
        if first.model_dump(exclude=ignored) == second.model_dump(exclude=ignored):
            problem = f"Participants see no difference between “{first.name}” and “{second.name}”."
            yield warning(problem, "Change one, unless that is the point.", f"conditions/{second.name}")
    control = protocol.analysis.control
    if control and compared and control not in compared:
        problem = f"The control, “{control}”, is in no group's order."
        yield fault(problem, f"Choose one of: {', '.join(compared)}.", "analysis")
    if len(compared) == 1:
        problem = f"Everyone reads under “{compared[0]}”, so there is nothing to compare."
        yield warning(problem, "Add a condition and put it into the groups' orders.", "groups")


def _orders(protocol: Protocol, compared: list[str]) -> Iterator[Finding]:
    for period, phase in enumerate(protocol.phases):
        groups = Counter(group.order[period] for group in protocol.groups)
        if len({groups[name] for name in compared}) > 1:
            counts = ", ".join(f"“{name}” in {counted(groups[name], 'group')}" for name in compared)
            problem = f"The orders are unbalanced: “{phase.name}” has {counts}."
            mend = "Practice or tiredness could pass for an effect of the condition; choose a balanced scheme."
            yield warning(problem, mend, "groups")
            return


def _outcome(protocol: Protocol) -> Iterator[Finding]:
    outcome = protocol.analysis.outcome
    if outcome in RATING_OUTCOMES:
        kind, noun = RATING_OUTCOMES[outcome]
        if not protocol.steps_of(kind):
            problem = f"The outcome is {outcome}, but the study has no {noun}."
            yield fault(problem, "Add one, or choose another outcome.", "analysis")
    elif not protocol.phases:
        problem = f"The outcome is {outcome}, but no reading phase follows the groups' orders."
        if offered := [name for name, (kind, _) in RATING_OUTCOMES.items() if protocol.steps_of(kind)]:
            yield fault(problem, f"Choose {offered[0]} as the outcome, or add a phase.", "analysis")
        else:
            yield warning(problem, "The data can be exported, but there will be no headline result.", "analysis")
    elif outcome == "scale":
        yield from _scale(protocol)
    else:
        yield from _phase_outcome(protocol)


def _phase_outcome(protocol: Protocol) -> Iterator[Finding]:
    outcome = protocol.analysis.outcome
    for phase in protocol.phases:
        if outcome in ("articles-opened", "click-rate") and phase.ends_by == "articles":
            reason = f"ends after {phase.amount:g} articles, which fixes it", "End the phase by time"
        elif outcome == "click-rate" and phase.task == "choose":
            reason = "takes one choice from each list, which fixes it", "Let people read freely"
        elif outcome in ("article-rating", "reading-time") and phase.task == "choose":
            reason = "never opens an article", "Let people read freely"
        elif outcome == "article-rating" and not phase.question:
            reason = "asks for no rating", "Give the phase a rating question"
        elif outcome == "time-to-choose" and phase.task != "choose":
            reason = "has no choosing task", "Set the phase's task to choosing"
        else:
            continue
        problem = f"The outcome is {outcome}, but “{phase.name}” {reason[0]}."
        yield fault(problem, f"{reason[1]}, or choose another outcome.", "analysis")
        return
    first = protocol.phases[0]
    for phase in protocol.phases:
        lengths = {(each.ends_by, each.amount) for each in (first, phase) if each.ends_by not in ("date", "researcher")}
        if outcome == "articles-opened" and len(lengths) > 1:
            problem = f"“{first.name}” and “{phase.name}” differ in length, so their counts of articles will too."
            yield warning(problem, "Give the phases the same length.", phase)
            return


def _scale(protocol: Protocol) -> Iterator[Finding]:
    scale = protocol.analysis.scale
    periods = measured_periods(protocol, "scale", scale)
    unasked = [phase.name for period, phase in enumerate(protocol.phases, 1) if period not in periods]
    if len(unasked) == len(protocol.phases):
        problem = f"The outcome is the scale “{scale}”, but no questionnaire after a phase has items in it."
        yield fault(problem, "Add such items, or choose another outcome.", "analysis")
    elif unasked:
        problem = f"The scale “{scale}” is not asked after “{unasked[0]}”, so that phase adds nothing to the result."
        yield warning(problem, "Repeat the questionnaire after each phase.")
