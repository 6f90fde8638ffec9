"""From the record of an exposure to what a page shows of it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.template.loader import render_to_string

from studies.models import Exposure
from studies.participation.exposures import total_contribution
from studies.participation.graphs import Story
from studies.participation.rendering import ENGINE
from studies.participation.wording import Evidence, name_cited_reader, segment_label
from studies.protocol import Protocol
from studies.protocol.styles import style_of


class Segment(NamedTuple):
    """Start and width are percentages of the bar."""

    start: str
    width: str
    colour: str
    label: str
    detail: str


class ShownExplanation(NamedTuple):
    text: str
    segments: Sequence[Segment]


class Card(NamedTuple):
    """A card on a list, drawn once. Workers keep thousands, so it holds only what the next list needs."""

    exposure_id: int
    story: Story
    slot: int
    drawn: str
    has_bar: bool
    has_popup: bool
    html: bytes  # as text, one curly quotation mark would double its size


def shown_explanation(exposure: Exposure, protocol: Protocol) -> ShownExplanation | None:
    """The one door from a record to a page: an explanation that is not to be shown stops here."""
    if not exposure.shown:
        return None
    segments = _segments(exposure.evidence, protocol) if exposure.display in ("bar", "both") else []
    text = "" if segments and exposure.display == "bar" else exposure.text
    if exposure.kind == "collaborative":
        text = name_cited_reader(text, protocol, exposure.cited_id)
    return ShownExplanation(text, segments)


def as_card(exposure: Exposure, story: Story, protocol: Protocol, home: str) -> Card:
    explanation = shown_explanation(exposure, protocol)
    placement = exposure.placement if explanation else ""
    context = {
        "exposure_id": exposure.pk,
        "story": story,
        "explanation": explanation,
        "placement": placement,
        "home": home,
    }
    html = render_to_string("parts/card.html", context, using=ENGINE)
    has_bar = bool(explanation and explanation.segments)
    return Card(exposure.pk, story, exposure.slot, exposure.drawn, has_bar, placement == "pop-up", html.encode())


def _segments(evidence: Sequence[Evidence], protocol: Protocol) -> list[Segment]:
    segments, start, total = [], 0.0, total_contribution(evidence)
    for reason in evidence:
        if reason["contribution"] > 0:
            width = 100 * reason["contribution"] / total
            colour = style_of(reason["path"]).colour
            segments.append(Segment(f"{start:.2f}", f"{width:.2f}", colour, *segment_label(reason, protocol)))
            start += width
    return segments
