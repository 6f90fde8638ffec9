"""Learning the terms' weights from clicks, one at a time.

The model is that a reader picks among the candidates in proportion to exp(score). Each lesson adds its quadratic
approximation of that likelihood to a running one, whose best point within bounds is the weights (an online Newton
method). There is one set of weights for each kind of situation, and a visit uses a blend of them.
"""

import numpy as np

from recommender.rankers.trending.terms import PRIOR_WEIGHTS, Terms
from recommender.records import Floats

SITUATIONS = 4
PRIOR_STRENGTH = 5.0
# No term is ever switched off, so that a study's lists keep reacting to what each reader opens.
LOWEST_SHARE_OF_PRIOR = 0.1
LESSONS_PER_FIT = 16
KEPT_PER_FIT = 0.999


class Weights:
    def __init__(self) -> None:
        self._prior = np.tile(PRIOR_WEIGHTS, SITUATIONS)
        self._weights = self._prior.copy()
        self._curvature = np.zeros((len(self._prior), len(self._prior)))
        self._pull = np.zeros(len(self._prior))
        self._lessons: list[tuple[Floats, Floats, Floats]] = []

    def of(self, terms: Terms) -> Floats:
        blend: Floats = terms.situation @ self._weights.reshape(SITUATIONS, -1)
        return blend

    def learn(self, terms: Terms, chosen: int) -> None:
        scores = self.of(terms) @ terms.values
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        centred = terms.values - (terms.values @ chances)[:, None]
        self._lessons.append((terms.situation, centred[:, chosen].copy(), (centred * chances) @ centred.T))
        if len(self._lessons) == LESSONS_PER_FIT:
            self._fit()
            self._lessons = []

    def _fit(self) -> None:
        situations, slopes, curvatures = (np.array(column) for column in zip(*self._lessons, strict=True))
        pairs = situations[:, :, None] * situations[:, None, :]
        curvature = np.tensordot(pairs, curvatures, (0, 0)).transpose(0, 2, 1, 3).reshape(self._curvature.shape)
        self._curvature = KEPT_PER_FIT * self._curvature + curvature
        self._pull = KEPT_PER_FIT * self._pull + curvature @ self._weights + (situations.T @ slopes).ravel()

        matrix = self._curvature + PRIOR_STRENGTH * np.eye(len(self._prior))
        lowest = LOWEST_SHARE_OF_PRIOR * self._prior
        target = self._pull + PRIOR_STRENGTH * self._prior - matrix @ lowest
        free = (self._weights > lowest) | (target > matrix @ (self._weights - lowest))
        while True:
            above = np.zeros(len(lowest))
            above[free] = np.linalg.solve(matrix[free][:, free], target[free])
            if above.min() >= 0:
                break
            free &= above > 0
        self._weights = lowest + above
