"""From a recommendation and its reasons to the record of it."""

from collections.abc import Sequence
from typing import Any

from recommender import Reason
from studies.models import Article, Exposure
from studies.models.events import CITED_READER
from studies.participation.graphs import CohortGraph
from studies.participation.turn import Turn
from studies.participation.wording import Evidence, pseudonym, segment_label, sentences

MAX_SENTENCES = 4  # all of xPathSim's; of more, only the strongest three are worded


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
    has_bar = display in ("bar", "both") and total_contribution(evidence) > 0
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


def _worth_a_sentence(evidence: list[dict[str, Any]], has_bar: bool) -> list[dict[str, Any]]:
    if has_bar:  # which has them all, so one that the reader does not know already will do
        return [next((reason for reason in evidence if reason["path"] != "interest"), evidence[0])]
    return evidence if len(evidence) <= MAX_SENTENCES else evidence[:3]


def total_contribution(evidence: Sequence[Evidence]) -> float:
    return float(sum(reason["contribution"] for reason in evidence))
