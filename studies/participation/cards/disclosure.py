"""What the debrief must say about words on cards and in trials that did not come from the log."""

from collections.abc import Iterable

from studies.participation.cards.card_fields import OF_EVERY_ARTICLE
from studies.participation.translating import gettext as _
from studies.protocol import Condition, Protocol
from studies.protocol.fields import MENTION, field_name, mentioned
from studies.protocol.steps import TrialSeries


def disclosures(protocol: Protocol) -> list[str]:
    """The same for everyone, whichever conditions they met."""
    cards = protocol.all_card_conditions
    said = [card.says for card in cards if card.says and card.show != "none"]
    labels = [text for card in cards for text in (card.badge, card.byline) if text and not _is_plain_fact(text, card)]
    stimuli = [stimulus for step in protocol.steps_of(TrialSeries) for stimulus in step.stimuli]
    sentences = []
    if stimuli:
        sentences.append(
            _(
                "The items that you judged were prepared by the researchers for this study. "
                "They may be invented, and need not be true."
            )
        )
    if said:
        told = _("Some explanations were supplied by the researchers, and need not be why a story was shown.")
        sentences.append(told + _examples(said))
    if labels:
        told = _("Some labels on the stories were added by the researchers for this study, and need not be true.")
        sentences.append(told + _examples(labels))
    drawn = {field_name(name) for card in cards for name in card.draw}
    texts = [*said, *labels, *(text for stimulus in stimuli for text in (stimulus.title, stimulus.text))]
    if any(drawn.intersection(mentioned(text)) for text in texts):
        sentences.append(_("Numbers or names in those texts were made up, and given to the stories at random."))
    return sentences


def _is_plain_fact(text: str, card: Condition) -> bool:
    """Such as “{source}, {date}”, which only repeats what the article says of itself."""
    own = OF_EVERY_ARTICLE.keys() - set(map(field_name, [*card.draw, *card.levels]))
    return bool(mentioned(text)) and own.issuperset(mentioned(text)) and not _has_words(MENTION.sub("", text))


def _has_words(text: str) -> bool:
    return any(letter.isalnum() for letter in text)


def _examples(texts: Iterable[str]) -> str:
    outlines = dict.fromkeys(MENTION.sub("[…]", text) for text in texts)
    return "".join(" " + _("“{text}”").format(text=outline) for outline in outlines if _has_words(outline))
