"""A methods paragraph that is true of this protocol and this data."""

from collections.abc import Iterator

from studies.analysis.contrasts import conditions_of
from studies.analysis.outcomes import Outcome
from studies.analysis.results import Results
from studies.analysis.writeup.document import label_of, listed
from studies.plurals import counted
from studies.protocol import Condition, Protocol
from studies.protocol.steps import PairedRating, Reading, StyleRating

PEOPLE = {"real": "participant", "pilot": "pilot participant", "simulated": "simulated participant"}
BACKGROUNDS = {
    "log": "an imported click log",
    "study": "the clicks of an earlier study",
    "pilot": "the clicks of a pilot",
    "simulated": "the clicks of simulated readers",
}
TESTS = {
    "within": "Each participant’s difference from the control was regressed on the periods that it spanned, which "
    "removes period effects (for two sequences, the Hills–Armitage analysis).",
    "between": "Groups were compared by Welch’s t-test.",
    "fixed-order": "Conditions met in a fixed order were compared by a paired t-test, which confounds them with time.",
    "none": "",
}


def methods(results: Results) -> str:
    protocol = results.protocol
    parts = [*_people(results), *_design(protocol), *_tasks(protocol)]
    if results.primary:
        parts += _analysis(results.primary)
    parts.append("Intervals are 95% and tests two-sided at α = 0.05 unless marked otherwise.")
    return " ".join(filter(None, parts))


def _people(results: Results) -> Iterator[str]:
    flow, source, plan = results.flow, results.source, results.protocol.analysis
    yield (
        f"The study ran on NewsExplain (protocol version {source.version}). Of "
        f"{counted(sum(flow.consented.values()), PEOPLE[source.cohort])} who consented, the headline result covers "
        f"{sum(flow.analysed.values()):,}."
    )
    if flow.left_out:
        reasons = "; ".join(f"{reason.lower()}, {sum(by.values()):,}" for reason, by in flow.left_out.items())
        yield f"The others were left out for these reasons: {reasons}."
    if plan.max_failed_checks is not None:
        yield f"The protocol excluded those who failed more than {counted(plan.max_failed_checks, 'attention check')}."
    if plan.min_minutes is not None:
        yield f"The protocol excluded those who finished in under {plan.min_minutes:g} minutes."


def _design(protocol: Protocol) -> Iterator[str]:
    if len(protocol.groups) > 1:
        yield f"Participants were assigned to {len(protocol.groups)} groups at random, in permuted blocks."
    if fixed := [step for step in protocol.steps_of(Reading) if step.condition]:
        yield f"Reading outside the analysis ended {listed(list(dict.fromkeys(map(_ending, fixed))))}."
    if phases := protocol.phases:
        endings, cards = (
            listed(list(dict.fromkeys(each))) for each in (map(_ending, phases), (str(p.cards) for p in phases))
        )
        yield f"The analysis covers {counted(len(phases), 'phase')} with lists of {cards} articles, ending {endings}."
        described = [
            f"“{label_of(protocol, name)}” ({_condition(protocol.condition(name))})" for name in conditions_of(protocol)
        ]
        yield f"The condition{'s were' if len(described) > 1 else ' was'} {listed(described)}."
    evidence = protocol.evidence
    sources = ["all participants’ clicks"] if evidence.learn_from == "everyone" else []
    sources += [BACKGROUNDS[evidence.background]] if evidence.background != "none" else []
    yield f"Recommendations and explanations rested on {listed(sources)}."


def _ending(step: Reading) -> str:
    if step.ends_by in ("date", "researcher"):
        return "on a shared date" if step.ends_by == "date" else "when the researcher said"
    unit = "choices" if step.ends_by == "articles" and step.task == "choose" else step.ends_by.replace("-", " ")
    return f"after {step.amount:g} {unit.removesuffix('s') if step.amount == 1 else unit}"


def _condition(condition: Condition) -> str:
    if condition.show == "none":
        return f"{condition.ranker} ranker, no explanation shown"
    form = {"text": "text", "bar": "a bar", "both": "a bar and text"}[condition.show]
    place = {"above-title": "above the title", "beside-picture": "beside the picture", "pop-up": "in a pop-up"}
    return f"{condition.ranker} ranker, {condition.explainer} explainer as {form} {place[condition.placement]}"


def _tasks(protocol: Protocol) -> Iterator[str]:
    for paired in protocol.steps_of(PairedRating):
        first = "explanations" if paired.order == "explanation-first" else "articles"
        yield (
            f"Participants rated up to {counted(paired.trials_per_style, 'article')} for each of "
            f"{counted(len(paired.styles), 'style')} twice on {len(paired.labels)} points, from the explanation and "
            f"after reading ({first} first). Differences were averaged within participants, then tested against 0 by "
            f"paired t-tests and against a margin of ±{protocol.analysis.equivalence_margin:g} by two one-sided "
            "tests, each with Holm’s correction over styles."
        )
    for rating in protocol.steps_of(StyleRating):
        yield (
            f"Participants rated explanations from {counted(len(rating.styles), 'meta path')} on {len(rating.labels)} "
            "points. Ratings were averaged within participants and compared within each strategy by paired t-tests, "
            "with Holm’s correction over all its pairs."
        )


def _analysis(outcome: Outcome) -> Iterator[str]:
    yield f"The primary outcome, fixed in the protocol, was {outcome.measure.definition}."
    if outcome.measure.name == "articles-opened":
        yield "Everyone who was shown a list counted, with 0 for a phase that passed without them."
    if outcome.log:
        yield "It was analysed as log(1 + x)."
    yield from (TESTS[method] for method in dict.fromkeys(each.method for each in outcome.comparisons))
    if len(outcome.comparisons) > 1:
        yield "Holm’s correction covered the comparisons with the control."
    if any(each.lift for each in outcome.comparisons):
        yield "The lift is the ratio of untransformed means less 1, with a leverage-corrected delta-method interval."
