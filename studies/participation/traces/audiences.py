"""How many of a cohort's remaining readers counted for an article at any moment."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from datetime import datetime
from math import inf

from studies.models import Cohort

Spell = tuple[float, float]  # from a reader's opening an article until that leaves the window, in epoch seconds


class Audiences:
    """Of the articles that have been passed to `load`."""

    def __init__(self, cohort: Cohort) -> None:
        self._cohort, window = cohort, cohort.protocol.evidence.window
        self.window_seconds = window.total_seconds() if window else inf
        self._spells: dict[int, dict[Hashable, list[Spell]]] = {}  # by article and reader
        self._starts_and_ends: dict[tuple[int, int], tuple[list[float], list[float]]] = {}

    def load(self, articles: set[int]) -> None:
        """Reads their clicks, unless it has them already."""
        new = articles - self._spells.keys()
        self._spells |= {article: defaultdict(list) for article in new}
        for article, reader, time in self._openings(new):
            spells, start = self._spells[article][reader], time.timestamp()
            end = start + self.window_seconds
            if spells and start <= spells[-1][1]:  # a reader of the background can open an article again
                start, _ = spells.pop()
            spells.append((start, end))

    def size(self, article: int, time: datetime, anchor: int | None = None) -> int:
        """How many had opened the article by then, and the anchor as well, within the window."""
        pair, moment = (article, anchor or article), time.timestamp()
        if pair not in self._starts_and_ends:
            spells = list(self._overlaps(*pair))
            self._starts_and_ends[pair] = sorted(start for start, _ in spells), sorted(end for _, end in spells)
        starts, ends = self._starts_and_ends[pair]
        return bisect_right(starts, moment) - bisect_left(ends, moment)

    def _overlaps(self, article: int, anchor: int) -> Iterator[Spell]:
        of_article, of_anchor = self._spells[article], self._spells[anchor]
        for reader in of_article.keys() & of_anchor.keys():
            for start, end in of_article[reader]:
                for other_start, other_end in of_anchor[reader]:
                    if start <= other_end and other_start <= end:
                        yield max(start, other_start), min(end, other_end)

    def _openings(self, articles: Collection[int]) -> Iterator[tuple[int, Hashable, datetime]]:
        """Each reader's in the order of time."""
        background = self._cohort.background.filter(article__in=articles).order_by("time")
        for article, participant, name, time in background.values_list("article", "participant", "reader", "time"):
            yield article, participant or name, time
        if self._cohort.protocol.evidence.learn_from == "everyone":
            clicks = self._cohort.clicks.filter(article__in=articles, chosen_only=False)
            yield from clicks.values_list("article", "participant", "time")
