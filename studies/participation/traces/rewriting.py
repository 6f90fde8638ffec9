"""One card or trial, with the erased readers taken out.

A count of readers that the remaining clicks cannot account for would tell that an erased person opened the article.
So it is lowered, and a reason with no reader left goes. No mark is left, which would tell as much. Scores stay as they
were, since a lowered one would stand out of order.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from recommender.explanations.base import READER_PATHS
from recommender.fill import FRESH_FOR
from studies.models import Cohort, Exposure
from studies.participation.cards.decks import stored_deck
from studies.participation.cards.displays.text import Text
from studies.participation.cards.exposures import Stored, quoted, word_reasons
from studies.participation.cards.stories import Story, headlines, stories_of
from studies.participation.cards.wording import Wording
from studies.participation.traces.recounting import Erased, History, Recount
from studies.participation.traces.withholding import BLIND_TO_READERS, withhold_article
from studies.protocol.steps import PairedRating, RatingTask
from studies.protocol.steps.tasks import paths_of

RANKING_BY_READERS = (
    *("popular", "user", "session", "user-knn", "session-knn"),
    *("stan", "sequential-rules", "pathcount", "pathsim"),
)


def leave_out(erased: Sequence[History], cohort: Cohort, exposures: Sequence[Exposure]) -> None:
    """From unsaved exposures, which were drawn from a graph that still holds these readers."""
    opened = {opening.article for history in erased for opening in history}
    if affected := [exposure for exposure in exposures if exposure.article_id in opened]:
        recount = Recount(cohort, [Erased(history) for history in erased])
        recount.load(affected)
        rewrite(affected, recount)


def rewrite(exposures: Sequence[Exposure], recount: Recount) -> None:
    """In memory. An opened card that `gives_its_article_away` must have been withheld before."""
    cohort = recount.cohort
    articles = (article for each in exposures for article in (each.article_id, *quoted(each.evidence)))
    stories = stories_of(cohort, articles)
    quotable = headlines(stories.values())
    for exposure in exposures:
        if gives_its_article_away(exposure, recount):
            withhold_article(exposure, cohort)
            continue
        before = exposure.evidence
        _forget(exposure, recount, stories[exposure.article_id])
        if exposure.evidence != before:
            _reword(exposure, before, cohort, quotable)


def gives_its_article_away(exposure: Exposure, recount: Recount) -> bool:
    """Whether it is a card or a rating trial that no lower count can mend."""
    after = list(_supported(exposure, recount))
    if not exposure.style:
        return _rested_on_them_alone(exposure, after, recount)
    step = recount.cohort.protocol.step(exposure.step)
    if not isinstance(step, RatingTask):
        return False
    if len(after) < len(exposure.evidence):
        return True
    if isinstance(step, PairedRating):  # each of whose articles has evidence in every style
        needs_readers = any(READER_PATHS.intersection(paths) for paths in paths_of(step).values())
        return needs_readers and not recount.readers(exposure)
    # A style's rating is adjusted for the count that was seen, and is not about the article.
    return after != exposure.evidence and bool(exposure.pk) and exposure.ratings.exists()


def _rested_on_them_alone(card: Exposure, after: Stored, recount: Recount) -> bool:
    if not card.pk or card.ranker in BLIND_TO_READERS:
        return False
    if recount.readers(card):
        return bool(card.score and card.evidence) and not after
    if after != card.evidence:
        return True
    has_other_cause = bool(card.evidence) and card.ranker not in RANKING_BY_READERS
    return bool(card.score) and not has_other_cause and recount.erased_had_opened(card)


def _supported(exposure: Exposure, recount: Recount) -> Iterator[dict[str, Any]]:
    min_readers = recount.cohort.protocol.evidence.min_readers
    for reason in exposure.evidence:
        left = recount.left(exposure, reason)
        if left == reason["count"]:
            yield reason
        elif left >= (1 if reason["contribution"] else min_readers):  # as explainers cite them
            yield reason | {"count": left}


def _forget(exposure: Exposure, recount: Recount, story: Story) -> None:
    before, after, remaining = exposure.evidence, list(_supported(exposure, recount)), recount.readers(exposure)
    if exposure.score and exposure.ranker == "popular":  # whose score is the count itself
        exposure.score = min(exposure.score, remaining)
    if "collaborative" in exposure.available and not recount.has_neighbour(exposure):
        exposure.available = "|".join(kind for kind in exposure.available.split("|") if kind != "collaborative")
    if len(after) < len(before) and _total(after):
        scale = _total(before) / _total(after)  # so that the shares still add up to the score
        after = [reason | {"contribution": reason["contribution"] * scale} for reason in after]
    if before and not after:
        # Only an article without a score is ever called filler.
        min_readers = recount.cohort.protocol.evidence.min_readers
        after = [] if exposure.score else [_filler(exposure, story, remaining, min_readers)]
        exposure.available = ""
        if exposure.author != Exposure.Author.RESEARCHER:
            exposure.kind = after[0]["path"] if after else ""
    exposure.evidence = after


def _total(evidence: Stored) -> float:
    return float(sum(reason["contribution"] for reason in evidence))


def _filler(exposure: Exposure, story: Story, readers: int, min_readers: int) -> dict[str, Any]:
    """What the card would have said, had its article only filled the list."""
    if readers >= min_readers:
        return {"path": "popular", "count": readers, "contribution": 0.0}
    age = (exposure.time - story.published).total_seconds() if isinstance(story.published, datetime) else -1
    return {"path": "fresh" if 0 <= age <= FRESH_FOR else "other", "count": 0, "contribution": 0.0}


def _reword(exposure: Exposure, before: Stored, cohort: Cohort, quotable: dict[int, str]) -> None:
    own: dict[str, str] = {}
    if exposure.condition:
        deck = stored_deck(cohort, exposure.condition, exposure.version)
        own = deck.cards[deck.cell(exposure.levels)].wording
    wording = Wording(cohort.protocol_at(exposure.version), quotable, own)
    # A researcher's own texts can hold the count or the whole computed sentence too.
    changes = [
        (wording.sentences(Text().worded(before)), wording.sentences(Text().worded(exposure.evidence))),
        (wording.first_fact(before, "readers"), wording.first_fact(exposure.evidence, "readers")),
    ]
    for name in ("text", "badge", "byline"):
        setattr(exposure, name, _replaced(getattr(exposure, name), changes))
    if exposure.author != Exposure.Author.RESEARCHER:
        word_reasons(exposure, exposure.display, wording)


def _replaced(text: str, changes: list[tuple[str, str]]) -> str:
    for old, new in changes:
        if old and (found := re.search(rf"(?<!\d){re.escape(old)}", text)):
            return text[: found.start()] + new + text[found.end() :] if new else ""
    return text
