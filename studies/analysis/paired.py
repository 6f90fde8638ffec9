"""Satisfaction against promotion. Ratings are averaged within each participant before anything is tested."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from studies.analysis.estimates import (
    ALPHA,
    NO_VARIANCE,
    TOO_FEW,
    Estimate,
    equivalence_p,
    finite,
    holm,
    one_sample,
    two_sided_p,
    with_holm,
)
from studies.analysis.matrices import Numbers, row_means
from studies.analysis.measures.styles import baseline_of, explaining
from studies.protocol.steps import PairedRating

Verdict = Literal[
    "oversells", "undersells", "stands apart", "like the others", "within margin", "undecided", "baseline"
]


@dataclass(frozen=True)
class Spread:
    """Of participants' means."""

    mean: float | None
    sd: float | None


@dataclass(frozen=True)
class Omnibus:
    """A repeated-measures F test, with Greenhouse and Geisser's degrees of freedom."""

    n: int
    f: float | None = None
    df1: float | None = None
    df2: float | None = None
    p: float | None = None
    p_holm: float | None = None
    reason: str = ""

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < ALPHA


@dataclass(frozen=True)
class Bias:
    """The headline's three questions, corrected together, and then each style against the mean of the others."""

    common: Estimate  # the gap E − A over all styles of explanation
    baseline: str | None
    beyond_baseline: Estimate | None
    styles_differ: Omnibus | None  # None with a single style
    against_others: dict[str, Estimate]
    singled_out: list[str]


@dataclass(frozen=True)
class PairedStyle:
    style: str
    trials: int
    explanation: Spread
    actual: Spread
    gap: Spread
    difference: Estimate  # E − A
    equivalence_p: float | None
    absolute_error: Estimate
    r: float | None  # over trials, as in the paper
    within_r: float | None
    within_r_p: float | None
    counts: list[list[int]]  # of trials, by E and then by A
    equivalence_p_holm: float | None = None
    verdict: Verdict = "undecided"


@dataclass(frozen=True)
class Paired:
    step: str
    points: int
    margin: float
    participants: int
    short_of_trials: int
    bias: Bias
    styles: list[PairedStyle]


def bias_of(gaps: dict[str, Numbers]) -> Bias:
    """`gaps` has, for each style, each participant's mean E − A."""
    styles, baseline = explaining(list(gaps)), baseline_of(list(gaps))
    matrix = np.column_stack([gaps[style] for style in styles])
    overall = row_means(matrix)
    questions = [one_sample(overall)]
    if baseline:
        questions.append(one_sample(overall - gaps[baseline]))
    omnibus, against_others = None, {}
    if len(styles) > 1:
        omnibus = _omnibus(matrix)
        against_others = _against_others(gaps, styles)
        *questions, corrected = with_holm([*questions, Estimate(omnibus.n, p=omnibus.p)])
        omnibus = replace(omnibus, p_holm=corrected.p_holm)
    else:
        questions = with_holm(questions)
    return Bias(
        common=questions[0],
        baseline=baseline,
        beyond_baseline=questions[1] if baseline else None,
        styles_differ=omnibus,
        against_others=against_others,
        singled_out=_singled_out(gaps, against_others) if omnibus and omnibus.significant else [],
    )


def _omnibus(matrix: Numbers) -> Omnibus:
    """Over those who rated every style that anyone rated."""
    rated = matrix[:, ~np.isnan(matrix).all(axis=0)]
    complete = rated[~np.isnan(rated).any(axis=1)]
    n, styles = complete.shape
    if n < 2 or styles < 2:
        return Omnibus(n if styles else 0, reason=TOO_FEW)
    centred = complete - complete.mean(axis=1, keepdims=True)
    covariance = np.cov(centred, rowvar=False)
    error = float(np.trace(covariance))
    if error < 1e-12:
        return Omnibus(n, reason=NO_VARIANCE)
    styles_squares = n * float((centred.mean(axis=0) ** 2).sum())
    f = styles_squares / error
    df1 = error**2 / float((covariance**2).sum())  # epsilon × (styles − 1)
    df2 = df1 * (n - 1)
    return Omnibus(n, f, df1, df2, float(special.fdtrc(df1, df2, f)))


def _against_others(gaps: dict[str, Numbers], styles: list[str]) -> dict[str, Estimate]:
    matrix = np.column_stack([gaps[style] for style in styles])
    apart = [one_sample(matrix[:, n] - row_means(np.delete(matrix, n, axis=1))) for n in range(len(styles))]
    return dict(zip(styles, with_holm(apart), strict=True))


def _singled_out(gaps: dict[str, Numbers], against_others: dict[str, Estimate]) -> list[str]:
    """The styles that stand apart from the others.

    One very high style makes all the rest look low. So a style on the side opposite the most extreme one counts only
    if it still stands apart once the extreme side is left out.
    """
    clear = {style: each.estimate or 0 for style, each in against_others.items() if each.significant}
    extreme = max(clear.values(), key=lambda size: (round(abs(size), 9), size), default=0)
    extreme_side = [style for style, size in clear.items() if size * extreme > 0]
    rest = [style for style in against_others if style not in extreme_side]
    again = _against_others(gaps, rest) if len(rest) > 1 else {}
    still = [style for style, each in again.items() if each.significant and (each.estimate or 0) * extreme < 0]
    return [style for style in clear if style in extreme_side or style in still]


def paired_of(
    trials: pd.DataFrame, gaps: dict[str, Numbers], step: PairedRating, margin: float, short_of_trials: int
) -> Paired:
    """`trials` are the task's, with both their ratings."""
    bias = bias_of(gaps)
    found = [_paired_style(name, trials[trials["style"] == name], len(step.labels), margin) for name in step.styles]
    differences = with_holm([style.difference for style in found])
    equivalences = holm([style.equivalence_p for style in found])
    styles = [
        replace(style, difference=gap, equivalence_p_holm=p, verdict=_verdict(style.style, gap, p, bias))
        for style, gap, p in zip(found, differences, equivalences, strict=True)
    ]
    return Paired(step.name, len(step.labels), margin, trials["participant"].nunique(), short_of_trials, bias, styles)


def _paired_style(style: str, trials: pd.DataFrame, points: int, margin: float) -> PairedStyle:
    by_person = trials.assign(error=trials["gap"].abs()).groupby("participant")
    means = by_person[["E", "A", "gap", "error"]].mean()
    difference = one_sample(means["gap"])
    counts = np.zeros((points, points), dtype=int)
    np.add.at(counts, (trials["E"].to_numpy(dtype=int) - 1, trials["A"].to_numpy(dtype=int) - 1), 1)
    # The repeated-measures correlation: each person's own means are taken out, and cost a degree of freedom.
    df = len(trials) - len(means) - 1
    within = _correlation(trials[["E", "A"]] - by_person[["E", "A"]].transform("mean")) if df > 0 else None
    within_p = None
    if within is not None and abs(within) < 1:
        t = within * math.sqrt(df / (1 - within**2))
        within_p = two_sided_p(t, df)
    return PairedStyle(
        style=style,
        trials=len(trials),
        explanation=_spread(means["E"]),
        actual=_spread(means["A"]),
        gap=_spread(means["gap"]),
        difference=difference,
        equivalence_p=equivalence_p(difference, margin),
        absolute_error=one_sample(means["error"]),
        r=_correlation(trials),
        within_r=within,
        within_r_p=within_p,
        counts=counts.tolist(),
    )


def _spread(means: "pd.Series[float]") -> Spread:
    return Spread(finite(means.mean()), finite(means.std()))


def _correlation(trials: pd.DataFrame) -> float | None:
    if len(trials) < 3 or min(trials["E"].std(), trials["A"].std()) < 1e-9:
        return None
    return round(float(trials["E"].corr(trials["A"])), 12)


def _verdict(style: str, gap: Estimate, equivalence: float | None, bias: Bias) -> Verdict:
    """To oversell, a style must stand apart from the others: its own gap may be one that they all share."""
    is_left_uncompared = bool(bias.against_others) and style not in bias.against_others
    if is_left_uncompared or style == bias.baseline:
        return "baseline"
    if style in bias.singled_out:
        size, apart = gap.estimate or 0, bias.against_others[style].estimate or 0
        if gap.significant and size * apart > 0:
            return "oversells" if size > 0 else "undersells"
        return "stands apart"
    if gap.p is not None and bias.common.significant and not bias.singled_out:
        return "like the others"
    return "within margin" if equivalence is not None and equivalence < ALPHA else "undecided"
