"""xPathSim's three strategies (Symeonidis, Kirjackaja and Zanker, sections 3 to 5)."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import Field

from recommender.graph import Context, Graph
from recommender.metapaths import ITEM_PATHS, SESSION_PATHS, USER_PATHS, from_articles, from_node
from recommender.metapaths.ansn import AverageNeighbours
from recommender.metapaths.item import SharedLabel, SharedReaders
from recommender.metapaths.neighbours import Neighbours
from recommender.rankers.base import Options, Ranker, Scores
from recommender.records import Floats, Reason


def added_up(context: Context, parts: Sequence[tuple[SharedReaders | SharedLabel | Neighbours, Floats]]) -> Scores:
    def reasons(article: int) -> list[Reason]:
        found = [path.reason(article, share) for path, shares in parts if (share := shares.item(article))]
        return [reason for reason in found if reason]

    return Scores(sum((shares for _, shares in parts), np.zeros(len(context.articles))), reasons)


class AnchorOptions(Options):
    anchor: Literal["last", "session"] = "last"

    def articles(self, context: Context) -> tuple[int, ...]:
        """Where the paths start: the last article read, or the whole of the latest session."""
        return context.latest_session if self.anchor == "session" else context.latest_session[-1:]


class ItemBased(Ranker):
    """Path instances from the last article or the session, summed over the paths (Figure 4)."""

    label = "xPathSim, item-based"
    additive = True
    paths = ITEM_PATHS
    options_model = AnchorOptions

    def score(self, context: Context) -> Scores:
        anchors = self.options.articles(context)
        paths = [from_articles(context, path, anchors) for path in self.paths if anchors]
        return added_up(context, [(path, path.votes) for path in paths])


class NeighbourOptions(Options):
    threshold: float = Field(0.0, ge=0, lt=1)


class NeighbourBased(Ranker):
    """Candidate item relevance (Eq. 4): on each path, the neighbours' votes over the average number of neighbours."""

    additive = True
    options_model = NeighbourOptions

    def __init__(self, graph: Graph, paths: tuple[str, ...], options: Any, seed: int) -> None:
        super().__init__(graph, paths, options, seed)
        self._averages = {path: AverageNeighbours(options.threshold) for path in paths}

    def score(self, context: Context) -> Scores:
        parts, threshold = [], self.options.threshold
        for name in self.paths:
            path = from_node(context, name)
            if not path.features:
                continue
            neighbours = path.similarity > threshold if threshold else path.neighbours
            if count := int(np.count_nonzero(neighbours)):
                votes = path.links.to_articles(neighbours) if threshold else path.votes
                parts.append((path, votes / self._averages[name].of(context, path, count)))
        return added_up(context, parts)


class UserBased(NeighbourBased):
    label = "xPathSim, user-based"
    paths = USER_PATHS


class SessionBased(NeighbourBased):
    label = "xPathSim, session-based"
    paths = SESSION_PATHS
