"""From the record of an exposure to what a page shows of it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.template import engines
from jinja2 import Template

from studies.models import Article, Cohort, Exposure
from studies.participation.addresses import entry_path
from studies.participation.cards.decks import Cell, Deck, stored_deck
from studies.participation.cards.displays import DISPLAYS
from studies.participation.cards.displays.base import ShownExplanation
from studies.participation.cards.stories import Story, stories_of
from studies.participation.cards.wording import Wording
from studies.participation.rendering import ENGINE
from studies.participation.turn import Turn
from studies.protocol import Protocol

POP_UPS = ("pop-up", "on-hover")


class Card(NamedTuple):
    """A card on a list, drawn once. Workers keep thousands, so it holds only what the next list needs."""

    exposure_id: int
    story: Story
    slot: int
    drawn: str
    cell: Cell
    has_bar: bool
    has_popup: bool
    outdated: bool  # it must leave the list, since a card never changes once it is recorded
    html: bytes  # as text, one curly quotation mark would double its size


def shown_explanation(exposure: Exposure, protocol: Protocol) -> ShownExplanation | None:
    """The one door from a record to a page: an explanation that is not to be shown stops here."""
    if not exposure.shown:
        return None
    return DISPLAYS[exposure.display].shown(exposure.text, exposure.evidence, Wording(protocol, {}))


def card_id(exposure: Exposure) -> str:
    """Names a place on one step's list, so that a reader comes back to it whatever card has taken it."""
    return f"{exposure.step}-{exposure.slot}"


def as_cards(turn: Turn, exposures: Sequence[Exposure]) -> list[Card]:
    cohort, home = turn.cohort, entry_path(turn.protocol.slug)
    anchors = [reason["article"] for each in exposures for reason in each.evidence if "article" in reason]
    stories = stories_of(cohort, [*anchors, *(each.article_id for each in exposures)])
    return [
        draw_card(
            exposure,
            stories[exposure.article_id],
            turn.protocol,
            stored_deck(cohort, exposure.condition, cohort.version),
            home,
            outdated=_is_outdated(exposure, stories, cohort),
        )
        for exposure in exposures
    ]


def draw_card(
    exposure: Exposure, story: Story, protocol: Protocol, deck: Deck, home: str, *, outdated: bool = False
) -> Card:
    explanation, cell = shown_explanation(exposure, protocol), deck.cell(exposure.levels)
    placement = exposure.placement if explanation else ""
    context = {
        "exposure": exposure,
        "id": card_id(exposure),
        "story": story,
        "settings": deck.cards[cell],
        "explanation": explanation,
        "placement": placement,
        "narrow": deck.narrow_pictures or placement == "beside-picture",
        "is_choice": exposure.step in deck.choice_steps,
        "home": home,
        "language": protocol.language,
    }
    html = _card_template().render(context).encode()
    has_bar = bool(explanation and explanation.segments)
    return Card(exposure.pk, story, exposure.slot, exposure.drawn, cell, has_bar, placement in POP_UPS, outdated, html)


@cache
def _card_template() -> Template:
    """Jinja's own, since a card needs nothing of the request."""
    engine: Any = engines[ENGINE]
    template: Template = engine.env.get_template("parts/card.html")
    return template


def _is_outdated(exposure: Exposure, stories: Mapping[int, Story], cohort: Cohort) -> bool:
    story = stories[exposure.article_id]
    if exposure.kind == Exposure.WITHHELD:
        return True
    if story.version != exposure.article_version or story.state != Article.State.VISIBLE:
        return True
    quoted = (reason["article"] for reason in exposure.evidence if "article" in reason and "taken_down" not in reason)
    if any(stories[article].state == Article.State.RETRACTED for article in quoted):
        return True
    if exposure.version == cohort.version:
        return False
    then, now = (stored_deck(cohort, exposure.condition, version) for version in (exposure.version, cohort.version))
    return then.words != now.words
