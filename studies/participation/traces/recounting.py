"""How many of the readers that a reason counted are still there, now that some have been erased."""

from collections.abc import Collection, Container, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from recommender.explanations.base import READER_PATHS
from studies.models import Article, Cohort, Exposure
from studies.participation.cards.wording import StoredReason
from studies.participation.traces.audiences import Audiences
from studies.protocol.styles import style_of


class Opening(NamedTuple):
    article: int
    visit: Hashable
    time: float  # seconds since the epoch


History = Sequence[Opening]  # one reader's, oldest first
NEIGHBOUR_PATHS = frozenset({"UAUA", "UCUA", "ULUA", "SASA", "SCSA", "SLSA", "collaborative"})


class Erased(NamedTuple):
    history: History
    exposures: Container[int] | None = None  # the ids of those that still count them; None is all


class Recount:
    """For exposures of one cohort, each of which is passed to `load` first."""

    def __init__(self, cohort: Cohort, erased: Sequence[Erased]) -> None:
        self.cohort, self._erased, self.audiences = cohort, erased, Audiences(cohort)
        self._viewers: dict[int, History] = {}
        self._features: dict[int, dict[str, Sequence[Hashable]]] = {}

    def load(self, exposures: Collection[Exposure]) -> None:
        """Reads the clicks that bear on these, unless it has them already."""
        compared = {exposure.participant_id for exposure in exposures if _compares_readers(exposure)}
        viewers = _histories(self.cohort, compared - self._viewers.keys())
        self._viewers |= viewers
        histories = [*(each.history for each in self._erased), *viewers.values()]
        read = {opening.article for history in histories for opening in history}
        reasons = [reason for exposure in exposures for reason in exposure.evidence]
        read |= {reason[name] for reason in reasons for name in ("article", "example") if name in reason}
        self.audiences.load(read | {exposure.article_id for exposure in exposures})
        if compared:
            unknown = Article.objects.filter(pk__in=read - self._features.keys())
            for article, category, places in unknown.values_list("id", "category", "locations"):
                self._features[article] = {"A": [article], "C": [category] if category else [], "L": places}

    def readers(self, exposure: Exposure, anchor: int | None = None) -> int:
        """How many of those who remain had opened its article by then, and the anchor as well."""
        return self.audiences.size(exposure.article_id, exposure.time, anchor)

    def erased_had_opened(self, exposure: Exposure) -> bool:
        return any(each.article == exposure.article_id for history in self._counted_in(exposure) for each in history)

    def has_neighbour(self, exposure: Exposure) -> bool:
        """Whether someone remains whom a collaborative reason could have named. Whom it did name is not stored."""
        return any(self.readers(exposure, article) for article in self._read_by_viewer(exposure))

    def left(self, exposure: Exposure, reason: StoredReason) -> int:
        """The reason's count, which stays as it is unless it is one of readers."""
        path, count = reason["path"], int(reason["count"])
        if path not in READER_PATHS:
            # Of a plug-in's readers, all that is known is that they read the article.
            return min(count, self.readers(exposure)) if "{readers}" in style_of(path).sentence else count
        if path == "collaborative":
            return int(self.has_neighbour(exposure))
        gone = sum(self._was_counted(history, exposure, reason) for history in self._counted_in(exposure))
        return max(min(count - gone, self.readers(exposure, reason.get("article"))), 0)

    def _counted_in(self, exposure: Exposure) -> list[History]:
        """The erased readers' histories as they stood when it was drawn."""
        counted = (each for each in self._erased if each.exposures is None or exposure.pk in each.exposures)
        return [self._at(exposure, each.history) for each in counted]

    def _at(self, exposure: Exposure, history: History) -> History:
        moment, window = exposure.time.timestamp(), self.audiences.window_seconds
        return [opening for opening in history if moment - window <= opening.time <= moment]

    def _was_counted(self, history: History, exposure: Exposure, reason: StoredReason) -> bool:
        """Whether the reason's path led through the reader who has this history."""
        article, path, anchor = exposure.article_id, reason["path"], reason.get("article")
        visits = {opening.visit for opening in history if opening.article == article}
        if not visits:
            return False
        if path == "popular":
            return True
        through_reader = "U" in path  # the others go through the visit in which the article was opened
        theirs = [opening.article for opening in history if through_reader or opening.visit in visits]
        if path == "next":
            return any(earlier == anchor and later == article for earlier, later in pairwise(theirs))
        if path in ("AUA", "ASA"):
            return anchor in theirs
        viewers = self._read_by_viewer(exposure, latest_visit=not through_reader)
        return not self._features_of(viewers, path).isdisjoint(self._features_of(theirs, path))

    def _read_by_viewer(self, exposure: Exposure, *, latest_visit: bool = False) -> list[int]:
        own = self._at(exposure, self._viewers.get(exposure.participant_id, ()))
        examples = [reason["example"] for reason in exposure.evidence if "example" in reason]
        return examples or [opening.article for opening in own if not latest_visit or opening.visit == own[-1].visit]

    def _features_of(self, articles: Iterable[int], path: str) -> set[Hashable]:
        """The articles, their categories or their places, as the path's second letter says."""
        return {feature for article in articles for feature in self._features[article][path[1]]}


def _compares_readers(exposure: Exposure) -> bool:
    paths = (reason["path"] for reason in exposure.evidence)
    return "collaborative" in exposure.available or not NEIGHBOUR_PATHS.isdisjoint(paths)


def _histories(cohort: Cohort, participants: Collection[int]) -> dict[int, list[Opening]]:
    histories: dict[int, list[Opening]] = {participant: [] for participant in participants}
    clicks = cohort.clicks.filter(participant__in=participants, chosen_only=False).order_by("sequence")
    for participant, article, visit, time in clicks.values_list("participant", "article", "visit", "time"):
        histories[participant].append(Opening(article, visit, time.timestamp()))
    return histories


def counted_history(cohort: Cohort, participant: int) -> History:
    """What the cohort's recommender knows of them, as its participant or as a reader of its background."""
    lent = cohort.background.filter(participant=participant).order_by("id").values_list("article", "session", "time")
    history = [Opening(article, session, time.timestamp()) for article, session, time in lent]
    if cohort.protocol.evidence.learn_from == "everyone":
        history += _histories(cohort, [participant])[participant]
    return history
