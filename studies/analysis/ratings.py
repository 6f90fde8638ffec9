"""The two rating tasks. Ratings are averaged within each participant before anything is tested."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from studies.analysis.estimates import ALPHA, Estimate, equivalence_p, holm, number, one_sample, with_holm
from studies.protocol.steps import PairedRating, StyleRating

STRATEGIES = {"A": "Item-based", "U": "User-based", "S": "Session-based"}  # by a meta path's first node
Verdict = Literal["oversells", "undersells", "within margin", "undecided"]


@dataclass(frozen=True)
class Spread:
    """Of participants' means."""

    mean: float | None
    sd: float | None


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
    styles: list[PairedStyle]


@dataclass(frozen=True)
class PathRating:
    path: str
    strategy: str
    mean: Estimate
    sd: float | None
    favourite: bool
    behind: Estimate | None = None  # the favourite minus this path; Holm's correction covers all the strategy's pairs
    one_sided_p: float | None = None  # the paper's


@dataclass(frozen=True)
class Favourites:
    step: str
    points: int
    participants: int
    short_of_trials: int
    paths: list[PathRating]


def paired_trials(ratings: pd.DataFrame, step: str) -> pd.DataFrame:
    """The trials that have both ratings, as E and A."""
    rows = ratings[ratings["step"] == step].astype({"value": float})
    told = rows[rows["kind"] == "explanation"].rename(columns={"value": "E"})
    read = rows.loc[rows["kind"] == "actual", ["exposure", "value"]].rename(columns={"value": "A"})
    return told.merge(read, on="exposure")[["participant", "style", "E", "A"]]


def paired_of(ratings: pd.DataFrame, step: PairedRating, margin: float, short_of_trials: int) -> Paired:
    trials = paired_trials(ratings, step.name)
    found = [_paired_style(name, trials[trials["style"] == name], len(step.labels), margin) for name in step.styles]
    differences, equivalences = with_holm([s.difference for s in found]), holm([s.equivalence_p for s in found])
    styles = [
        replace(style, difference=difference, equivalence_p_holm=p, verdict=_verdict(difference, p))
        for style, difference, p in zip(found, differences, equivalences, strict=True)
    ]
    return Paired(step.name, len(step.labels), margin, trials["participant"].nunique(), short_of_trials, styles)


def favourites_of(ratings: pd.DataFrame, step: StyleRating, short_of_trials: int) -> Favourites:
    rows = ratings[ratings["step"] == step.name].astype({"value": float})
    means = rows.groupby(["participant", "style"])["value"].mean().unstack().reindex(columns=step.styles)
    paths = []
    for letter, strategy in STRATEGIES.items():
        names = [path for path in step.styles if path.startswith(letter)]
        average = means[names].mean()
        best = str(average.idxmax()) if average.notna().any() else None
        # The favourite is picked after seeing the data, so every pair belongs to the family.
        pairs = list(combinations(sorted(names, key=lambda path: path != best), 2))
        tests = dict(zip(pairs, with_holm([one_sample(means[a] - means[b]) for a, b in pairs]), strict=True))
        for path in names:
            behind = tests.get((best or "", path))
            one_sided = float(stats.t.sf(behind.t, behind.df)) if behind and behind.t is not None else None
            mean, sd = one_sample(means[path]), number(means[path].std())
            paths.append(PathRating(path, strategy, mean, sd, path == best, behind, one_sided))
    return Favourites(step.name, len(step.labels), len(means), short_of_trials, paths)


def _paired_style(style: str, trials: pd.DataFrame, points: int, margin: float) -> PairedStyle:
    trials = trials.assign(d=trials["E"] - trials["A"], error=(trials["E"] - trials["A"]).abs())
    by_person = trials.groupby("participant")
    means = by_person[["E", "A", "d", "error"]].mean()
    difference = one_sample(means["d"])
    counts = np.zeros((points, points), dtype=int)
    np.add.at(counts, (trials["E"].to_numpy(dtype=int) - 1, trials["A"].to_numpy(dtype=int) - 1), 1)
    # The repeated-measures correlation: each person's own means are taken out, and cost a degree of freedom.
    df = len(trials) - len(means) - 1
    within = _correlation(trials[["E", "A"]] - by_person[["E", "A"]].transform("mean")) if df > 0 else None
    within_p = None
    if within is not None and abs(within) < 1:
        within_p = 2 * float(stats.t.sf(abs(within) * math.sqrt(df / (1 - within**2)), df))
    explanation, actual, gap = (Spread(number(means[name].mean()), number(means[name].std())) for name in "EAd")
    return PairedStyle(
        style=style,
        trials=len(trials),
        explanation=explanation,
        actual=actual,
        gap=gap,
        difference=difference,
        equivalence_p=equivalence_p(difference, margin),
        absolute_error=one_sample(means["error"]),
        r=_correlation(trials),
        within_r=within,
        within_r_p=within_p,
        counts=counts.tolist(),
    )


def _correlation(trials: pd.DataFrame) -> float | None:
    if len(trials) < 3 or min(trials["E"].std(), trials["A"].std()) < 1e-9:
        return None
    return round(float(trials["E"].corr(trials["A"])), 12)


def _verdict(difference: Estimate, equivalence: float | None) -> Verdict:
    if difference.significant:
        return "oversells" if (difference.estimate or 0) > 0 else "undersells"
    return "within margin" if equivalence is not None and equivalence < ALPHA else "undecided"
