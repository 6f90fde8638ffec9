"""Explain coverage (the session paper's Eq. 5): the share of a reader's evidence that a list's explanations cite."""

from collections.abc import Sequence

from recommender import Context, Explanation, Pick
from recommender.metapaths import follow

# For each source: the paths whose counts are the reader's evidence, and the paths of the reasons that cite it.
SOURCES = {
    "user": (("UAUA",), ("UAUA", "UCUA", "ULUA")),
    "item": (("AUA",), ("AUA",)),
    "feature": (("ACA", "ALA"), ("ACA", "ALA")),
    "session": (("SASA",), ("SASA", "SCSA", "SLSA", "ASA", "next")),
}


class ReaderEvidence:
    def __init__(self, context: Context) -> None:
        self._index = context.articles.index
        self._counts = {
            source: sum((follow(context, path).votes for path in paths[1:]), follow(context, paths[0]).votes)
            for source, (paths, _) in SOURCES.items()
        }
        self._total = sum(float(counts[context.eligible].sum()) for counts in self._counts.values())

    def covered(self, picks: Sequence[Pick], explanations: Sequence[Explanation]) -> list[float]:
        """For each pick, the share of all the reader's evidence that its explanation cites."""
        if not self._total:
            return [0.0] * len(picks)
        return [self._cited(pick, told) / self._total for pick, told in zip(picks, explanations, strict=True)]

    def _cited(self, pick: Pick, explanation: Explanation) -> float:
        article = self._index[pick.article]
        return sum(
            min(
                float(sum(reason.count for reason in explanation.reasons if reason.path in citing)),
                float(self._counts[source][article]),
            )
            for source, (_, citing) in SOURCES.items()
        )
