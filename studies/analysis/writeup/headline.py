"""The answer of a study that compares conditions, in plain sentences. Each quotes the estimate that decides it."""

from dataclasses import replace
from itertools import zip_longest

from studies.analysis.comparison import Comparison
from studies.analysis.estimates import ALPHA
from studies.analysis.outcomes import Outcome
from studies.analysis.staying import HEADLINE_ALPHA, Staying
from studies.analysis.writeup.document import (
    NONE,
    Claim,
    Figure,
    Headline,
    decimal,
    interval,
    label_of,
    lift_interval,
    listed,
    p_phrase,
    p_value,
    percent,
    quoted,
    sign,
    t_phrase,
)
from studies.plurals import counted
from studies.protocol import Protocol

FIXED_ORDER = "Everyone met these conditions in the same order, so the difference may be due to time alone."
ORDERS = "This was asked only after everyone had met both conditions, so it compares orders, not conditions."
TRADE_OFF = "under a time limit the two trade off, so neither says how much people wanted to read"
LEAVERS = (
    "Those who left are missing from later phases. If they read differently from those who stayed, that biases the "
    "comparison of conditions, so check it against the first period alone."
)
FEW_PARTICIPANTS = 12


def experiment_headline(protocol: Protocol, outcome: Outcome) -> Headline:
    comparisons = outcome.comparisons
    if not comparisons:
        return Headline("This design has fewer than two conditions, so there is nothing to compare.")
    if not any(each.difference.n for each in comparisons) and comparisons[0].method != "none":
        return Headline("There is no result: no participant has the data that the comparison needs.")
    tested = [each for each in comparisons if each.difference.p is not None]
    details = [_test(protocol, each, several=len(comparisons) > 1) for each in tested]
    if any(each.method == "fixed-order" for each in tested):
        details.append(FIXED_ORDER)
    if any(each.compares_orders for each in tested):
        details.append(ORDERS)
    if any(each.difference.n < FEW_PARTICIPANTS for each in tested):
        details.append("So few participants give only a rough answer.")
    return Headline(
        sentence=" ".join(sentences(protocol, outcome)),
        details=details,
        figures=_figures(protocol, outcome),
        claims=[
            _claim(outcome, each)
            for each in tested
            if each.difference.significant and each.treatment not in outcome.unconfirmed
        ],
    )


def with_pace(headline: Headline, protocol: Protocol, seconds: dict[str, float]) -> Headline:
    """For a headline about a count under a clock that does not yet give the time for each article."""
    if not seconds:
        return headline
    means = listed([f"{decimal(mean, 0)} s under {quoted(protocol, name)}" for name, mean in seconds.items()])
    sentence = f"{headline.sentence.removesuffix('.')}, and the time for each article was {means}; {TRADE_OFF}."
    return replace(headline, sentence=sentence)


def with_staying(headline: Headline, protocol: Protocol, staying: list[Staying]) -> Headline:
    """Says so where people left more often under one condition."""
    said, hinted, claims = [], [], []
    for each in staying[1:]:
        if each.p is None or each.p >= ALPHA:
            continue
        kept, lost = (staying[0], each) if each.surplus_left > 0 else (each, staying[0])
        names = f"under {quoted(protocol, kept.condition)} than under {quoted(protocol, lost.condition)}"
        counts = f"{kept.left:,} of {kept.phases:,} left, against {lost.left:,} of {lost.phases:,}; {p_phrase(each.p)}"
        if each.p < HEADLINE_ALPHA:
            said.append(f"More people stayed {names} ({counts}).")
            claims.append(Claim(f"stayed: {each.condition}", -sign(each.surplus_left)))
        else:
            hinted.append(f"There is a hint that more people stayed {names} ({counts}).")
    if said or hinted:
        hinted.append(LEAVERS)
    sentence = " ".join([headline.sentence, *said])
    return replace(
        headline, sentence=sentence, details=[*headline.details, *hinted], claims=[*headline.claims, *claims]
    )


def sentences(protocol: Protocol, outcome: Outcome) -> list[str]:
    """One for each comparison."""
    pairs = zip_longest(outcome.comparisons, outcome.pace or [])
    return [_sentence(protocol, outcome, comparison, pace) for comparison, pace in pairs]


def size_of(comparison: Comparison) -> str:
    if comparison.basis == "lift" and comparison.lift:
        return percent(comparison.lift.estimate, sign="+")
    return decimal(comparison.difference.estimate, sign="+")


def span_of(comparison: Comparison) -> str:
    if comparison.basis == "lift" and comparison.lift and comparison.lift.low is not None:
        return lift_interval(comparison.lift)
    return interval(comparison.difference)


def unit_of(comparison: Comparison, unit: str) -> str:
    """What follows the size."""
    return {"lift": "", "log": " in log(1 + x)", "difference": f" {unit}"}[comparison.basis]


def _in_full(comparison: Comparison, unit: str) -> str:
    return f"{size_of(comparison)}{unit_of(comparison, unit)}, 95% interval {span_of(comparison)}"


def _sentence(protocol: Protocol, outcome: Outcome, comparison: Comparison, pace: Comparison | None) -> str:
    measure, difference = outcome.measure, comparison.difference
    words = measure.words
    treatment, control = quoted(protocol, comparison.treatment), quoted(protocol, comparison.control)
    if comparison.compares_orders:
        treatment, control = f"the order that ended with {treatment}", f"the order that ended with {control}"
    if difference.p is None:
        return f"{treatment[0].upper()}{treatment[1:]} cannot be compared with {control}. {difference.reason}"
    found = _in_full(comparison, measure.unit)
    if not difference.significant:
        opening = f"There is no clear difference in {words.noun} between {treatment} and {control} ({found})"
        return f"{opening}, and {_pace(pace)}." if pace else f"{opening}."
    if first := outcome.unconfirmed.get(comparison.treatment):
        among_stayers = f"{found}, and {_pace(pace)}" if pace else found
        return (
            f"The study cannot say whether {words.noun} differed between {treatment} and {control}. The difference "
            f"among those who stayed ({among_stayers}) may come from who left, since they were unlike the rest, and "
            f"the first period, which has everyone, does not confirm it ({_in_full(first, measure.unit)})."
        )
    if pace:
        return f"Under {treatment}, {words.noun} differed from {control} ({found}), and {_pace(pace)}."
    change = words.rose if (difference.estimate or 0) > 0 else words.fell
    compared = f"{change} under {treatment} than under {control}"
    if comparison.basis == "log":
        return f"{words.subject} {compared} ({found})."
    amount = f"{size_of(comparison).lstrip('+−')}{unit_of(comparison, measure.unit)}"
    return f"{words.subject} {amount} {compared} (95% interval {span_of(comparison)})."


def _pace(pace: Comparison) -> str:
    if pace.difference.estimate is None:
        return f"the time for each article could not be measured; {TRADE_OFF}"
    span = "" if pace.difference.low is None else f" (95% interval {span_of(pace)})"
    return f"the time for each article was {size_of(pace)}{unit_of(pace, 'seconds')}{span}; {TRADE_OFF}"


def _claim(outcome: Outcome, comparison: Comparison) -> Claim:
    about = "pace" if outcome.pace else outcome.measure.name
    if comparison.compares_orders:
        about = "order"
    return Claim(f"{about}: {comparison.treatment}", sign(comparison.difference.estimate))


def _test(protocol: Protocol, comparison: Comparison, *, several: bool) -> str:
    difference = comparison.difference
    opening = f"For {quoted(protocol, comparison.treatment)}, the" if several else "The"
    of = {"lift": "the ratio of means", "log": "the difference in log(1 + x)", "difference": "the difference"}
    corrected = f" ({p_phrase(difference.p_holm)} after Holm’s correction, which widens the interval too)"
    size = "d" if comparison.method == "between" else "dz"
    effect_size = "" if difference.effect_size is None else f", effect size {size} = {decimal(difference.effect_size)}"
    return (
        f"{opening} test of {of[comparison.basis]}, in {counted(difference.n, 'participant')}, gives "
        f"{t_phrase(difference)}{corrected if several else ''}{effect_size}."
    )


def _figures(protocol: Protocol, outcome: Outcome) -> list[Figure]:
    def effect(comparison: Comparison, label: str) -> Figure:
        doubt = ", only among those who stayed" if comparison.treatment in outcome.unconfirmed else ""
        return _effect_figure(comparison, label + doubt, outcome.measure.unit)

    if len(outcome.comparisons) > 1:
        return [effect(each, label_of(protocol, each.treatment)) for each in outcome.comparisons]
    [only] = outcome.comparisons
    figures = [effect(only, outcome.measure.label if outcome.pace else "Effect")]
    if outcome.pace:
        figures.append(_effect_figure(outcome.pace[0], "Time for each article", "seconds"))
    for name, mean in ((only.treatment, only.treatment_mean), (only.control, only.control_mean)):
        label = label_of(protocol, name, by_order=only.compares_orders)
        figures.append(Figure(label, decimal(mean), f"mean, {outcome.measure.unit_of_a_mean}"))
    return [*figures, Figure("p", p_value(only.difference.p), "two-sided")]


def _effect_figure(comparison: Comparison, label: str, unit: str) -> Figure:
    if comparison.difference.p is None:
        return Figure(label, NONE, "cannot be estimated")
    detail = f"{unit_of(comparison, unit).strip()}, 95% interval {span_of(comparison)}".removeprefix(", ")
    return Figure(label, size_of(comparison), detail)
