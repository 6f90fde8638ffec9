"""Which meta path's explanation people like best, as shown and apart from the number that it cites."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy import special

from studies.analysis.estimates import (
    NO_VARIANCE,
    TOO_FEW,
    Estimate,
    finite,
    jackknife_variance,
    one_sample,
    t_estimate,
    with_holm,
)
from studies.analysis.matrices import TINY, Numbers, partialled_out, row_means

STRATEGIES = {"A": "Item-based", "U": "User-based", "S": "Session-based"}  # by a meta path's first node
INSEPARABLE = "Each path cited the same count to everyone, so the two cannot be told apart."


@dataclass(frozen=True)
class PathRating:
    path: str
    strategy: str
    mean: Estimate
    sd: float | None
    cited: float | None  # the mean count in its explanations
    favourite: bool
    behind: Estimate | None = None  # the favourite minus this path; Holm's correction covers every strategy's pairs
    behind_adjusted: Estimate | None = None  # the same, had both cited the same count
    one_sided_p: float | None = None  # the paper's

    @property
    def clearly_behind(self) -> bool:
        """As shown, and also once counts are allowed for, if they can be."""
        tests = [each for each in (self.behind, self.behind_adjusted) if each and each.p is not None]
        return self.behind_as_shown and all(each.significant and (each.estimate or 0) > 0 for each in tests)

    @property
    def behind_as_shown(self) -> bool:
        return self.behind is not None and self.behind.significant and (self.behind.estimate or 0) > 0


@dataclass(frozen=True)
class Favourites:
    step: str
    points: int
    participants: int
    short_of_trials: int
    paths: list[PathRating]
    per_doubling: Estimate  # what twice the count adds to a rating


class CountSlope:
    """The rating's slope in log2(1 + count), with an effect for each person and each path taken out."""

    def __init__(self, ratings: Numbers, cited: Numbers) -> None:
        present = ~np.isnan(ratings) & ~np.isnan(cited)
        self.people = present.any(axis=1)
        people, paths = ratings.shape
        indicators = np.tile(np.eye(paths), (people, 1, 1))
        # The axes are person, path and variable. The variables are the indicators, the log count and the rating.
        variables = np.dstack([indicators, np.log2(1 + cited), ratings])[self.people]
        is_rated = present[self.people][..., None]
        variables = np.where(is_rated, variables, 0)
        own_means = variables.sum(axis=1, keepdims=True) / is_rated.sum(axis=1, keepdims=True)
        centred = (variables - own_means) * is_rated
        products = np.einsum("npi,npj->nij", centred, centred)  # each person's cross-products
        total = products.sum(axis=0)
        self.slope = float(_slope(total[None])[0])
        self.without_each = _slope(total - products)

    @property
    def reason(self) -> str:
        """Why there is no slope, or "" if there is one."""
        if len(self.without_each) < 3:
            return TOO_FEW
        return INSEPARABLE if np.isnan(self.without_each).any() else ""

    def estimate(self) -> Estimate:
        n = len(self.without_each)
        return Estimate(n, reason=self.reason) if self.reason else _jackknifed(n, self.slope, self.without_each)

    def adjust(self, rating_gaps: Numbers, count_gaps: Numbers) -> Estimate:
        """The mean gap between two paths, less what their counts account for. The jackknife refits the slope too."""
        rating_gaps, count_gaps = rating_gaps[self.people], count_gaps[self.people]
        both = ~np.isnan(rating_gaps + count_gaps)
        n = int(both.sum())
        if self.reason or n < 3:
            return Estimate(n, reason=self.reason or TOO_FEW)
        ratings, counts = np.where(both, rating_gaps, 0), np.where(both, count_gaps, 0)
        estimate = float(ratings.sum() - self.slope * counts.sum()) / n
        others_ratings, others_counts, others = ratings.sum() - ratings, counts.sum() - counts, n - both
        return _jackknifed(n, estimate, (others_ratings - self.without_each * others_counts) / others)


def _slope(products: Numbers) -> Numbers:
    """From stacked cross-products of the path indicators, the count and the rating. Missing if paths fix the count."""
    partial = partialled_out(products, kept=slice(-2, None), controls=slice(None, -2))
    count_squares, count_by_rating = partial[:, 0, 0], partial[:, 0, 1]
    return np.asarray(count_by_rating / np.where(count_squares > TINY, count_squares, np.nan))


def _jackknifed(n: int, estimate: float, without_each: Numbers) -> Estimate:
    se = math.sqrt(jackknife_variance(without_each))
    return t_estimate(n, estimate, se, n - 1) if se > TINY else Estimate(n, estimate, reason=NO_VARIANCE)


def favourites_of(
    step: str, points: int, ratings: dict[str, Numbers], cited: dict[str, Numbers], short_of_trials: int = 0
) -> Favourites:
    """`ratings` and `cited` have, for each meta path, each participant's mean."""
    matrix = np.column_stack(list(ratings.values()))
    slope = CountSlope(matrix, np.column_stack([cited[path] for path in ratings]))
    means = {path: one_sample(values) for path, values in ratings.items()}
    ranked = sorted(ratings, key=lambda path: -round(means[path].estimate or 0, 9))
    by_strategy = {name: [path for path in ranked if path.startswith(letter)] for letter, name in STRATEGIES.items()}
    # The favourites are picked after seeing the data, so every pair belongs to the family.
    pairs = [pair for paths in by_strategy.values() for pair in combinations(paths, 2)]
    as_shown = with_holm([one_sample(ratings[a] - ratings[b]) for a, b in pairs])
    adjusted = with_holm(
        [slope.adjust(ratings[a] - ratings[b], np.log2(1 + cited[a]) - np.log2(1 + cited[b])) for a, b in pairs]
    )
    found = []
    for strategy, paths in by_strategy.items():
        for path in sorted(paths, key=list(ratings).index):
            mean = means[path]
            sd = finite(np.nanstd(ratings[path], ddof=1)) if mean.n > 1 else None
            count = finite(row_means(cited[path][None])[0])
            rating = PathRating(path, strategy, mean, sd, count, favourite=path == paths[0] and mean.n > 0)
            if path != paths[0]:
                place = pairs.index((paths[0], path))
                behind = as_shown[place]
                one_sided = None if behind.t is None else float(special.stdtr(behind.df, -behind.t))
                rating = replace(rating, behind=behind, behind_adjusted=adjusted[place], one_sided_p=one_sided)
            found.append(rating)
    people = int((~np.isnan(matrix)).any(axis=1).sum())
    return Favourites(step, points, people, short_of_trials, found, slope.estimate())
