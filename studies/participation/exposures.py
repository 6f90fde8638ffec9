"""From a recommendation and its reasons to the record of it, and from the record to a card."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.template.loader import render_to_string

from recommender import Reason
from studies.models import Article, Exposure
from studies.models.events import CITED_READER
from studies.participation.addresses import entry_path
from studies.participation.graphs import CohortGraph, Story
from studies.participation.turn import Turn
from studies.participation.wording import Evidence, name_cited_reader, pseudonym, segment_label, sentences
from studies.protocol import Protocol
from studies.protocol.styles import style_of

MAX_SENTENCES = 4  # all of xPathSim's; of more, only the strongest three are worded


class Segment(NamedTuple):
    """Start and width are percentages of the bar, as text because no language may put a comma in them."""

    start: str
    width: str
    colour: str
    label: str
    detail: str


@dataclass
class Card:
    exposure: Exposure
    story: Story
    text: str = ""
    segments: Sequence[Segment] = ()
    home: str = ""

    @cached_property
    def html(self) -> str:
        """Nine of a list's ten cards are the same as on the page before."""
        return render_to_string("participation/parts/card.html", {"card": self, "home": self.home})


def as_evidence(reason: Reason) -> dict[str, Any]:
    optional = {"article": reason.article, "category": reason.category, "location": reason.location}
    evidence = {"path": reason.path, "count": int(reason.count), "contribution": float(reason.contribution)}
    return evidence | {name: value for name, value in (optional | {"words": list(reason.words)}).items() if value}


def new_exposure(
    turn: Turn, graph: CohortGraph, evidence: list[dict[str, Any]], *, display: str, reader: Any = None, **fields: Any
) -> Exposure:
    """Unsaved, and worded whether or not it will be shown, so that every condition does the same work."""
    participant, protocol = turn.participant, turn.protocol
    evidence.sort(key=lambda reason: -reason["contribution"])
    cited = graph.participant_ids.get(reader)
    has_bar = display in ("bar", "both") and _total(evidence) > 0
    if has_bar and display == "bar":
        text = "; ".join(": ".join(filter(None, segment_label(reason, protocol))) for reason in evidence)
    else:
        worded = _worth_a_sentence(evidence, has_bar)
        name = CITED_READER if cited or reader is None else pseudonym(protocol, reader)
        text = sentences(worded, anchor_titles(graph, worded), protocol, name)
    return Exposure(
        participant_id=participant.pk,
        step=turn.step.name,
        version=turn.cohort.version,
        time=turn.now,
        visit=participant.visit,
        draw=participant.draws,
        text=text,
        evidence=evidence,
        cited_id=cited,
        display="text" if display in ("bar", "both") and not has_bar else display,
        shown=display != "none" and bool(evidence),
        **fields,
    )


def anchor_titles(graph: CohortGraph, evidence: Sequence[Evidence]) -> dict[int, str]:
    stories = graph.stories(reason["article"] for reason in evidence if "article" in reason)
    return {key: "…" if story.state == Article.State.RETRACTED else story.title for key, story in stories.items()}


def as_card(exposure: Exposure, story: Story, protocol: Protocol) -> Card:
    """The one door from a record to a page: an explanation that is not to be shown stops here."""
    if not exposure.shown:
        return Card(exposure, story, home=entry_path(protocol.slug))
    segments = _segments(exposure.evidence, protocol) if exposure.display in ("bar", "both") else []
    text = "" if segments and exposure.display == "bar" else exposure.text
    if exposure.kind == "collaborative":
        text = name_cited_reader(text, protocol, exposure.cited_id)
    return Card(exposure, story, text, segments, entry_path(protocol.slug))


def _worth_a_sentence(evidence: list[dict[str, Any]], has_bar: bool) -> list[dict[str, Any]]:
    if has_bar:  # which has them all, so one that the reader does not know already will do
        return [next((reason for reason in evidence if reason["path"] != "interest"), evidence[0])]
    return evidence if len(evidence) <= MAX_SENTENCES else evidence[:3]


def _total(evidence: Sequence[Evidence]) -> float:
    return float(sum(reason["contribution"] for reason in evidence))


def _segments(evidence: Sequence[Evidence], protocol: Protocol) -> list[Segment]:
    segments, start, total = [], 0.0, _total(evidence)
    for reason in evidence:
        if reason["contribution"] > 0:
            width = 100 * reason["contribution"] / total
            colour = style_of(reason["path"]).colour
            segments.append(Segment(f"{start:.2f}", f"{width:.2f}", colour, *segment_label(reason, protocol)))
            start += width
    return segments
