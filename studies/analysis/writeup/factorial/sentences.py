"""An effect or a mediation in plain words, with its test as a paper prints it."""

import math
from collections.abc import Mapping

from studies.analysis.estimates import ALPHA, Estimate
from studies.analysis.factorial.design import CONDITION, DesignFactor
from studies.analysis.factorial.findings import Answer, Effect, Mediated
from studies.analysis.factorial.model import Difference, TermTest
from studies.analysis.writeup.document import NONE, Claim, decimal, freedom, interval, listed, p_phrase, percent, sign

Factors = Mapping[str, DesignFactor]
MOST_SPELLED_OUT = 4  # follow-up comparisons in one sentence
LARGEST_LOG_ODDS = 20
POINTS_OF_A_NUMBER = ("−1 SD", "the mean", "+1 SD")
NOT_RANDOMISED = "The mediator was not randomised, so something else could drive both it and the outcome."


def answer_sentence(answer: Answer, factors: Factors, *, with_test: bool = True) -> str:
    if answer.effect:
        return effect_sentence(answer.effect, factors, with_test=with_test)
    return mediated_sentence(answer.mediated, factors) if answer.mediated else answer.reason


def effect_sentence(effect: Effect, factors: Factors, *, with_test: bool = True) -> str:
    test, noun, first = effect.test, effect.outcome.noun, named(effect.factors[0])
    others = [*map(named, effect.factors[1:]), *([f"“{effect.moderator.name}”"] if effect.moderator else [])]
    if test.p is None:
        subject = f"The effect of {first} on {noun}"
        if others:
            subject = f"Whether the effect of {first} on {noun} depends on {listed(others)}"
        return f"{subject} cannot be tested. {test.reason}"
    tested = [printed(test)] if with_test else []
    if others:
        return _interaction(effect, factors, first, others, tested)
    if len(effect.differences) == 1:
        return _two_levels(effect, factors, tested)
    if not test.significant:
        return f"There was no clear effect of {first} on {noun}{_in_brackets(tested)}."
    return f"There was an effect of {first} on {noun}{_in_brackets(tested)}. {_clear_pairs(effect, factors)}"


def mediated_sentence(mediated: Mediated, factors: Factors) -> str:
    labels, sentences = factors[mediated.factor].labels, []
    control = next(iter(labels.values()))
    confidence = f"{100 * (1 - ALPHA / len(mediated.paths)):.3g}%"
    for level, paths in mediated.paths.items():
        route = f"“{labels[level]}”, against “{control}”, on {mediated.outcome.noun} through {mediated.mediator.noun}"
        indirect, direct = paths.indirect, paths.direct
        if indirect.low is None:
            sentences.append(f"The indirect effect of {route} cannot be tested. {indirect.reason}")
            continue
        figures = (
            f"{decimal(indirect.estimate, sign='+')} {mediated.outcome.unit}, {confidence} bootstrap interval "
            f"{interval(indirect)}; direct effect {decimal(direct.estimate, sign='+')}, {p_phrase(direct.p)}"
        )
        sentences.append(f"There was {'an' if paths.is_clear else 'no clear'} indirect effect of {route} ({figures}).")
    return " ".join([*sentences, NOT_RANDOMISED])


def claims_of(answer: Answer) -> list[Claim]:
    if mediated := answer.mediated:
        clear = {level: paths.indirect for level, paths in mediated.paths.items() if paths.is_clear}
        return [
            Claim(f"{level}:{mediated.mediator.name}", sign(indirect.estimate)) for level, indirect in clear.items()
        ]
    if not (effect := answer.effect) or not effect.test.significant:
        return []
    contrast = effect.test.contrast
    return [Claim(effect.test.name, sign(contrast.estimate) if contrast else 0)]


def printed(test: TermTest) -> str:
    if test.f is None:
        return NONE
    size = "" if test.partial_eta_squared is None else f", partial η² = {decimal(test.partial_eta_squared, 3)}"
    return f"F({freedom(test.df1, 2)}, {freedom(test.df2, 2)}) = {decimal(test.f)}, {p_phrase(test.p)}{size}"


def named(factor: str) -> str:
    return "the condition" if factor == CONDITION else f"“{factor}”"


def as_quoted(difference: Estimate, logistic: bool) -> Estimate:
    """Log odds are quoted as an odds ratio."""
    if not logistic:
        return difference
    ends = (difference.estimate, difference.low, difference.high)
    ratio, low, high = (None if end is None else math.exp(min(end, LARGEST_LOG_ODDS)) for end in ends)
    return Estimate(difference.n, ratio, low=low, high=high)


def mean_text(mean: float | None, logistic: bool) -> str:
    return percent(mean, 1) if logistic else decimal(mean)


def point_labels(effect: Effect, at: Mapping[str, str | float], factors: Factors) -> list[str]:
    """Of each level or value at which something was estimated."""
    labels = []
    for name, value in at.items():
        if isinstance(value, str):
            labels.append(factors[name].labels[value] if name in factors else value)
        else:
            values = sorted({float(mean.at[name]) for mean in effect.means})
            labels.append(POINTS_OF_A_NUMBER[values.index(value)] if len(values) > 1 else POINTS_OF_A_NUMBER[1])
    return labels


def pair_label(difference: Difference, factors: Factors) -> str:
    labels = factors[difference.factor].labels
    return f"“{labels[difference.level]}” against “{labels[difference.against]}”"


def _in_brackets(figures: list[str]) -> str:
    return f" ({'; '.join(figures)})" if figures else ""


def _two_levels(effect: Effect, factors: Factors, tested: list[str]) -> str:
    [difference], noun, unit = effect.differences, effect.outcome.noun, effect.outcome.unit
    labels, found = factors[difference.factor].labels, difference.estimate
    level, against = f"“{labels[difference.level]}”", f"“{labels[difference.against]}”"
    base, mean = (mean_text(each.estimate.estimate, effect.logistic) for each in effect.means)
    size = f"odds ratio {size_text(effect, found)}" if effect.logistic else f"{size_text(effect, found)} {unit}"
    figures = _in_brackets([f"{size}, 95% interval {interval(as_quoted(found, effect.logistic))}", *tested])
    if not effect.test.significant:
        sides = f"{level}, at {mean}, and {against}, at {base}"
        return f"There was no clear difference in {noun} between {sides}{figures}."
    verb = "raised" if sign(found.estimate) > 0 else "lowered"
    return f"Against {against}, {level} {verb} {noun} from {base} to {mean}{figures}."


def _interaction(effect: Effect, factors: Factors, first: str, others: list[str], tested: list[str]) -> str:
    by = others[0] if len(others) == 1 else f"the combination of {listed(others)}"
    subject, figures = f"effect of {first} on {effect.outcome.noun} depended on {by}", _in_brackets(tested)
    if effect.gap and effect.gap.low is not None:
        size = size_text(effect, effect.gap)
        size = f"by a factor of {size}" if effect.logistic else f"by {size} {effect.outcome.unit}"
        size += " for each SD" if len(effect.differences) == len(POINTS_OF_A_NUMBER) else ""
        figures = _in_brackets([f"{size}, 95% interval {interval(as_quoted(effect.gap, effect.logistic))}", *tested])
    if not effect.test.significant:
        return f"There was no clear sign that the {subject}{figures}."
    pairs = {(each.level, each.against) for each in effect.differences}
    if len(pairs) > 1 or len(effect.differences) > MOST_SPELLED_OUT:
        return f"The {subject}{figures}. {_clear_pairs(effect, factors)}"
    simple = listed(
        [f"{size_text(effect, each.estimate)}{_where(effect, each, factors)}" for each in effect.differences]
    )
    kind = "odds ratio" if effect.logistic else "difference"
    return f"The {subject}{figures}. For {pair_label(effect.differences[0], factors)}, the {kind} was {simple}."


def _clear_pairs(effect: Effect, factors: Factors) -> str:
    clear = [each for each in effect.differences if each.estimate.significant]
    if not clear:
        return "No single pair of levels differs clearly once the comparisons are corrected."
    if len(clear) > MOST_SPELLED_OUT:
        return f"{len(clear)} of the {len(effect.differences)} comparisons between levels are clear after correction."
    pairs = [
        f"{size_text(effect, each.estimate)} for {pair_label(each, factors)}{_where(effect, each, factors)} "
        f"(corrected {p_phrase(each.estimate.p_holm)})"
        for each in clear
    ]
    kind = "odds ratio" if effect.logistic else "difference"
    noun, verb = (f"{kind}s", "were") if len(clear) > 1 else (kind, "was")
    return f"The clear {noun}{_in_unit(effect)} {verb} {listed(pairs)}."


def _in_unit(effect: Effect) -> str:
    return "" if effect.logistic else f", in {effect.outcome.unit.removeprefix('in ')},"


def size_text(effect: Effect, difference: Estimate) -> str:
    return decimal(as_quoted(difference, effect.logistic).estimate, sign="" if effect.logistic else "+")


def _where(effect: Effect, difference: Difference, factors: Factors) -> str:
    labels = zip(difference.at.values(), point_labels(effect, difference.at, factors), strict=True)
    return "".join(f" with “{label}”" if isinstance(value, str) else f" at {label}" for value, label in labels)
