"""The answer of a study that compares conditions, in a plain sentence."""

from studies.analysis.comparison import Comparison
from studies.analysis.estimates import ALPHA
from studies.analysis.flow import UNFINISHED
from studies.analysis.outcomes import Outcome
from studies.analysis.results import Results
from studies.analysis.writeup.document import (
    Figure,
    Headline,
    decimal,
    interval,
    label_of,
    lift_interval,
    p_phrase,
    p_value,
    percent,
    t_phrase,
)
from studies.plurals import counted
from studies.protocol import Protocol

# How each outcome reads: the subject, what follows the amount when it rose and fell, and its name in a sentence.
PHRASES = {
    "articles-opened": ("People opened", "more articles", "fewer articles", "articles opened"),
    "click-rate": ("The click rate was", "higher", "lower", "click rate"),
    "article-rating": ("People rated articles", "higher", "lower", "article ratings"),
    "reading-time": ("People spent", "more time on an article", "less time on an article", "reading time"),
    "time-to-choose": ("People took", "more time to choose", "less time to choose", "time to choose"),
    "scale": ("Scores on “{scale}” were", "higher", "lower", "scores on “{scale}”"),
}
FIXED_ORDER = "Everyone met these conditions in the same order, so the difference may be due to time alone."


def experiment_headline(results: Results, outcome: Outcome) -> Headline:
    protocol, comparisons = results.protocol, outcome.comparisons
    people = Figure("Participants analysed", f"{sum(results.flow.analysed.values()):,}", _of_consented(results))
    if not comparisons:
        return Headline("This design has fewer than two conditions, so there is nothing to compare.", [], [people])
    if not any(results.flow.analysed.values()) and comparisons[0].method != "none":
        return Headline(
            "There is no result: no participant has the data that the comparison needs.",
            _cautions(results, outcome),
            [people],
        )
    several = len(comparisons) > 1
    sentence = " ".join(_sentence(protocol, outcome, each) for each in comparisons)
    details = [_test(protocol, outcome, each, several) for each in comparisons if each.difference.p is not None]
    details += _cautions(results, outcome)
    if several:
        figures = [_effect_figure(each, label_of(protocol, each.treatment)) for each in comparisons]
    else:
        only = comparisons[0]
        unit = "% of cards" if outcome.measure.name == "click-rate" else outcome.measure.unit
        means = {only.treatment: only.treatment_mean, only.control: only.control_mean}
        figures = [
            _effect_figure(only, "Effect"),
            *(Figure(label_of(protocol, name), decimal(mean), f"mean, {unit}") for name, mean in means.items()),
            Figure("p of the planned test", p_value(only.difference.p), "two-sided"),
        ]
    return Headline(sentence, details, [*figures, people])


def _of_consented(results: Results) -> str:
    return f"of {sum(results.flow.consented.values()):,} who consented"


def _effect(comparison: Comparison) -> tuple[float | None, str, str]:
    """The effect in the reader's terms: its value, how it is written, and its interval."""
    lift, difference = comparison.lift, comparison.difference
    if lift and lift.low is not None:
        return lift.estimate, percent(lift.estimate, sign="+"), lift_interval(lift)
    return difference.estimate, decimal(difference.estimate, sign="+"), interval(difference)


def _effect_figure(comparison: Comparison, label: str) -> Figure:
    if comparison.difference.p is None:
        return Figure(label, decimal(None), "cannot be estimated")
    _, size, span = _effect(comparison)
    return Figure(label, size, f"95% interval {span}")


def _sentence(protocol: Protocol, outcome: Outcome, comparison: Comparison) -> str:
    measure, difference = outcome.measure, comparison.difference
    ours, theirs = (f"“{label_of(protocol, name)}”" for name in (comparison.treatment, comparison.control))
    subject, rose, fell, noun = (phrase.format(scale=measure.scale) for phrase in PHRASES[measure.name])
    if difference.p is None:
        return f"{ours} cannot be compared with {theirs}. {difference.reason}"
    value, size, span = _effect(comparison)
    as_lift = size.endswith("%")
    found = (
        f"{size}{'' if as_lift else ' on the log scale' if outcome.log else f' {measure.unit}'}, 95% interval {span}"
    )
    if not difference.significant:
        return f"There is no clear difference in {noun} between {ours} and {theirs} ({found})."
    up = (difference.estimate or 0) > 0
    if (outcome.log and not as_lift) or up != ((value or 0) > 0):
        typical = f"{decimal(difference.estimate, sign='+')} on the log scale, 95% interval {interval(difference)}"
        return f"{subject} {rose if up else fell} under {ours} than under {theirs} ({typical})."
    amount = size[1:] if as_lift else f"{size[1:]} {measure.unit}"
    return f"{subject} {amount} {rose if up else fell} under {ours} than under {theirs} (95% interval {span})."


def _test(protocol: Protocol, outcome: Outcome, comparison: Comparison, several: bool) -> str:
    difference = comparison.difference
    opening = f"For “{label_of(protocol, comparison.treatment)}”, the" if several else "The"
    size = "d" if comparison.method == "between" else "dz"
    parts = [
        f"{opening} planned test{', on log(1 + x),' if outcome.log else ''} gives a difference of "
        f"{decimal(difference.estimate, 3)} (95% interval {interval(difference, 3)}) in "
        f"{counted(difference.n, 'participant')}: {t_phrase(difference)}",
        f" ({p_phrase(difference.p_holm)} after Holm’s correction)" if several else "",
        f", effect size {size} = {decimal(difference.effect_size)}.",
    ]
    if comparison.permutation_p is not None:
        parts.append(f" A permutation test gives {p_phrase(comparison.permutation_p)}.")
    return "".join(parts)


def _cautions(results: Results, outcome: Outcome) -> list[str]:
    cautions, tested = [], [each for each in outcome.comparisons if each.difference.p is not None]
    if any(each.method == "fixed-order" for each in tested):
        cautions.append(FIXED_ORDER)
    lifts = [(each.lift, each.difference) for each in tested if each.lift and each.lift.low is not None]
    if any(test.significant != ((lift.low or 0) * (lift.high or 0) > 0) for lift, test in lifts):
        cautions.append(
            "The percentage’s interval and the planned test disagree about whether there is an effect. The percentage "
            "compares plain means, uncorrected, and the heaviest readers weigh most in it. The test decides."
        )
    if results.checks and (p := results.checks.attrition_p) is not None and p < ALPHA:
        cautions.append(f"Groups lost people at different rates ({p_phrase(p)}), so read the checks below.")
    if waiting := sum(results.flow.left_out.get(UNFINISHED, {}).values()):
        why = "were cut short" if results.source.state == "closed" else "are not over yet"
        cautions.append(f"This leaves out {counted(waiting, 'participant')} whose phases {why}.")
    if tested and min(each.difference.n for each in tested) < 12:
        cautions.append("So few participants give only a rough answer.")
    return cautions
