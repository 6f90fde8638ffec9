"""Drawing a participant's rating trials from articles that have true evidence."""

from collections.abc import Collection
from datetime import datetime
from itertools import cycle, islice
from typing import NamedTuple

from recommender import Graph, Query, Reason, evidence
from studies.models import Exposure, Participant
from studies.participation.cards.exposures import as_evidence, new_exposure
from studies.participation.lists.graphs import CohortGraph, graph_of
from studies.participation.lists.holding_back import held_back
from studies.participation.traces.rewriting import leave_out
from studies.participation.turn import Turn
from studies.protocol.steps import PairedRating, StyleRating
from studies.protocol.steps.tasks import paths_of

FEATURE_WORDING = {"ACA": "feature-category", "ALA": "feature-place"}
BASELINE = {"path": "picked", "count": 0, "contribution": 0.0}

Task = PairedRating | StyleRating


class TrialEvidence(NamedTuple):
    """For each style, the articles that it can explain to one reader, with the reasons."""

    by_style: dict[str, dict[int, list[Reason]]]
    in_every_style: list[int]


def task_evidence(graph: Graph, query: Query, task: Task, among: Collection[int] | None = None) -> TrialEvidence:
    paths = paths_of(task)
    # With no style that needs evidence, the articles come from the reader's topics.
    needed = {path for some in paths.values() for path in some} or {"ACA"}
    found = {path: evidence(graph, query, path) for path in needed}
    candidates = {article for reasons in found.values() for article in reasons if among is None or article in among}
    by_style: dict[str, dict[int, list[Reason]]] = {style: {} for style in paths}
    for style, some in paths.items():
        for path in some:
            for article in candidates.intersection(found[path]):
                by_style[style].setdefault(article, []).append(found[path][article])
    return TrialEvidence(by_style, sorted(candidates.intersection(*(by_style[s] for s in paths if paths[s]))))


def trials_possible(task: Task, found: TrialEvidence) -> int:
    if isinstance(task, PairedRating):
        return min(len(found.in_every_style), task.trials_planned)
    return sum(min(len(articles), task.trials_per_style) for articles in found.by_style.values())


def evidence_for(participant: Participant, task: Task, graph: CohortGraph, now: datetime) -> TrialEvidence:
    """What their trials could be drawn from at this moment."""
    protocol = participant.cohort.protocol
    earlier = set(participant.exposures.exclude(style="").values_list("article_id", flat=True))
    query = graph.query(participant, now, latest_visit=True, exclude=frozenset(graph.opened(participant) | earlier))
    kept = held_back(protocol, protocol.steps.index(task), participant.seed, graph.graph) if task.hold_back else None
    return task_evidence(graph.graph, query, task, kept)


def draw_trials(turn: Turn, step: Task) -> list[Exposure]:
    """Unsaved, in the order of the first round. With too little evidence there are fewer; nothing is made up."""
    participant, draw = turn.participant, turn.generator("trials", step.name)
    # Starting the styles at a different point for each place spreads any shortfall evenly over them.
    first = participant.assignment.place // len(turn.protocol.groups) % len(step.styles)
    styles = islice(cycle(step.styles), first, first + step.trials_planned)
    participant.draws += 1
    with graph_of(turn.cohort) as graph:
        by_style, in_every_style = evidence_for(participant, step, graph, turn.now)
        draw.shuffle(in_every_style)
        trials: list[tuple[int, str]] = []
        for style in styles:
            if in_every_style:
                trials.append((in_every_style.pop(), style))
            elif isinstance(step, StyleRating):
                # Here the sentence is rated, not the article, so any article with that evidence will do.
                unused = sorted(article for article in by_style[style] if (article, style) not in trials)
                trials += [(draw.choice(unused), style)] if unused else []
        draw.shuffle(trials)
        exposures = [
            _trial(turn, slot, article, style, by_style[style].get(article, []))
            for slot, (article, style) in enumerate(trials, 1)
        ]
        leave_out(graph.erased, turn.cohort, exposures)
        return exposures


def _trial(turn: Turn, slot: int, article: int, style: str, reasons: list[Reason]) -> Exposure:
    cited = [dict(BASELINE)] if style == "baseline" else [as_evidence(reason) for reason in reasons]
    if style == "feature":
        one = turn.generator("feature", article).choice(cited)
        cited = [one | {"wording": FEATURE_WORDING[one["path"]]}]
    return new_exposure(
        turn,
        cited,
        display={"bar": "bar", "title": "none"}.get(style, "text"),
        article_id=article,
        slot=slot,
        style=style,
        kind="hybrid" if style == "bar" else cited[0]["path"] if cited else "",
    )
