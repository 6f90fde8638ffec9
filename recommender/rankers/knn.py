"""Nearest neighbours by the cosine of sets of articles: among readers, and among sessions."""

import numpy as np
from pydantic import Field

from recommender.graph import Context
from recommender.graph.window import Links
from recommender.ordering import best
from recommender.rankers.base import Options, Ranker, Scores
from recommender.records import Floats, Indexes

NEAREST_READERS = 50


def candidates(links: Links, overlap: Floats, own_node: int) -> Indexes:
    """The other nodes that share an article. One that has nothing else could only take up a neighbour's place."""
    useful = (overlap > 0) & (links.size > overlap)
    useful[own_node] = False
    return useful.nonzero()[0]


def most_recent(links: Links, nodes: Indexes, count: int) -> Indexes:
    if len(nodes) <= count:
        return nodes
    return best(nodes, count, [links.nodes.newest.take, links.nodes.hashes.take])


def nearest(links: Links, nodes: Indexes, similarity: Floats, k: int) -> tuple[Indexes, Floats]:
    """The k most similar of the nodes, with their similarities; in a tie, the most recently active."""
    newest, hashes = links.nodes.newest, links.nodes.hashes
    keys = [similarity.take, lambda some: newest[nodes[some]], lambda some: hashes[nodes[some]]]
    chosen = best(np.arange(len(nodes)), k, keys)  # type: ignore[arg-type]
    return nodes[chosen], similarity[chosen]


def nearest_by_cosine(
    links: Links, articles: tuple[int, ...], own_node: int, k: int, sample: int
) -> tuple[Indexes, Floats]:
    overlap = links.overlap(articles)
    nodes = most_recent(links, candidates(links, overlap, own_node), sample)
    cosines = np.sqrt(overlap[nodes] ** 2 / (links.size[nodes] * len(articles)))  # one root, so that equal ones tie
    return nearest(links, nodes, cosines, k)


def nearest_readers(context: Context, k: int) -> tuple[Indexes, Floats]:
    links = context.window.readers
    return context.shared(
        ("nearest readers", k), lambda: nearest_by_cosine(links, context.history, context.reader, k, links.slots)
    )


class UserOptions(Options):
    k: int = Field(NEAREST_READERS, ge=1)


class UserKNN(Ranker):
    """The summed similarity of those of the k nearest readers who read the article."""

    label = "User-kNN"
    rests_on = ("UAUA",)
    options_model = UserOptions

    def score(self, context: Context) -> Scores:
        return Scores(context.window.readers.votes(*nearest_readers(context, self.options.k)))


class SessionOptions(Options):
    k: int = Field(500, ge=1)
    sample: int = Field(1000, ge=1)


class SessionKNN(Ranker):
    """Jannach and Ludewig's Session-kNN: the k nearest of the most recent sessions that share an article."""

    label = "Session-kNN"
    rests_on = ("SASA",)
    options_model = SessionOptions

    def score(self, context: Context) -> Scores:
        links, options = context.window.sessions, self.options
        found = nearest_by_cosine(links, context.latest_session, context.session_node, options.k, options.sample)
        return Scores(links.votes(*found))
