import pytest

from recommender import Recommender
from recommender.rankers import gru4rec
from tests.recommender.worlds import graph_of, query


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(gru4rec, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match="gru4rec extra"):
        Recommender("gru4rec")


def test_it_learns_what_follows_what_and_repeats_itself_under_a_seed():
    pytest.importorskip("cornac")
    sessions = {f"u{n}": ["AB", "CD", "EF"][n % 3] for n in range(60)}
    graph = graph_of(sessions | {"me": "C"})
    first, second = (Recommender("gru4rec", graph=graph, seed=1).rank(query()) for _ in range(2))
    assert first[0].article == "D"
    assert first == second
    assert Recommender("gru4rec").rank(query()) == []
    assert [
        pick.article for pick in Recommender("gru4rec", graph=graph_of({"a": "A", "b": "B", "me": "A"})).rank(query())
    ] == ["B"]
