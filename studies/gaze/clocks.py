"""Finding the same mouse clicks in two records whose clocks differ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from studies.gaze.recording import Numbers

TOLERANCE_MS = 120  # a tracker notes a click at its next sample, and two computers' clocks drift
MOST_COMPARED = 400
CANDIDATES = 8


@dataclass(frozen=True)
class Match:
    offset: float  # milliseconds to add to the tracker's times
    clicks: NDArray[np.intp]  # positions among the tracker's
    presses: NDArray[np.intp]  # and of the same ones among the browser's
    possible: int  # the browser's presses while the tracker was recording
    error: float  # the mean distance in time that remains

    @property
    def count(self) -> int:
        return len(self.presses)

    @property
    def is_convincing(self) -> bool:
        """Any one click can be made to match, and two by luck."""
        return self.count >= max(3, 0.6 * self.possible)

    def is_better_than(self, other: "Match") -> bool:
        is_much_closer = 2 * self.error + 5 < other.error
        return self.count > other.count or (self.count == other.count and is_much_closer)


def matches(clicks: Numbers, span: tuple[float, float], presses: Numbers, within_ms: float = np.inf) -> list[Match]:
    """The offsets at which most clicks coincide, best first. `clicks` and `span` are by the tracker's clock."""
    # Each pair of a press and a click votes for its difference in time.
    some = presses[:: len(presses) // MOST_COMPARED + 1]
    differences = np.sort(np.subtract.outer(some, clicks).ravel())
    differences = differences[np.abs(differences) <= within_ms]
    window_ends = np.searchsorted(differences, differences + TOLERANCE_MS, side="right")
    votes = window_ends - np.arange(len(differences))
    found: list[Match] = []
    while len(found) < CANDIDATES and votes.any():
        tied = np.flatnonzero(votes == votes.max())
        best = tied[np.argmin(np.abs(differences[tied]))]
        offset = float(np.median(differences[best : window_ends[best]]))
        votes[np.abs(differences - offset) <= 2 * TOLERANCE_MS] = 0
        found.append(_match_at(offset, clicks, span, presses))
    return sorted(found, key=lambda match: (-match.count, round(match.error / 20), abs(match.offset)))


def _match_at(rough: float, clicks: Numbers, span: tuple[float, float], presses: Numbers) -> Match:
    order = np.argsort(clicks)
    shifted = clicks[order] + rough
    midpoints = (shifted[1:] + shifted[:-1]) / 2
    nearest = np.searchsorted(midpoints, presses)  # the click nearest to each press
    gaps = presses - shifted[nearest]
    close = np.flatnonzero(np.abs(gaps) <= TOLERANCE_MS)
    closest_first = close[np.argsort(np.abs(gaps[close]))]
    _, first_of_each_click = np.unique(nearest[closest_first], return_index=True)  # a click stands for one press
    paired = np.sort(closest_first[first_of_each_click])
    correction = float(np.median(gaps[paired]))
    error = float(np.abs(gaps[paired] - correction).mean())
    possible = int(((presses >= span[0] + rough) & (presses <= span[1] + rough)).sum())
    return Match(rough + correction, order[nearest[paired]], paired, max(possible, len(paired)), error)
