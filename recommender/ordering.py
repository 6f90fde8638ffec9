"""Choosing the best few of many, with ties broken the same way in every process."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.records import Indexes

Key = Callable[[Indexes], NDArray[Any]]
SORT_ALL_UP_TO = 128


def stable_hash(value: object) -> int:
    """64 bits that, unlike `hash`, do not change between processes."""
    text = str(value).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(text, digest_size=8, person=b"s" if isinstance(value, str) else b"").digest())


def shuffled(hashes: NDArray[np.uint64], salt: int) -> NDArray[np.uint64]:
    """A lot for each hash; another salt gives an unrelated order."""
    lots = (hashes ^ np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)
    lots ^= lots >> np.uint64(32)
    return lots * np.uint64(0xBF58476D1CE4E5B9)


def best(candidates: Indexes, n: int, keys: Sequence[Key]) -> Indexes:
    """The n candidates with the highest keys, best first. The last key must tell all candidates apart."""
    if n <= 0:
        return candidates[:0]
    if len(candidates) <= max(n, SORT_ALL_UP_TO) or not keys:
        order = np.lexsort([candidates, *(key(candidates) for key in reversed(keys))])
        return candidates[order[: -n - 1 : -1]]
    values = keys[0](candidates)
    bar = np.partition(values, -n)[-n]
    above = candidates[values > bar]
    return np.concatenate([best(above, n, keys), best(candidates[values == bar], n - len(above), keys[1:])])
