"""The cards now on participants' lists, kept drawn in each worker, since a click changes only one of ten."""

import threading
from collections import OrderedDict
from collections.abc import Iterable

from studies.models import Cohort
from studies.participation.exposures import Card

MOST_CARDS = 12_000  # about 70 MB

# The epoch is in the key, so that an erasure or an edit leaves every older card unused.
_cards: OrderedDict[tuple[str, int, int], Card] = OrderedDict()
_lock = threading.Lock()


def take(cohort: Cohort, exposures: Iterable[int]) -> dict[int, Card]:
    """Removes them, so that those which leave the list are not kept."""
    with _lock:
        found = (_cards.pop((cohort.key, cohort.epoch, exposure), None) for exposure in exposures)
        return {card.exposure.pk: card for card in found if card}


def keep(cohort: Cohort, cards: Iterable[Card]) -> None:
    with _lock:
        _cards.update(((cohort.key, cohort.epoch, card.exposure.pk), card) for card in cards)
        while len(_cards) > MOST_CARDS:
            _cards.popitem(last=False)
