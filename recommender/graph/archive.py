"""What readers opened before the window, kept only so that it is never recommended to them again."""

from bisect import bisect_left, bisect_right

import numpy as np

from recommender.ordering import stable_hash
from recommender.records import Id

SMALLEST_BATCH = 4096


class Archive:
    """Twelve bytes for each reader and article, sorted by the reader's hash."""

    def __init__(self) -> None:
        self._readers = np.zeros(0, dtype=np.uint64)
        self._articles = np.zeros(0, dtype=np.int32)
        self._waiting: dict[int, list[int]] = {}
        self._waiting_count = 0

    def add(self, reader_hash: int, article: int) -> None:
        self._waiting.setdefault(reader_hash, []).append(article)
        self._waiting_count += 1
        # Batches grow with the archive, so that the cost of a click stays flat.
        if self._waiting_count >= max(SMALLEST_BATCH, len(self._readers) // 64):
            self._merge()

    def opened(self, user: Id) -> list[int]:
        if not self._waiting and not len(self._readers):
            return []
        key = stable_hash(user)
        first, last = bisect_left(self._readers.data, key), bisect_right(self._readers.data, key)
        return [*self._articles[first:last].tolist(), *self._waiting.get(key, ())]

    def _merge(self) -> None:
        keys = sorted(self._waiting)
        readers = np.array(keys, dtype=np.uint64).repeat([len(self._waiting[key]) for key in keys])
        places = self._readers.searchsorted(readers)
        self._readers = np.insert(self._readers, places, readers)
        self._articles = np.insert(self._articles, places, [article for key in keys for article in self._waiting[key]])
        self._waiting, self._waiting_count = {}, 0
