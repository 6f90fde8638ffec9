from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Recommender, rankers
from recommender.metapaths import from_node
from tests.recommender.oracle import Oracle
from tests.recommender.worlds import World, graph_of, query, scored, worlds_and_queries

seeded = settings(max_examples=80, derandomize=True, deadline=None, database=None)


@pytest.fixture
def example():
    sessions = {"u1": "1", "u2": "1", "u3": "234", "u4": "34", "me": "45"}
    return graph_of(sessions, {"C1": "124", "C2": "35"})


def test_the_running_example_gives_the_papers_relevance_and_votes(example):
    picks = Recommender("session", paths=["SASA", "SCSA"], graph=example).rank(query())
    assert [(pick.article, pick.score) for pick in picks] == [("3", 1.75), ("2", 0.875), ("1", 0.5)]
    assert [[(r.path, r.count, r.contribution) for r in pick.reasons] for pick in picks] == [
        [("SASA", 2, 2 / 1.6), ("SCSA", 2, 2 / 4)],
        [("SASA", 1, 1 / 1.6), ("SCSA", 1, 1 / 4)],
        [("SCSA", 2, 2 / 4)],
    ]
    assert (picks[0].reasons[0].article, picks[0].reasons[1].category) == ("4", "C2")


@pytest.mark.parametrize(
    ("path", "expected"), [("SASA", [0, 0, 1 / 4, 1 / 4, 0]), ("SCSA", [1 / 9, 1 / 9, 3 / 9, 2 / 9, 0])]
)
def test_the_running_example_gives_the_papers_similarities(example, path, expected):
    assert from_node(example.context(query()), path).similarity[1:].tolist() == pytest.approx(expected)


def test_item_based_scores_are_path_instances_from_the_last_article_or_the_session(example):
    assert scored(Recommender("item", graph=example).rank(query())) == {"3": 1}
    assert scored(Recommender("item", graph=example, anchor="session").rank(query())) == {"3": 5, "2": 3, "1": 1}


def test_two_sessions_of_one_reader_are_two_votes_but_one_reader():
    graph = graph_of({"u/1": "AB", "u/2": "AB", "me": "A"})
    (reason,) = Recommender("session", graph=graph).rank(query())[0].reasons
    assert (reason.count, reason.contribution) == (1, 2 / 2)


def assert_agrees(picks, oracle, by_path):
    found = {(pick.article, r.path): r.contribution for pick in picks if pick.score for r in pick.reasons}
    expected = {(article, path): share for path, shares in by_path.items() for article, share in shares.items()}
    assert found == pytest.approx(expected)
    assert {pick.article for pick in picks} == oracle.candidates
    for pick in picks:
        assert pick.score == pytest.approx(sum(reason.contribution for reason in pick.reasons))
        for reason in pick.reasons:
            oracle.check(pick.article, reason)


@seeded
@given(worlds_and_queries(), st.sampled_from(["user", "session"]), st.sampled_from([0, 0, Fraction(1, 8)]))
def test_neighbour_strategies_agree_with_the_oracle(case, name, threshold):
    world, asked = case
    oracle = Oracle(world, asked)
    picks = Recommender(name, graph=world.graph(), threshold=float(threshold)).rank(asked)
    assert_agrees(picks, oracle, {path: oracle.relevance(path, threshold) for path in rankers()[name].paths})


@seeded
@given(worlds_and_queries(), st.sampled_from(["last", "session"]))
def test_the_item_strategy_agrees_with_the_oracle(case, anchor):
    world, asked = case
    oracle = Oracle(world, asked)
    anchors = oracle.visit if anchor == "session" else oracle.visit[-1:]
    picks = Recommender("item", graph=world.graph(), anchor=anchor).rank(asked)
    assert_agrees(picks, oracle, {path: oracle.path_counts(path, anchors) for path in rankers()["item"].paths})


@seeded
@given(worlds_and_queries(), st.sampled_from(["item", "user", "session"]))
def test_a_history_outside_the_graph_counts_as_it_would_inside(case, name):
    world, asked = case
    own = [(0, article, time) for user, _, article, time in world.clicks if user == asked.user]
    others = [click for click in world.clicks if click[0] != asked.user]
    inside = World(world.articles, others + [(asked.user, *click) for click in own], world.window)
    outside = World(world.articles, others, world.window)
    expected = scored(Recommender(name, graph=inside.graph()).rank(asked))
    assert scored(Recommender(name, graph=outside.graph()).rank(replace(asked, history=own))) == pytest.approx(expected)
