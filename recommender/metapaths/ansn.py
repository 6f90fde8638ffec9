"""The average number of similar nodes on a path (the session paper's Eq. 3), with no node-by-node matrix.

Up to EXACT_CLICKS clicks it is exact. Beyond that it is worked out at checkpoints that lie under 0.4% of the window
apart, and from a sample once there are many nodes. The clicks alone fix the checkpoints and the sample, so every
process gets the same figure whatever it was asked before.
"""

import math

import numpy as np
from numpy.typing import NDArray

from recommender.graph import Context
from recommender.graph.arrays import distinct_pairs, run_starts, runs
from recommender.graph.articles import Labels
from recommender.metapaths.neighbours import Neighbours
from recommender.records import Floats, Indexes

EXACT_CLICKS = 2048
CHECKPOINTS_PER_WINDOW = 256
SAMPLED_NODES = 1024
SAMPLED_TARGETS = 4096
TARGETS_AT_ONCE = 64
WORD_BITS = 64
FEATURES_AT_ONCE = 4096


class AverageNeighbours:
    """The ANSN of one path, remembered for as long as the clicks behind it stay the same."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._key: tuple[int, ...] | None = None
        self._totals = (0.0, 0)

    def of(self, context: Context, path: Neighbours, own_neighbours: int) -> float:
        window, links = context.window, path.links
        first, last = window.start, window.log.end
        widest_step = max((last - first) // CHECKPOINTS_PER_WINDOW, 1)
        step = 2 ** (widest_step.bit_length() - 1)  # a power of two, so that it seldom changes as the window grows
        if last - first > EXACT_CLICKS and len(window.stale) <= step:
            first, last = math.ceil(first / step) * step, last // step * step
            owners, stale = links.node, -1
        else:
            owners, stale = links.edge, len(window.stale)
        if (key := (first, last, stale, context.articles.revision)) != self._key:
            rows = slice(first - window.start, last - window.start)
            self._totals = neighbour_total(owners[rows], links.article[rows], path.labels, self._threshold)
            self._key = key
        total, counted = self._totals
        nodes = links.count
        if counted > 1:  # from the pairs of nodes between the checkpoints to all pairs
            total *= nodes * (nodes - 1) / (counted * (counted - 1))
        # Being neighbours is mutual only without a threshold.
        own_share = own_neighbours * (1 if self._threshold else 2)
        if not path.node:  # the reader is not in the graph, so the total lacks them
            return (total + own_share) / (nodes + 1)
        return max(total, own_share) / max(nodes, 1)


def neighbour_total(nodes: Indexes, articles: Indexes, labels: Labels | None, threshold: float) -> tuple[float, int]:
    """From clicks: the sum of all nodes' numbers of neighbours, and the number of nodes."""
    nodes, features = distinct_pairs(nodes, articles)
    first = nodes.searchsorted(1)  # node 0 is nobody
    nodes, features = nodes[first:], features[first:]
    count = len(run_starts(nodes))
    if labels is not None:
        nodes, features = _through_labels(nodes, features, labels)
    if not len(nodes):
        return 0.0, count
    if threshold:
        return _total_above(nodes, features, threshold), count
    if labels is not None:
        nodes, features = distinct_pairs(nodes, features)
    return _total_sharing(nodes, features), count


def _through_labels(nodes: Indexes, articles: Indexes, labels: Labels) -> tuple[Indexes, Indexes]:
    starts, lengths, numbers = labels.table()
    lengths = lengths[articles]
    return nodes.repeat(lengths), numbers[runs(starts[articles], lengths)]


def _total_sharing(nodes: Indexes, features: Indexes) -> float:
    """Each feature gets one bit for each sampled node that has it; a node's neighbours are the OR of its features."""
    degree = np.bincount(features)
    shared = (degree > 1).take(features)
    nodes, features = nodes[shared], features[shared]
    if not len(nodes):
        return 0.0
    starts = run_starts(nodes)
    lengths = np.append(starts[1:], len(nodes)) - starts
    every_node = np.arange(len(starts))
    compact_number = (degree > 1).cumsum() - 1
    if len(starts) <= 2 * SAMPLED_NODES:
        reached = _count_reached(compact_number[features], starts, lengths, every_node)
        return float(reached.sum() - len(starts))  # each node reaches itself

    # Nodes are drawn in proportion to an upper bound on their neighbours, so only the ratio to it is estimated.
    others_by_feature = (degree - 1).take(features)
    bound = np.minimum(np.add.reduceat(others_by_feature, starts), len(starts) - 1)
    order = (bound * len(starts) + every_node).argsort()  # ties in the nodes' order, quicker than a stable sort
    cumulative = bound[order].cumsum()
    midpoints = (np.arange(SAMPLED_NODES) + 0.5) * cumulative[-1] / SAMPLED_NODES
    sample = order[cumulative.searchsorted(midpoints)]
    neighbours_by_word = _count_reached(compact_number[features], starts, lengths, sample) - WORD_BITS
    bound_by_word = bound[sample].reshape(-1, WORD_BITS).sum(axis=1)
    return float((neighbours_by_word / bound_by_word).mean() * cumulative[-1])


def _feature_bits(features: Indexes, starts: Indexes, lengths: Indexes, sample: Indexes) -> NDArray[np.uint64]:
    """A row of words for each feature, in which bit n is set if the nth node of the sample has the feature."""
    words = math.ceil(len(sample) / WORD_BITS)
    bits = np.zeros((features.max() + 1, words), dtype=np.uint64)
    rows = features[runs(starts[sample], lengths[sample])]
    owner = np.arange(len(sample)).repeat(lengths[sample])
    word = owner // WORD_BITS
    bit = (owner - word * WORD_BITS).astype(np.uint64)
    np.add.at(bits.reshape(-1), rows * words + word, np.uint64(1) << bit)
    return bits


def _count_reached(features: Indexes, starts: Indexes, lengths: Indexes, sample: Indexes) -> Floats:
    """For each word's worth of the sample: the pairs of one of those nodes and any node that share a feature."""
    bits = _feature_bits(features, starts, lengths, sample)
    reached = np.zeros(bits.shape[1])
    # Nodes are taken in batches that fit the cache, and filled up to one length by repeating their last feature.
    order = lengths.argsort()
    starts, lengths, stop = starts[order], lengths[order], len(order)
    while stop:
        longest = lengths.item(stop - 1)
        batch_size = max(FEATURES_AT_ONCE // longest, 1)
        batch = slice(max(stop - batch_size, 0), stop)
        places = starts[batch] + np.minimum(np.arange(longest)[:, None], lengths[batch] - 1)
        union = np.bitwise_or.reduce(bits.take(features.take(places), axis=0))
        reached += np.ones(len(union)) @ np.bitwise_count(union)
        stop = batch.start
    return reached


def _total_above(nodes: Indexes, features: Indexes, threshold: float) -> float:
    """For a few nodes at a time, counts all the nodes whose neighbour they are."""
    from scipy import sparse

    paths = sparse.csr_array((np.ones(len(nodes), dtype=np.float32), (nodes, features)))
    totals = paths @ np.bincount(features).astype(float)
    # The fewest instances that make a neighbour; the margin keeps a similarity equal to the threshold out.
    needed = np.floor(threshold * totals * (1 + 1e-12)).astype(np.float32) + 1
    most_possible = paths @ paths.max(axis=0).toarray().ravel()
    hopeful = np.flatnonzero(most_possible >= needed)
    if not len(hopeful):
        return 0.0
    starts = paths[hopeful]
    bound = paths @ (starts.T @ (1 / needed[hopeful].astype(float)))
    targets, weights = bound.nonzero()[0], np.ones(np.count_nonzero(bound))
    if len(targets) > SAMPLED_TARGETS:
        # Nodes are drawn in proportion to an upper bound on that count.
        order = bound.astype(np.float32).argsort(kind="stable")
        cumulative = bound[order].cumsum()
        stride = cumulative[-1] / SAMPLED_TARGETS
        drawn = order[cumulative.searchsorted((np.arange(SAMPLED_TARGETS) + 0.5) * stride)]
        targets, times = np.unique(drawn, return_counts=True)
        weights = times * stride / bound[targets]
    reaches_itself = np.zeros(len(needed))
    reaches_itself[hopeful] = starts.power(2).sum(axis=1) >= needed[hopeful]
    counts = []
    for batch in np.array_split(targets, math.ceil(len(targets) / TARGETS_AT_ONCE)):
        instances = starts @ paths[batch].T.toarray(order="C")
        counts.append(np.count_nonzero(instances >= needed[hopeful, None], axis=0) - reaches_itself[batch])
    return float(np.concatenate(counts) @ weights)
