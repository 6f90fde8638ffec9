"""A methods paragraph that is true of this protocol and this data."""

from collections.abc import Iterator

from studies.analysis.contrasts import conditions_of
from studies.analysis.measures import measures_of
from studies.analysis.outcomes import Outcome
from studies.analysis.results import Results, Source
from studies.analysis.writeup import tests_made
from studies.analysis.writeup.conditions import described, setting
from studies.analysis.writeup.document import listed, percent, quoted
from studies.analysis.writeup.factorial import methods as factorial
from studies.analysis.writeup.fidelity import fidelity
from studies.analysis.writeup.headline import ORDERS
from studies.analysis.writeup.lining_up import gaze_caveat
from studies.analysis.writeup.paired import trial_label
from studies.analysis.writeup.precision import kind_label
from studies.analysis.writeup.tests_made import PAST
from studies.plurals import counted
from studies.protocol import Protocol
from studies.protocol.factors import Level
from studies.protocol.steps import PairedRating, Reading, StyleRating

PEOPLE = {"real": "participant", "pilot": "pilot participant", "simulated": "simulated participant"}
BACKGROUNDS = {
    "log": "the clicks of an imported log",
    "study": "the clicks of an earlier study",
    "pilot": "the clicks of a pilot",
    "simulated": "the clicks of simulated readers",
}
UNCONFIRMED = (
    "More people left under one condition, and their values in the first period differed from those of the rest, so a "
    "difference was claimed only if the first period alone also showed it."
)
VARIES = {"between": "between people", "within": "within people, by phase", "card": "from card to card"}


def methods(results: Results) -> str:
    protocol = results.protocol
    parts = [*_people(results), *_design(protocol), *_shown(results), *_tasks(protocol)]
    if results.primary:
        parts += _analysis(results.primary)
    if results.factorial:
        parts.append(factorial.methods(results.factorial))
    if len(results.staying) > 1:
        parts.append(tests_made.of_staying(PAST))
    parts += gaze_caveat(results, [measure.name for measure in measures_of(protocol)])
    parts.append("Intervals are 95% and tests two-sided at α = 0.05 unless marked otherwise.")
    if results.exploratory:
        parts.append(
            "The analysis marked exploratory was not planned, and is not corrected for others that were tried."
        )
    source = results.source
    parts += [looks_sentence(source), *fidelity(source.opened_hash, source.documented_hash, source.amendments)]
    return " ".join(filter(None, parts))


def looks_sentence(source: Source) -> str:
    if source.cohort != "real":
        return ""
    if source.looks is None:
        made_early = " It was itself made while the study ran." if source.state != "closed" else ""
        return f"This export does not record how often the effects were looked at while the study ran.{made_early}"
    if not source.looks:
        return "The log shows no look at the effects while the study ran."
    return (
        f"The effects were looked at {counted(source.looks, 'time')} while the study ran, exports included, and no "
        "test is corrected for that."
    )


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
    if finishers := protocol.recruitment.finishers_per_group:
        yield (
            f"Recruiting aimed at {counted(finishers, 'finisher')} a group. Once every place had been dealt, dropouts’ "
            "places went to newcomers at random, and the dropouts stayed in the data."
        )
    if protocol.recruitment.reminds:
        yield "Participants could ask for reminders by e-mail, which were the same in all conditions."
    if fixed := [step for step in protocol.steps_of(Reading) if step.condition]:
        yield f"Reading outside the analysis ended {listed(list(dict.fromkeys(map(_ending, fixed))))}."
    if phases := protocol.phases:
        endings = listed(list(dict.fromkeys(map(_ending, phases))))
        cards = listed(list(dict.fromkeys(str(phase.cards) for phase in phases)))
        yield f"The analysis covers {counted(len(phases), 'phase')} with lists of {cards} articles, ending {endings}."
        compared = [protocol.condition(name) for name in conditions_of(protocol)]
        each = [
            f"{quoted(protocol, condition.name)} ({described(protocol, condition, compared)})" for condition in compared
        ]
        yield f"The {'conditions were' if len(each) > 1 else 'condition was'} {listed(each)}."
    for factor in protocol.factors:
        levels = listed([_level(level, detailed=factor.varies == "card") for level in factor.levels])
        yield f"The factor “{factor.name}” varied {VARIES[factor.varies]}, with the levels {levels}."
    evidence = protocol.evidence
    sources = ["all participants’ clicks"] if evidence.learn_from == "everyone" else []
    sources += (
        [f"{BACKGROUNDS[evidence.background]} (at most the last 100,000)"] if evidence.background != "none" else []
    )
    if sources and not all(each.is_fixed and each.show == "none" for each in protocol.conditions):
        yield f"Recommendations and explanations rested on {listed(sources)}."


def _level(level: Level, *, detailed: bool) -> str:
    settings = ", ".join(setting(name, value) for name, value in level.settings.items())
    return f"“{level.label or level.name}” ({settings})" if detailed and settings else f"“{level.label or level.name}”"


def _shown(results: Results) -> Iterator[str]:
    for each in results.shown:
        explained = sum(each.by_kind.values())
        kinds = [f"{percent(cards / explained)} “{kind_label(kind)}”" for kind, cards in each.by_kind.items()]
        yield (
            f"Under {quoted(results.protocol, each.condition)}, {percent(explained / each.cards)} of the "
            f"{counted(each.cards, 'card')} showed an explanation; of those, {listed(kinds)}."
        )


def _ending(step: Reading) -> str:
    if step.ends_by in ("date", "researcher"):
        return "on a shared date" if step.ends_by == "date" else "when the researcher said"
    unit = "choices" if step.ends_by == "articles" and step.task == "choose" else step.ends_by.replace("-", " ")
    ending = f"after {step.amount:g} {unit.removesuffix('s') if step.amount == 1 else unit}"
    return ending if step.reader_ends_after is None else f"{ending} or sooner, as the reader chose"


def _tasks(protocol: Protocol) -> Iterator[str]:
    for paired in protocol.steps_of(PairedRating):
        first = "explanations" if paired.order == "explanation-first" else "articles"
        yield (
            f"Participants rated up to {counted(paired.trials_per_style, 'article')} for each of "
            f"{counted(len(paired.styles), 'style')} ({listed([trial_label(each).lower() for each in paired.styles])}) "
            f"twice on {len(paired.labels)} points, from the explanation and "
            f"after reading ({first} first). {tests_made.of_paired_ratings(protocol, PAST)}"
        )
    for rating in protocol.steps_of(StyleRating):
        yield (
            f"Participants rated explanations from {counted(len(rating.styles), 'meta path')} on {len(rating.labels)} "
            f"points. {tests_made.of_style_ratings(PAST)}"
        )


def _analysis(outcome: Outcome) -> Iterator[str]:
    comparisons = outcome.comparisons
    yield f"The primary outcome, fixed in the protocol, was {outcome.measure.definition}."
    yield "A phase counted once its first list was shown; one that was never shown was missing."
    yield from tests_made.of_comparisons(
        (each.method for each in comparisons), (each.basis for each in comparisons), PAST
    )
    if outcome.unconfirmed:
        yield UNCONFIRMED
    if any(each.compares_orders for each in comparisons):
        yield ORDERS
    if len(comparisons) > 1:
        yield tests_made.of_several_comparisons(PAST)
