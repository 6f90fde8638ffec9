import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from recommender import Graph, Recommender
from tests.recommender.worlds import at, graph_of, newsroom, query


def why(picks):
    return [(pick.article, pick.reasons[0].path, pick.reasons[0].count) for pick in picks]


def test_a_list_is_filled_by_interest_then_popularity_then_date():
    graph = graph_of({"a": "AB", "b": "PQ", "c": "P", "me": "A"}, {"sport": "S"})
    graph.add_article("today", published=at(-60))
    graph.add_article("last year", published=at(-60 * 24 * 365))
    graph.add_article("undated")
    picks = Recommender("item", paths=["AUA"], graph=graph).rank(query(interests=["sport", "no such category"]))
    assert why(picks) == [
        ("B", "AUA", 1),
        ("S", "interest", 0),
        ("P", "popular", 2),
        ("Q", "popular", 1),
        ("today", "fresh", 0),
        ("last year", "other", 0),
        ("undated", "other", 0),
    ]
    assert [(pick.rank, pick.score) for pick in picks] == [(1, 1), *((rank, 0) for rank in range(2, 8))]


def test_too_few_readers_do_not_make_an_article_popular():
    picks = Recommender("item", graph=graph_of({"a": "PQ", "b": "P"})).rank(query(min_readers=2))
    assert why(picks) == [("P", "popular", 2), ("Q", "other", 0)]


def test_a_refilled_slot_goes_to_the_interest_with_the_fewest_cards():
    engine = Recommender("user", graph=graph_of({}, {"sport": "ABC", "news": "XYZ"}))
    for user in range(10):
        (pick,) = engine.rank(query(user, n=1, interests=["sport", "news"], exclude={"A", "B", "X"}))
        assert pick.reasons[0].category == "news"


@pytest.mark.parametrize("name", ["session", "trending", "user-knn"])
@pytest.mark.parametrize("user", ["u1", "newcomer"])
def test_skipped_articles_keep_their_ranks(name, user):
    engine, asked = Recommender(name, graph=newsroom().graph()), query(user, now=at(150), interests=["C1", "C2"])
    picks = engine.rank(asked)
    on_screen = {pick.article for pick in picks if pick.rank not in (4, 9)}
    assert engine.rank(replace(asked, n=2, skip=on_screen)) == [picks[3], picks[8]]


def test_ties_differ_by_seed_and_reader_but_not_by_order_of_arrival_or_length():
    def listed(articles, user="me", seed=0, n=10):
        engine = Recommender("item", seed=seed)
        for article in articles:
            engine.add_article(article)
        return [pick.article for pick in engine.rank(query(user, n=n))]

    usual = listed(range(500))
    assert usual == listed(reversed(range(500))) == listed(range(500), n=500)[:10]
    assert len({*usual, *listed(range(500), user="you"), *listed(range(500), seed=1)}) > 25


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "sesion"}, "no ranker 'sesion'. Choose from: .*session"),
        ({"name": "session", "paths": ["AUA"]}, "no path 'AUA'. Its paths: SASA, SCSA, SLSA"),
        ({"name": "session", "paths": []}, "at least one path"),
        ({"name": "session", "paths": "SASA"}, "must be a list"),
        ({"name": "user-knn", "k": 0}, "k: Input should be greater"),
        ({"name": "user", "graph": Graph(), "language": "de"}, "set them on the Graph"),
    ],
)
def test_a_bad_choice_says_what_to_mend(arguments, message):
    with pytest.raises(ValueError, match=message):
        Recommender(**arguments)


def test_the_library_loads_none_of_the_heavy_packages():
    code = "import sys, recommender; dict(recommender.rankers()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True).split()
    assert not {"django", "pandas", "plotly", "scipy", "torch"}.intersection(loaded)
