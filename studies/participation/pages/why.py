"""“Why these?”: the stacked bars of the whole list, as in the session paper's Figure 4."""

from collections.abc import Sequence
from html import escape
from textwrap import shorten
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from studies.chart_pages import chart_page
from studies.models import Participant
from studies.participation.cards import Card
from studies.participation.cursor import current_screen
from studies.participation.exposures import anchor_titles
from studies.participation.graphs import Story, graph_of
from studies.participation.pages.frame import participant_page, show, to_current_step
from studies.participation.turn import Screen
from studies.participation.wording import Evidence, segment_label, sentences
from studies.protocol import Protocol
from studies.protocol.styles import style_of


class Part(NamedTuple):
    label: str
    colour: str
    detail: str
    sentence: str
    contribution: float


class Row(NamedTuple):
    story: Story
    score: float | None
    parts: list[Part]


@require_safe
@chart_page
@participant_page
def why(request: HttpRequest, participant: Participant) -> HttpResponse:
    """Only for a list that shows bars, so that no other condition can reach explanations through it."""
    cohort = participant.cohort
    listing = current_screen(participant, timezone.now()).context
    if not listing.get("has_bars"):
        return to_current_step(cohort.protocol.slug)
    cards: list[Card] = listing["cards"]
    records = participant.exposures.in_bulk([card.exposure_id for card in cards])
    with graph_of(cohort) as graph:
        titles = anchor_titles(graph, [reason for record in records.values() for reason in record.evidence])
    listed = ((card.story, records[card.exposure_id]) for card in cards if card.exposure_id in records)
    rows = [Row(story, record.score, _parts(record.evidence, titles, cohort.protocol)) for story, record in listed]
    return show(request, cohort, Screen("why", {"rows": rows, "figure": _figure(rows)}), participant)


def _parts(evidence: Sequence[Evidence], titles: dict[int, str], protocol: Protocol) -> list[Part]:
    parts = []
    for reason in evidence:
        label, detail = segment_label(reason, protocol)
        sentence = sentences([reason], titles, protocol)
        parts.append(Part(label, style_of(reason["path"]).colour, detail, sentence, reason["contribution"]))
    return parts


def _figure(rows: list[Row]) -> dict[str, Any]:
    """Plotly's JSON, written out so that participants' workers need not import it. It reads text as HTML."""
    traces: dict[str, dict[str, Any]] = {}
    for row, (_story, _score, parts) in enumerate(rows):
        for part in (part for part in parts if part.contribution > 0):
            trace = traces.setdefault(part.label, _empty_trace(part))
            trace["y"].append(row)
            trace["x"].append(part.contribution)
            trace["text"].append(escape(part.detail, quote=False))
            trace["hovertext"].append(escape(part.sentence, quote=False))
    headlines = [
        {
            "text": escape(f"{row + 1}. {shorten(story.title, 52, placeholder='…')}", quote=False),
            "x": 0,
            "y": row - 0.42,
            "xanchor": "left",
            "showarrow": False,
        }
        for row, (story, _score, _parts) in enumerate(rows)
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0.55,
        "height": 70 + 58 * len(rows),
        "annotations": headlines,
        "margin": {"l": 4, "r": 4, "t": 10, "b": 50},
        "showlegend": False,
        "uniformtext": {"mode": "hide", "minsize": 11},
        "xaxis": {
            "title": {"text": _("Score")},
            "fixedrange": True,
            "showgrid": False,
            "zeroline": False,
            "rangemode": "nonnegative",
        },
        "yaxis": {"visible": False, "fixedrange": True, "range": [len(rows) - 0.5, -0.7]},
    }
    return {"data": list(traces.values()), "layout": layout}


def _empty_trace(part: Part) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "name": part.label,
        "marker": {"color": part.colour, "line": {"color": "white", "width": 1.5}},
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "hoverinfo": "text",
        **{column: [] for column in ("x", "y", "text", "hovertext")},
    }
