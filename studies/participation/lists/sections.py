"""Sharing a list's slots out between pinned articles, the reader's topics, the shares of a mix, and the rest."""

import math
import random
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from recommender import Reason
from recommender.records import Mask
from studies.participation.lists.catalogue import Catalogue
from studies.participation.lists.filters import both, meeting
from studies.participation.lists.steering import Steering
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.lists import is_rule


class Section(NamedTuple):
    """Some slots that are filled in one way."""

    selection: str  # as exposures record it
    among: Mask | None = None
    ranker: str = ""  # in place of the condition's
    reason: Reason | None = None  # what its cards say first


RANKED = Section("")
Slots = list[tuple[Section, list[int]]]


def sections_of(turn: Turn, cards: int, condition: Condition, catalogue: Catalogue, steering: Steering) -> Slots:
    """In the order in which they take their articles. A list keeps its sections when a slot is refilled."""
    free = [slot for slot in range(1, cards + 1) if slot not in condition.pinned]
    if not (condition.pinned or condition.mix or steering.extra_shares):
        return [(RANKED, free)]
    pinned = [
        (Section("pinned", meeting(catalogue, rule, turn.fields)), [slot])
        for slot, rule in sorted(condition.pinned.items())
        if slot <= cards
    ]
    draw = turn.generator("sections", turn.step.name, turn.state.get("lists", 0))

    # Every other slot from the top, so that a reader sees at once what a slider did.
    topics = [
        Section("reader", catalogue.articles.categories.mask([topic]), reason=Reason("more", 0, 0.0, category=topic))
        for topic in steering.extra_shares
    ]
    asked_for, free = _shared_out(topics, list(steering.extra_shares.values()), free[::2] + free[1::2], draw)

    # By name, since PostgreSQL does not keep the order in which they were written.
    names = sorted(condition.mix)
    parts = [
        Section(f"mix-{number}", meeting(catalogue, name, turn.fields))
        if is_rule(name)
        else Section(f"mix-{number}", ranker=name)
        for number, name in enumerate(names, 1)
    ]
    draw.shuffle(free)
    mixed, free = _shared_out(parts, [condition.mix[name] for name in names], free, draw)
    rest = Section("", both(*(~part.among for part in parts if part.among is not None)))
    # The reader's topics come last, so that they add to what the list would have had of them anyway.
    return [*pinned, *mixed, (rest, sorted(free)), *asked_for]


def _shared_out(
    sections: Sequence[Section], shares: Sequence[float], slots: list[int], draw: random.Random
) -> tuple[Slots, list[int]]:
    """Each section's slots, and those left over. A fraction of a slot is its chance of getting one more."""
    offset = draw.random()  # systematic sampling: one draw rounds every boundary
    ends = [math.floor(round(total * len(slots), 6) + offset) for total in accumulate(shares, initial=0.0)]
    taken = [sorted(slots[start:end]) for start, end in pairwise(ends)]
    return list(zip(sections, taken, strict=True)), slots[ends[-1] :]
