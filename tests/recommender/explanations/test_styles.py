from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Explanation, Pick, Recommender, explainers, make_explainer
from recommender.explanations.base import READER_PATHS
from tests.recommender.oracle import Oracle
from tests.recommender.worlds import graph_of, query, worlds_and_queries

STYLE_PATHS = {"user": ["UAUA"], "item": ["AUA"], "session": ["SASA", "ASA"], "category": ["ACA"], "location": ["ALA"]}


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(worlds_and_queries(), st.sampled_from(["random", "user-knn", "sequential-rules"]), st.sampled_from([1, 1, 2]))
def test_every_explainer_tells_the_truth_about_any_rankers_list(case, ranker, min_readers):
    world, asked = case
    asked = replace(asked, min_readers=min_readers)
    graph, oracle = world.graph(), Oracle(world, asked)
    picks = Recommender(ranker, graph=graph).rank(asked)
    for name in explainers():
        for pick, explanation in zip(picks, make_explainer(name, graph).explain(asked, picks, Random(0)), strict=True):
            assert bool(explanation.kind) == bool(explanation.reasons)
            for reason in explanation.reasons:
                oracle.check(pick.article, reason)
                assert reason.contribution == 0
                assert reason.count >= min_readers or reason.path not in READER_PATHS
            if name in STYLE_PATHS and min_readers == 1:
                has_evidence = any(pick.article in oracle.with_evidence(path) for path in STYLE_PATHS[name])
                assert (explanation.kind == name) == has_evidence


def test_the_hybrid_keeps_every_segment_of_an_additive_ranker():
    graph, asked = graph_of({"a": "AB", "me": "A"}, {"sport": "AB"}), query(min_readers=3)
    picks = Recommender("item", graph=graph).rank(asked)
    (explanation,) = make_explainer("hybrid", graph).explain(asked, picks)
    assert [(reason.path, reason.contribution) for reason in explanation.reasons] == [
        ("AUA", 1),
        ("ASA", 1),
        ("ACA", 1),
    ]


def test_without_evidence_only_a_filler_is_explained():
    graph = graph_of({"a": "B", "me": "A"})
    (filler,) = Recommender("item", graph=graph).rank(query())
    explanations = make_explainer("user", graph).explain(query(), [filler, Pick("B", 1.0)])
    assert explanations == [Explanation("popular", filler.reasons), Explanation("", ())]


def test_an_opened_or_unknown_article_is_not_explained():
    graph = graph_of({"me": "AB"})
    explanations = make_explainer("item", graph).explain(query(), [Pick("B", 1.0), Pick("unknown", 1.0)])
    assert explanations == [Explanation("", ())] * 2


def test_the_session_style_takes_the_path_with_more_readers():
    graph = graph_of({"a": "AX", "b": "AX", "c": "BX", "me/1": "A", "me/2": "B"})
    explain = lambda **options: make_explainer("session", graph, **options).explain(query(), [Pick("X", 1.0)])  # noqa: E731
    assert [(r.path, r.count, r.article) for r in explain()[0].reasons] == [("ASA", 2, "A")]
    assert [(r.path, r.count, r.article) for r in explain(paths=["SASA"])[0].reasons] == [("SASA", 1, "B")]


def test_a_path_of_another_style_is_refused():
    with pytest.raises(ValueError, match="no path 'ACA'"):
        make_explainer("user", graph_of({}), paths=["ACA"])
