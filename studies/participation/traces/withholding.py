"""Cards and trials that no lower count can mend, since their article was there only because of an erased reader.

One that nobody opened loses its article. An opened card keeps it, because that click is its viewer's data, and loses
its explanation. So do several others that had nothing to do with the erasure, or the gaps would list the articles.
Asking for less like a card counts as opening it, since later cards quote its headline.
"""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from random import SystemRandom
from typing import NamedTuple

from django.db.models import Q, QuerySet

from studies.models import Article, Cohort, ControlUse, Exposure
from studies.participation.traces.audiences import Audiences
from studies.participation.traces.recounting import Recount

BLIND_TO_READERS = ("", "random", "newest", "keywords")  # a fixed list has no ranker
CARD_STYLES = ("", "series")  # of a list's cards and a trial series'; any other style is a rating trial's
DECOYS_EACH = 3  # more would hide the articles better, and cost more of the record
ACTS = (Q(click__isnull=False), Q(id__in=ControlUse.objects.values("exposure")))  # opened, and less like this


class Stretch(NamedTuple):
    """The time for which an article had so many of the remaining readers. Its cards are withheld together."""

    article: int
    readers: int


def withhold_article(exposure: Exposure, cohort: Cohort) -> None:
    """It keeps its place and ratings. Like any article that is taken down, it is not shown again."""
    stand_in, _ = Article._base_manager.get_or_create(
        collection_id=cohort.collection_id,
        key=Article.STAND_IN,
        defaults={"title": "Withheld after an erasure", "state": Article.State.RETRACTED},
    )
    exposure.article_id, exposure.article_version = stand_in.pk, 1
    if exposure.style in CARD_STYLES:
        withhold_explanation(exposure)
        return
    # A rating trial is adjusted for the counts that were seen.
    exposure.text = exposure.badge = exposure.byline = ""
    exposure.evidence = [{name: each[name] for name in ("path", "count", "contribution")} for each in exposure.evidence]


def withhold_explanation(card: Exposure) -> None:
    """Whether it was shown, and where, stays on record."""
    card.kind, card.evidence = Exposure.WITHHELD, []
    card.text = card.badge = card.byline = card.available = card.drawn = ""
    card.score = card.probability = None


def with_decoys(tell_tales: Collection[Exposure], act: Q, recount: Recount, since: datetime) -> list[int]:
    """The ids of the cards in their stretches and in those of the decoys, all drawn `since` the erased began reading.

    A decoy has a card that met with the same `act`. Their own come last, so that work which is cut short finds them
    again.
    """
    if not tell_tales:
        return []
    ranked = Exposure.objects.filter(participant__cohort=recount.cohort, style="", time__gte=since)
    ranked = ranked.exclude(ranker__in=BLIND_TO_READERS)
    stretches = {Stretch(card.article_id, recount.readers(card)) for card in tell_tales}
    candidates = _shuffled_stretches(ranked.filter(act), recount.audiences)
    for readers, count in Counter(stretch.readers for stretch in stretches).items():
        free = (each for each in candidates if each not in stretches)
        most_alike_first = sorted(free, key=lambda each: abs(each.readers - readers))
        stretches.update(most_alike_first[: count * DECOYS_EACH])
    cards = ranked.filter(article__in={each.article for each in stretches}).values_list("pk", "article", "time")
    withheld = {card for card, article, time in cards if _stretch(article, time, recount.audiences) in stretches}
    own = {card.pk for card in tell_tales}
    return [*sorted(withheld - own), *sorted(own)]


def _shuffled_stretches(cards: QuerySet[Exposure], audiences: Audiences) -> list[Stretch]:
    """Ranked articles come ahead of filler."""
    rows = list(cards.exclude(kind=Exposure.WITHHELD).values_list("article", "time", "score"))
    audiences.load({article for article, _, _ in rows})
    is_filler = {_stretch(article, time, audiences): not score for article, time, score in rows}
    stretches = list(is_filler)
    SystemRandom().shuffle(stretches)  # not seeded, since the export holds the seed
    return sorted(stretches, key=lambda stretch: is_filler[stretch])


def _stretch(article: int, time: datetime, audiences: Audiences) -> Stretch:
    return Stretch(article, audiences.size(article, time))
