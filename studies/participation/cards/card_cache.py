"""The cards now on participants' lists, kept drawn in each worker, since a click changes only one of ten."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence

from studies.models import Cohort, Participant
from studies.participation.cards.drawing import Card

MOST_CARDS = 25_000  # about 40 MB

# Each participant's latest list, with the cohort's counters at that time. An erasure, an edit, a new picture or an
# amendment changes the counters, and the cards are then drawn again.
_lists: OrderedDict[tuple[str, int], tuple[tuple[int, ...], Sequence[Card]]] = OrderedDict()
_lock = threading.Lock()


def find(cohort: Cohort, participant: Participant, exposures: Collection[int]) -> dict[int, Card]:
    with _lock:
        counters, cards = _lists.get((cohort.key, participant.pk), (None, ()))
    if counters != _counters(cohort):
        return {}
    return {card.exposure_id: card for card in cards if card.exposure_id in exposures}


def keep(cohort: Cohort, participant: Participant, cards: Sequence[Card]) -> None:
    key = cohort.key, participant.pk
    with _lock:
        _lists[key] = _counters(cohort), cards
        _lists.move_to_end(key)
        while len(_lists) * max(len(cards), 1) > MOST_CARDS:
            _lists.popitem(last=False)


def _counters(cohort: Cohort) -> tuple[int, ...]:
    return cohort.epoch, cohort.additions, cohort.version
