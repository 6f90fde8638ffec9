from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import PATHS, evidence
from recommender.metapaths import neighbours
from tests.recommender.oracle import Oracle
from tests.recommender.worlds import at, graph_of, query, worlds_and_queries


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(worlds_and_queries(), st.sampled_from([0, neighbours.LONG_PASS]))
def test_evidence_is_complete_and_true_on_all_ten_paths(case, long_pass):
    world, asked = case
    graph, oracle = world.graph(), Oracle(world, asked)
    for path in PATHS:
        with patch.object(neighbours, "LONG_PASS", long_pass):
            found = dict(evidence(graph, asked, path))
        assert set(found) == oracle.with_evidence(path)
        for article, reason in found.items():
            oracle.check(article, reason)
            if path[0] == "A":
                assert reason.contribution == oracle.path_counts(path, oracle.history)[article]


def test_the_best_of_the_whole_history_is_cited():
    graph = graph_of({"a": "AX", "b": "AX", "c": "BX", "me/1": "A", "me/2": "B"})
    reason = evidence(graph, query(), "AUA")["X"]
    assert (reason.article, reason.count, reason.contribution) == ("A", 2, 3)


def test_evidence_from_too_few_readers_is_left_out():
    graph = graph_of({"a": "AXY", "b": "AX", "me": "A"})
    assert set(evidence(graph, query(min_readers=2), "UAUA")) == {"X"}


def test_evidence_refuses_to_answer_once_the_graph_has_changed():
    graph = graph_of({"a": "AX", "me": "A"})
    found = evidence(graph, query(), "AUA")
    graph.add_click(user="b", article="X", time=at(1))
    with pytest.raises(RuntimeError, match="has changed"):
        found["X"]


def test_an_unknown_path_is_refused():
    with pytest.raises(ValueError, match="no meta path 'AXA'"):
        evidence(graph_of({}), query(), "AXA")
