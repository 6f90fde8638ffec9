"""One card or trial, with the erased readers taken out.

A count of readers that the remaining clicks cannot account for would tell that an erased person opened the article.
So it is lowered, and a reason with no reader left goes. No mark is left, which would tell as much. A score stays as it
was, since a lowered one would stand out of order, unless it is the count itself and would contradict it.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

from recommender.explanations.base import READER_PATHS, STEERING_PATHS
from recommender.fill import FRESH_FOR
from studies.models import Cohort, Exposure
from studies.participation.cards.decks import stored_deck
from studies.participation.cards.displays.text import Text
from studies.participation.cards.exposures import Stored, quoted, word_reasons
from studies.participation.cards.stories import Story, headlines, stories_of
from studies.participation.cards.wording import Wording
from studies.participation.traces.recounting import Erased, History, Recount
from studies.participation.traces.withholding import BLIND_TO_READERS, CARD_STYLES, withhold_article
from studies.protocol.steps import PairedRating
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
    # A series can show one article twice side by side, where either card would name what the other has lost.
    story_on_page = attrgetter("participant_id", "draw", "style", "article_id")
    lost = {story_on_page(exposure) for exposure in exposures if gives_its_article_away(exposure, recount)}
    for exposure in exposures:
        if story_on_page(exposure) in lost:
            withhold_article(exposure, cohort)
            continue
        before = exposure.evidence
        _forget(exposure, recount, stories[exposure.article_id])
        if exposure.evidence != before:
            _reword(exposure, before, cohort, quotable)


def gives_its_article_away(exposure: Exposure, recount: Recount) -> bool:
    """Whether it is a card or a rating trial that no lower count can mend."""
    if exposure.style in CARD_STYLES:
        return _rested_on_them_alone(exposure, recount)
    step, after = recount.cohort.protocol.step(exposure.step), list(_supported(exposure, recount))
    if len(after) < len(exposure.evidence):
        return True
    if isinstance(step, PairedRating):  # each of whose articles has evidence in every style
        needs_readers = any(READER_PATHS.intersection(paths) for paths in paths_of(step).values())
        return needs_readers and recount.readers(exposure) < recount.cohort.protocol.evidence.min_readers
    # A style's rating is adjusted for the count that was seen, and is not about the article.
    return after != exposure.evidence and bool(exposure.pk) and exposure.ratings.exists()


def _rested_on_them_alone(card: Exposure, recount: Recount) -> bool:
    if not card.pk or card.ranker in BLIND_TO_READERS:
        return False
    is_ranked = bool(card.score)  # filler has no score
    # A reason that only falls below `min_readers` leaves a card like any other that has too few.
    lost = [reason for reason in card.evidence if reason["count"] and not recount.left(card, reason)]
    if recount.readers(card):
        return is_ranked and bool(lost) and lost == _without_steering(card.evidence)
    if lost:
        return True
    has_other_cause = bool(card.evidence) and card.ranker not in RANKING_BY_READERS
    return is_ranked and not has_other_cause and recount.erased_had_opened(card)


def _supported(exposure: Exposure, recount: Recount) -> Iterator[dict[str, Any]]:
    """Its reasons as they would have been recorded with the remaining readers."""
    for reason in exposure.evidence:
        left, contribution = recount.left(exposure, reason), reason["contribution"]
        # A share of a score is recorded however few readers are behind it, so that a bar adds up.
        fewest = 1 if exposure.score and contribution else recount.cohort.protocol.evidence.min_readers
        if left == reason["count"]:
            yield reason
        elif left >= fewest:
            if contribution and _counts_votes(exposure):
                contribution -= reason["count"] - left
            yield reason | {"count": left, "contribution": contribution}


def _counts_votes(exposure: Exposure) -> bool:
    """Whether each reader adds a whole vote to its reasons' contributions, which then repeat their counts."""
    return exposure.style not in CARD_STYLES or exposure.ranker == "item"


def _forget(exposure: Exposure, recount: Recount, story: Story) -> None:
    before, remaining = exposure.evidence, recount.readers(exposure)
    exposure.evidence = after = list(_supported(exposure, recount))
    if exposure.score and exposure.ranker == "popular":
        exposure.score = min(exposure.score, remaining)
    elif exposure.score and _counts_votes(exposure):
        exposure.score -= _total(before) - _total(after)
    elif len(after) < len(before) and _total(after):
        scale = _total(before) / _total(after)  # so that the shares still add up to the score
        exposure.evidence = [reason | {"contribution": reason["contribution"] * scale} for reason in after]
    if "collaborative" in exposure.available and not recount.has_neighbour(exposure):
        exposure.available = "|".join(kind for kind in exposure.available.split("|") if kind != "collaborative")
    if len(after) < len(before):
        _settle_kind(exposure, before, _filler(exposure, story, remaining, recount.cohort))


def _settle_kind(exposure: Exposure, before: Stored, filler: dict[str, Any]) -> None:
    """Now that it has lost a reason, it becomes what its explainer would have made of the rest."""
    if rest := _without_steering(exposure.evidence):
        if any(reason["path"] == exposure.available for reason in before):  # it is named after its first reason
            exposure.available = rest[0]["path"]
    elif (exposure.ranker, exposure.available) == ("newest", "hybrid"):  # which falls back on the ranker's own reason
        exposure.evidence = [*exposure.evidence, {"path": "newest", "count": 0, "contribution": 0.0}]
    else:
        exposure.available = ""
        if not exposure.score:  # only an article without a score is ever called filler
            exposure.evidence = [*exposure.evidence, filler]
    if exposure.author != Exposure.Author.RESEARCHER:
        leading = _without_steering(exposure.evidence) or exposure.evidence
        exposure.kind = exposure.available or (leading[0]["path"] if leading else "")


def _without_steering(evidence: Stored) -> Stored:
    return [reason for reason in evidence if reason["path"] not in STEERING_PATHS]


def _total(evidence: Stored) -> float:
    return float(sum(reason["contribution"] for reason in evidence))


def _filler(exposure: Exposure, story: Story, readers: int, cohort: Cohort) -> dict[str, Any]:
    """What the card would have said, had its article only filled the list."""
    if readers >= cohort.protocol.evidence.min_readers:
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
            if not new:
                return ""  # as on any card, a text with an empty field is left out whole
            return text[: found.start()] + new + text[found.end() :]
    return text
