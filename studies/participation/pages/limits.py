"""Rate limits, counted in each worker's memory so that no address is ever stored."""

import time
from collections import Counter


class RateLimit:
    def __init__(self, most: int, seconds: int) -> None:
        self.most, self.seconds = most, seconds
        self._window = 0
        self._counts: Counter[int] = Counter()

    def allows(self, who: object) -> bool:
        window = int(time.monotonic() // self.seconds)
        if window != self._window:
            self._window, self._counts = window, Counter()
        self._counts[hash(who)] += 1
        return self._counts[hash(who)] <= self.most


JOINS = RateLimit(3_000, seconds=600)  # for one address: several lecture halls
BEACONS = RateLimit(300, seconds=60)  # for one participant: five times what a page sends
MAX_BEACON_BYTES = 64_000
MAX_JOIN_BYTES = 16_000
