"""The fields that a researcher's own texts can use on a card."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from babel.numbers import format_decimal

from studies.participation.cards.displays import DISPLAYS
from studies.participation.cards.stories import Story
from studies.participation.cards.wording import StoredReason, Wording
from studies.participation.randomness import derive_seed
from studies.participation.rendering import day
from studies.participation.translating import get_language, of_collection
from studies.protocol import Condition
from studies.protocol.fields import Values, as_text, field_name, fill, mentioned
from studies.protocol.languages import locale_of
from studies.protocol.rules import Comparison, parse
from studies.protocol.steps import Stimulus

COMPUTED = "explanation"  # the field that holds the sentences that the card would have had
LATEST_YEAR = 2100  # a number up to this may be a year, so its digits are not grouped
Drawn = dict[str, int | str]


OF_EVERY_ARTICLE: dict[str, Callable[[Story], str]] = {
    "id": lambda story: story.key,
    "title": lambda story: story.title,
    "summary": lambda story: story.summary,
    "category": lambda story: story.category,
    "source": lambda story: story.source,
    "place": lambda story: story.place,
    "date": lambda story: day(story.published) if story.published else "",
    "year": lambda story: str(story.published.year) if story.published else "",
}
_mentioned = lru_cache(maxsize=1024)(mentioned)


def article_fields(story: Story) -> dict[str, str]:
    return {name: of(story) for name, of in OF_EVERY_ARTICLE.items()} | dict(story.columns)


def draw_fields(card: Condition, *seed: object) -> Drawn:
    drawn: Drawn = {}
    for name, values in card.draw.items():
        chance = derive_seed(*seed, "draw", name, *values)
        match values:
            case [int(least), int(most)]:
                drawn[field_name(name)] = least + chance % (most - least + 1)
            case _:
                drawn[field_name(name)] = values[chance % len(values)]
    return drawn


class Count(int):
    """A drawn number, which reads with the separators of the participant's language."""

    def __str__(self) -> str:
        locale = locale_of(get_language()) if abs(self) > LATEST_YEAR else None
        return format_decimal(int(self), locale=locale) if locale else str(int(self))


def as_fields(drawn: Drawn) -> Drawn:
    return {name: Count(value) if isinstance(value, int) else value for name, value in drawn.items()}


class ShownFields(ABC):
    """Of one thing that is shown. A draw counts before a level of the same name, and both before anything else."""

    drawn: Drawn
    levels: Mapping[str, str]
    of_reader: Values

    def filled(self, text: str) -> str:
        """Empty if any of its fields is, so that no card prints half a sentence."""
        if "{" not in text:
            return text
        values = {name: as_text(self._value(name)) for name in _mentioned(text)}
        if "category" in values:
            values["category"] = of_collection(values["category"])
        return fill(text, values) if all(values.values()) else ""

    def meet(self, rules: Sequence[str]) -> bool:
        for comparison, proviso in map(parse, rules):
            if (proviso is None or self._compare(proviso)) and not self._compare(comparison):
                return False
        return True

    def _compare(self, comparison: Comparison) -> bool:
        """As in a list's filter, a field in braces is first the reader's, so that “stance is {stance}” works."""
        others = {f"{{{name}}}": self.of_reader.get(name, self._value(name)) for name in comparison.others}
        values = others | {comparison.field: self._value(comparison.field)}
        return comparison._replace(others=tuple(others)).holds(values)

    def _value(self, name: str) -> object:
        if name in self.drawn:
            return as_fields(self.drawn)[name]
        for factor, level in self.levels.items():
            if field_name(factor) == name:
                return level
        return self._other_value(name)

    @abstractmethod
    def _other_value(self, name: str) -> object:
        """Of a field that is neither a draw nor a factor."""


@dataclass
class CardFields(ShownFields):
    drawn: Drawn
    levels: Mapping[str, str]
    slot: int
    story: Story
    evidence: Sequence[StoredReason]
    wording: Wording
    of_reader: Values

    def _other_value(self, name: str) -> object:
        if name == "slot":
            return self.slot
        if name in self.story.columns:
            return self.story.columns[name]
        if name == COMPUTED:
            return self.wording.sentences(DISPLAYS["text"].worded(self.evidence))
        of_article = OF_EVERY_ARTICLE[name](self.story) if name in OF_EVERY_ARTICLE else ""
        return of_article or self.wording.first_fact(self.evidence, name) or self.of_reader.get(name)


@dataclass
class StimulusFields(ShownFields):
    drawn: Drawn
    levels: Mapping[str, str]
    stimulus: Stimulus
    of_reader: Values

    def _other_value(self, name: str) -> object:
        return self.stimulus.fields.get(name, self.of_reader.get(name))
