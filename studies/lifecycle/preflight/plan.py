"""Whether the analysis plan's hypotheses, covariates, moderators and mediators can be had from the design."""

from collections.abc import Iterator

from studies.analysis.factorial.design import factors_of, outcome_named, recipe_for
from studies.analysis.factorial.questions import Unanswerable, needs_model, planned_questions, question_of
from studies.analysis.factorial.variables import item_asked, pretest_named
from studies.analysis.measures import Measure, measure_named
from studies.analysis.measures.asked import Asked
from studies.analysis.measures.styles import RATING_TASKS
from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.protocol import Protocol


def check(protocol: Protocol) -> Iterator[Finding]:
    yield from _hypotheses(protocol)
    yield from _secondary_outcomes(protocol)
    yield from _pretests(protocol)
    yield from _mediators(protocol)
    yield from _unused_pretest(protocol)


def _hypotheses(protocol: Protocol) -> Iterator[Finding]:
    plan = protocol.analysis
    for number, hypothesis in enumerate(plan.hypotheses, 1):
        if (hypothesis.outcome or plan.primary) in RATING_TASKS:
            continue
        try:
            question_of(protocol, hypothesis.term, hypothesis.outcome)
        except Unanswerable as error:
            yield fault(f"Hypothesis {number} cannot be tested. {error}", "Change its term or its outcome.", "analysis")
    if len(factors_of(protocol)) > 1 and not plan.hypotheses and needs_model(protocol):
        problem = f"The plan has no hypothesis, so the headline will be {planned_questions(protocol)[0].phrase}."
        yield warning(problem, "Add one if another factor or an interaction is the point.", "analysis")


def _secondary_outcomes(protocol: Protocol) -> Iterator[Finding]:
    for name in protocol.analysis.secondary:
        measure = outcome_named(protocol, name)
        if measure is None:
            yield fault(f"No step measures the secondary outcome “{name}”.", "Ask it, or remove it.", "analysis")
        elif obstacle := measure.obstacle(protocol):
            yield fault(f"“{name}” cannot be an outcome: {obstacle.problem}.", f"{obstacle.mend}.", "analysis")
        elif factors_of(protocol) and not recipe_for(protocol, measure):
            problem = f"The secondary outcome “{name}” is not measured under each level of any factor."
            yield warning(problem, "Measure it after each phase, or remove it.", "analysis")


def _pretests(protocol: Protocol) -> Iterator[Finding]:
    plan = protocol.analysis
    for role, names in {"covariate": plan.covariates, "moderator": plan.moderators}.items():
        for name in names:
            if pretest := pretest_named(protocol, name):
                if not _everyone_answers(protocol, pretest):
                    problem = f"Not everyone must answer the {role} “{name}”, and whoever does not is left out."
                    yield warning(problem, "Make it required, and ask it of everyone.", "analysis")
            elif measure_named(protocol, name.removesuffix("-before")):
                problem = f"The {role} “{name}” is measured only once the manipulation has begun, which may change it."
                yield fault(problem, "Ask it in a questionnaire before anything differs between people.", "analysis")
            else:
                problem = f"The {role} “{name}” is no scale or question of this study."
                yield fault(problem, "Ask it before the manipulation, or remove it.", "analysis")


def _mediators(protocol: Protocol) -> Iterator[Finding]:
    between = [factor.name for factor in factors_of(protocol) if factor.varies == "between"]
    for name in protocol.analysis.mediators:
        measure = measure_named(protocol, name)
        if measure is None or not measure.periods(protocol):
            problem = f"The mediator “{name}” is not measured after the manipulation."
            yield fault(problem, "Ask it afterwards, or remove it.", "analysis")
        elif obstacle := measure.obstacle(protocol):
            yield fault(f"“{name}” cannot be a mediator: {obstacle.problem}.", f"{obstacle.mend}.", "analysis")
        elif not between:
            problem = f"The mediator “{name}” needs a factor that varies between people, and there is none."
            yield fault(problem, "Make it a secondary outcome.", "analysis")


def _unused_pretest(protocol: Protocol) -> Iterator[Finding]:
    plan = protocol.analysis
    pretest, factors = pretest_named(protocol, plan.primary), factors_of(protocol)
    adjusted_for = [pretest_named(protocol, name) for name in plan.covariates]
    is_repeated = pretest and pretest.name != plan.primary
    if is_repeated and pretest not in adjusted_for and any(factor.varies == "between" for factor in factors):
        problem = f"“{plan.primary}” is also asked beforehand, but the analysis would ignore those answers."
        yield warning(problem, f"Add {plan.primary} to the covariates, which makes the test more precise.", "analysis")


def _everyone_answers(protocol: Protocol, measure: Measure) -> bool:
    askings = measure.askings if isinstance(measure, Asked) else ()
    for asking in askings:
        step, item = protocol.step(asking.step), item_asked(protocol, asking)
        if item.required and not item.when and not step.when:
            return True
    return False
