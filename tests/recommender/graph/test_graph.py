import gc
from datetime import datetime, timedelta

import numpy as np
import pytest

from recommender import Graph, Recommender, evidence
from recommender.graph import archive
from tests.recommender.worlds import at, graph_of, query


def click(graph, user, article, minute):
    graph.add_click(user=user, article=article, time=at(minute))


def read_together(graph, now=200):
    return set(evidence(graph, query(now=at(now)), "ASA"))


def test_unnamed_sessions_are_cut_at_gaps_of_over_thirty_minutes():
    graph = Graph()
    for article, minute in [("A", 0), ("B", 30), ("C", 60), ("D", 90.1)]:
        click(graph, "a", article, minute)
    click(graph, "me", "A", 100)
    assert read_together(graph) == {"B", "C"}


def test_a_late_click_joins_the_session_of_its_time():
    graph = Graph()
    for user, article, minute in [("a", "A", 0), ("a", "C", 100), ("a", "B", 5), ("me", "A", 101)]:
        click(graph, user, article, minute)
    assert read_together(graph) == {"B"}


def test_two_readers_may_give_their_sessions_the_same_name():
    graph = Graph()
    for user, article in [("a", "A"), ("b", "B"), ("me", "A")]:
        graph.add_click(user=user, session=1, article=article, time=at(0))
    assert read_together(graph) == set()


def test_the_window_ends_now_and_asking_about_later_changes_nothing():
    graph = graph_of({"a": "AB"}, window=timedelta(hours=1))
    click(graph, "me", "A", 50)
    assert [read_together(graph, now) for now in (55, 70, 55)] == [{"B"}, set(), {"B"}]


def test_what_was_opened_before_the_window_is_still_not_recommended(monkeypatch):
    monkeypatch.setattr(archive, "SMALLEST_BATCH", 7)
    engine = Recommender("popular", window=timedelta(minutes=3))
    for minute in range(60):
        click(engine, f"u{minute % 5}", minute, minute)
    click(engine, "other", 0, 100)
    for reader in range(5):
        listed = {pick.article for pick in engine.recommend(user=f"u{reader}", now=at(100), n=99)}
        assert listed == {article for article in range(60) if article % 5 != reader}


def test_the_graph_holds_only_the_window():
    graph = Graph(timedelta(minutes=50))
    for minute in range(3000):
        click(graph, f"u{minute}", minute % 7, minute)
    assert len(list(graph.clicks())) == 51
    assert max(len(graph.log.time), len(graph.log.readers.keys), len(graph.log.sessions.keys)) < 200


def test_a_query_leaves_nothing_for_the_cycle_collector():
    engine = Recommender("session", graph=graph_of({"a": "AB", "me": "A"}))
    engine.rank(query())
    gc.collect()
    engine.rank(query(n=3))
    click(engine, "b", "A", 1)
    assert gc.collect() == 0


def test_an_article_described_after_its_clicks_counts_as_if_described_before():
    sessions, categories = {"a": "AB", "b": "C", "me": "A"}, {"sport": "AC"}
    engine = Recommender("user", graph=graph_of(sessions, {"news": "A"}))
    engine.rank(query())
    for article in "AC":
        engine.add_article(article, category="sport")
    assert engine.rank(query()) == Recommender("user", graph=graph_of(sessions, categories)).rank(query())


def test_values_from_a_data_frame_are_understood():
    graph = Graph()
    for article in np.arange(2):
        graph.add_article(article, category=float("nan"))
    click(graph, np.int64(7), np.int64(0), 0)
    assert [pick.article for pick in Recommender("item", graph=graph).rank(query(7))] == [1]
    assert not evidence(graph, query(7), "ACA")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: graph.add_click(user="a", article="A", time=datetime(2024, 1, 1)), "time zone"),  # noqa: DTZ001
        (lambda graph: graph.add_click(user=None, article="A", time=at(0)), "user must be a str or an int"),
        (lambda graph: graph.add_article("A", locations="Oslo"), "locations must be a list"),
        (lambda graph: graph.add_article("A", published="yesterday"), "published must be a datetime"),
        (lambda graph: graph.add_article("A", keywords=["ferry"]), "keywords must map words to their counts"),
        (lambda graph: graph.add_article("A", keywords={"ferry": None}), "keywords must map words to their counts"),
        (lambda graph: Graph(window=48), "window must be a positive timedelta"),
        (lambda graph: query(n=-1), "n must be"),
        (lambda graph: query(interests="sport"), "interests must be a collection"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    graph = Graph()
    with pytest.raises(ValueError, match=message):
        call(graph)
    assert (len(graph.articles), list(graph.clicks())) == (0, [])
