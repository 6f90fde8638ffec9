"""Which card a simulated reader picks, and what they do with a list's controls."""

import math
from collections import Counter
from collections.abc import Sequence

from studies.analysis.measures.reading import Diversity, OfArticles, ShareChosen
from studies.participation.cards.card_fields import article_fields
from studies.participation.cards.drawing import Card
from studies.participation.lists.steering import Amount
from studies.participation.turn import Screen
from studies.protocol.fields import field_name
from studies.protocol.steps import Reading
from studies.simulation.reader import Levels, Reader

POSITION_BIAS = 0.7  # the chance of a card falls with slot ** -POSITION_BIAS
SLIDERS_SHARE = 0.7  # of readers
LESS_LIKE_SHARE, MORE_STORIES_SHARE = 0.12, 0.03  # of looks at a list


class Picker:
    """For one phase."""

    def __init__(self, reader: Reader, step: Reading) -> None:
        self.reader, self.step = reader, step
        self.factors = [factor.name for factor in reader.protocol.card_factors]
        self.condition = reader.protocol.period_and_condition(reader.participant.group, reader.participant.step)[1]
        self.has_seen_sliders = False
        planted = (reader.planting.outcome, reader.planting.mediator)
        self.steered = next((each for each in planted if isinstance(each, OfArticles)), None)
        self.picked: Counter[str] = Counter()

    def levels(self, card: Card) -> Levels:
        return dict(zip(self.factors, card.cell, strict=False))  # a run-in's cards may have none

    def pick(self, cards: Sequence[Card]) -> int:
        weights = [math.exp(self._attraction(card)) / slot**POSITION_BIAS for slot, card in enumerate(cards, 1)]
        if not self.steered:
            return self.reader.prefer([self.levels(card) for card in cards], weights)
        traits = [_trait(card, self.steered) for card in cards]
        direction = self.reader.push(self.steered.name).steers(self.reader.rng)
        gains = [direction * self._gain(trait) for trait in traits]
        best = [weight if gain == max(gains) else 0 for weight, gain in zip(weights, gains, strict=True)]
        position = self.reader.prefer([self.levels(card) for card in cards], best)
        self.picked[traits[position]] += 1
        return position

    def control_to_use(self, screen: Screen) -> dict[str, object]:
        """The form's fields, if they use one before their next pick."""
        reader, controls = self.reader, screen.context["controls"]
        if controls and controls.sliders and not self.has_seen_sliders:
            self.has_seen_sliders = True
            if reader.rng.random() < SLIDERS_SHARE:
                topics = sorted((each.topic for each in controls.sliders), key=lambda name: reader.trait("topic", name))
                amounts = {topics[0]: Amount.LESS, topics[-1]: reader.rng.choice([Amount.MORE, Amount.MUCH_MORE])}
                return {"action": "topics"} | {f"topic:{topic}": amount.value for topic, amount in amounts.items()}
        may_dislike = controls and "less-like" in reader.protocol.condition(self.condition).controls
        if may_dislike and reader.rng.random() < LESS_LIKE_SHARE:
            return {"less": min(screen.context["cards"], key=self._attraction).exposure_id}
        if screen.context["has_more"] and reader.rng.random() < MORE_STORIES_SHARE:
            return {"action": "more", "draw": reader.participant.draws}
        return {}

    def _attraction(self, card: Card) -> float:
        return self.reader.attraction(card.story.category, card.story.title)

    def _gain(self, trait: str) -> float:
        """How much a pick with this trait would raise the steered measure, against other picks."""
        if isinstance(self.steered, Diversity):
            return -self.picked[trait]
        assert isinstance(self.steered, ShareChosen)
        question = self.steered.question
        wanted = self.reader.first_choices.get(question, "") if question else self.steered.value
        return trait == wanted.strip().casefold()


def _trait(card: Card, measure: OfArticles) -> str:
    return article_fields(card.story).get(field_name(measure.article_column), "").strip().casefold()
