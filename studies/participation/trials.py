"""Drawing a participant's rating trials from articles that have true evidence."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

from recommender import Graph, Query, Reason, evidence
from studies.models import Exposure
from studies.participation.exposures import as_evidence, new_exposure
from studies.participation.graphs import CohortGraph, graph_of
from studies.participation.turn import Turn
from studies.protocol.steps import PairedRating, StyleRating
from studies.protocol.styles import TRIAL_STYLES

FEATURE_WORDING = {"ACA": "feature-category", "ALA": "feature-place"}


class TrialEvidence(NamedTuple):
    """For each style, the articles that it can explain to one reader, with the reasons."""

    by_style: dict[str, dict[int, list[Reason]]]
    in_every_style: list[int]


def trial_evidence(graph: Graph, query: Query, styles: Sequence[str]) -> TrialEvidence:
    paths = {style: TRIAL_STYLES.get(style, (style,)) for style in styles}
    # The title baseline needs no evidence; alone, it draws from the reader's topics.
    needed = {path for some in paths.values() for path in some} or {"ACA"}
    found = {path: evidence(graph, query, path) for path in needed}
    by_style: dict[str, dict[int, list[Reason]]] = {style: {} for style in styles}
    for style in styles:
        for path in paths[style]:
            for article, reason in found[path].items():
                by_style[style].setdefault(article, []).append(reason)
    candidates = {article for reasons in found.values() for article in reasons}
    return TrialEvidence(by_style, sorted(candidates.intersection(*(by_style[s] for s in styles if paths[s]))))


def draw_trials(turn: Turn, step: PairedRating | StyleRating) -> list[Exposure]:
    """Unsaved, in the order of the first round. With too little evidence there are fewer; nothing is made up."""
    participant, draw = turn.participant, turn.generator("trials", step.name)
    earlier = set(participant.exposures.exclude(style="").values_list("article_id", flat=True))
    # Starting the styles at a different point for each place spreads any shortfall evenly over them.
    first = participant.assignment.place // len(turn.protocol.groups) % len(step.styles)
    styles = islice(cycle(step.styles), first, first + len(step.styles) * step.trials_per_style)
    participant.draws += 1
    with graph_of(turn.cohort) as graph:
        query = graph.query(
            participant, turn.now, latest_visit=True, exclude=frozenset(graph.opened(participant) | earlier)
        )
        by_style, in_every_style = trial_evidence(graph.graph, query, step.styles)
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
        return [
            _trial(turn, graph, slot, article, style, by_style[style].get(article, []))
            for slot, (article, style) in enumerate(trials, 1)
        ]


def _trial(turn: Turn, graph: CohortGraph, slot: int, article: int, style: str, reasons: list[Reason]) -> Exposure:
    cited = [as_evidence(reason) for reason in reasons]
    if style == "feature":
        one = turn.generator("feature", article).choice(cited)
        cited = [one | {"wording": FEATURE_WORDING[one["path"]]}]
    return new_exposure(
        turn,
        graph,
        cited,
        display={"bar": "bar", "title": "none"}.get(style, "text"),
        article_id=article,
        slot=slot,
        style=style,
        kind="hybrid" if style == "bar" else cited[0]["path"] if cited else "",
    )
