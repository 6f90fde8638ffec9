"""Turns the recommender's reasons into sentences, in the active language and the study's own words."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext_noop

from studies.models.events import CITED_READER
from studies.participation.randomness import generator
from studies.participation.translating import gettext as _
from studies.participation.translating import ngettext
from studies.protocol import Protocol
from studies.protocol.styles import style_of
from studies.protocol.wording import PLACEHOLDER, PLACEHOLDERS

Evidence = Mapping[str, Any]  # one reason as an exposure stores it
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")

SENTENCES = {
    "AUA": gettext_noop("Read by {readers} who also read {article}."),
    "ASA": gettext_noop("Read by {readers} in the same visit as {article}."),
    "ACA": gettext_noop("More {category} news, after you read {article}."),
    "ALA": gettext_noop("More news about {place}, after you read {article}."),
    "UAUA": gettext_noop("Read by {readers} whose reading overlaps with yours."),
    "UCUA": gettext_noop("Read by {readers} with a topic in common with you."),
    "ULUA": gettext_noop("Read by {readers} who also read about a place that you read about."),
    "SASA": gettext_noop("Read by {readers} together with a story from your latest visit."),
    "SCSA": gettext_noop("Read by {readers} whose visit had a topic in common with your latest."),
    "SLSA": gettext_noop("Read by {readers} whose visit had a place in common with your latest."),
    "next": gettext_noop("Opened by {readers} straight after {article}."),
    "popular": gettext_noop("Already read by {readers}."),
    "keywords": gettext_noop("Mentions {words}, as did {article}."),
    "fresh": gettext_noop("One of the newer stories that you have not read."),
    "interest": gettext_noop("You chose {category} as an interest."),
    "content": gettext_noop("Similar to {article}, which you read."),
    "collaborative": gettext_noop("Read by {reader}, whose reading is like yours."),
    "other": gettext_noop("Something different, to round off your list."),
    "feature-category": gettext_noop("{category} news, like {stories} that you read."),
    "feature-place": gettext_noop("About {place}, like {stories} that you read."),
}

# Stars and constellations read as names in every language, and are nobody's real one.
STARS = ("Altair", "Antares", "Aquila", "Atria", "Auriga", "Capella", "Castor", "Cygnus", "Deneb", "Draco", "Hydra")
MORE_STARS = ("Lynx", "Lyra", "Mizar", "Orion", "Pavo", "Polaris", "Rigel", "Sirius", "Spica", "Vega", "Vela")


def pseudonym(protocol: Protocol, reader: object) -> str:
    draw = generator(protocol.seed, "pseudonym", reader)
    return f"{draw.choice(STARS + MORE_STARS)}{draw.randrange(10, 1000)}"


def name_cited_reader(text: str, protocol: Protocol, cited_id: int | None) -> str:
    return text.replace(CITED_READER, pseudonym(protocol, cited_id) if cited_id else _("a former reader"))


def sentences(
    reasons: Sequence[Evidence], titles: Mapping[int, str], protocol: Protocol, reader: str = CITED_READER
) -> str:
    """One sentence a reason. A headline that the sentence before has just named is not repeated."""
    worded, named = [], None
    for reason in reasons:
        key = reason.get("wording", reason["path"])
        key = key if key in SENTENCES else "other"
        template = protocol.wording.get(key) or _(SENTENCES[key])
        anchor = reason.get("article")
        article = _("that story") if anchor == named or anchor is None else _quote(titles[anchor])
        worded.append(_fill(template, reason, protocol, article=article, reader=reader))
        named = anchor if "{article}" in template else None
    return " ".join(worded)


def segment_label(reason: Evidence, protocol: Protocol) -> tuple[str, str]:
    """A bar segment's style, and the plain count or the thing that it rests on."""
    mentions = PLACEHOLDERS.get(reason["path"], set())
    detail = next((f"{{{name}}}" for name in ("readers", "category", "place", "words") if name in mentions), "")
    return _(style_of(reason["path"]).label), _fill(detail, reason, protocol)


def _fill(template: str, reason: Evidence, protocol: Protocol, **given: str) -> str:
    """In one pass, so that braces in a headline stay as they are."""
    count = reason["count"]

    def phrase(name: str) -> str:
        match name:
            case "readers" if count < protocol.evidence.min_readers:
                return _("at least one person")
            case "readers":
                return ngettext("{count} person", "{count} people", count).format(count=count)
            case "stories":
                return ngettext("{count} story", "{count} stories", count).format(count=count)
            case "words":
                return ", ".join(map(_quote, reason.get("words", ())[:3]))
            case "category":
                return str(reason.get("category", ""))
            case "place":
                return str(reason.get("location", ""))
        return given[name]

    return PLACEHOLDER.sub(lambda found: phrase(found[1]), template)


def _quote(text: str) -> str:
    """Right-to-left text is isolated, or it would reorder the words and numbers around it."""
    return _("“{text}”").format(text=f"\u2068{text}\u2069" if RIGHT_TO_LEFT.search(text) else text)
