"""The kinds of card that a condition has, and how they are dealt over a list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random

from studies.models import Cohort
from studies.participation.randomness import generator
from studies.protocol import Condition, Protocol
from studies.protocol.steps import Reading

Cell = tuple[str, ...]  # a level of each card factor
ATTEMPTS = 20


class Deck:
    """A condition under each combination of the card factors' levels."""

    def __init__(self, protocol: Protocol, condition: Condition) -> None:
        self.condition = condition
        self.factors = [factor.name for factor in protocol.card_factors]
        self._level_counts = [len(factor.levels) for factor in protocol.card_factors]
        in_study = protocol.all_card_conditions
        computed = [card for card in in_study if card.shows_computed_reasons]
        self.cards = {self.cell(card.levels): _matched(card, computed) for card in protocol.card_conditions(condition)}
        translated = protocol.translation.site, protocol.translation.plurals, protocol.translation.collection
        self.words = (protocol.wording, translated, [(card.own_texts, card.wording) for card in self.cards.values()])
        """Only compared, to tell whether an amendment has changed what the cards say."""
        self.choice_steps = {step.name for step in protocol.steps_of(Reading) if step.task == "choose"}
        # Room beside the picture is kept in every condition, or a placement would also change the picture's size.
        self.narrow_pictures = condition.equal_pictures and any(
            card.placement == "beside-picture" and card.show != "none" for card in in_study
        )

    def cell(self, levels: Mapping[str, str] | None) -> Cell:
        return tuple(levels[factor] for factor in self.factors) if levels else ()

    def deal(self, count: int, kept: Sequence[Cell], *seed: object) -> list[Cell]:
        """For `count` new cards, so that with those kept every level, and every combination, is equally common."""
        if not self.factors or not count:
            return [()] * count
        draw = generator(*seed, "deal")
        for _ in range(ATTEMPTS):
            dealt = self._scarcest(count, kept, draw)
            if count == 1 or self._levels_are_even([*kept, *dealt]):
                break
        draw.shuffle(dealt)
        return dealt

    def _scarcest(self, count: int, kept: Sequence[Cell], draw: Random) -> list[Cell]:
        """Each card gets the rarest combination so far. Ties go to the one with the rarest levels, then to chance."""
        cells = Counter(kept)
        levels = Counter(level for cell in kept for level in enumerate(cell))  # by factor's position and level's name

        def commonness(cell: Cell) -> tuple[int, int, float]:
            return cells[cell], sum(levels[level] for level in enumerate(cell)), draw.random()

        dealt = []
        for _ in range(count):
            dealt.append(cell := min(self.cards, key=commonness))
            cells[cell] += 1
            levels.update(enumerate(cell))
        return dealt

    def _levels_are_even(self, cells: Sequence[Cell]) -> bool:
        for levels, expected in zip(zip(*cells, strict=True), self._level_counts, strict=True):
            times = Counter(levels)
            fewest = min(times.values()) if len(times) == expected else 0
            if max(times.values()) - fewest > 1:
                return False
        return True


def _matched(card: Condition, computed: Sequence[Condition]) -> Condition:
    """A researcher's sentence stands where the study's computed one would, so it takes that one's explainer."""
    if not card.says or card.says_on == "every-card":
        return card
    if not computed:
        return card.model_copy(update={"says_on": "every-card"})

    def likeness(other: Condition) -> tuple[int, bool]:
        return len(card.levels.items() & other.levels.items()), other.explainer == card.explainer

    twin = max(computed, key=likeness)
    return card.model_copy(
        update={
            "explainer": twin.explainer,
            "content_share": twin.content_share,
            "show_when": card.show_when or twin.show_when,
        }
    )


def deck_of(cohort: Cohort, condition: Condition) -> Deck:
    """Of the condition in force, which a reader's own switches may have changed."""
    deck = stored_deck(cohort, condition.name, cohort.version)
    return deck if deck.condition is condition or deck.condition == condition else Deck(cohort.protocol, condition)


def stored_deck(cohort: Cohort, condition: str, version: int) -> Deck:
    decks = _decks(cohort.key, version)
    if condition not in decks:
        protocol = cohort.protocol_at(version)
        decks[condition] = Deck(protocol, protocol.condition(condition))
    return decks[condition]


@lru_cache(maxsize=256)
def _decks(cohort_key: str, version: int) -> dict[str, Deck]:
    """By condition, filled in by `stored_deck`."""
    return {}
