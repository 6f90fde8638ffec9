import random
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given, settings

from recommender import Graph, Recommender
from recommender.rankers.trending import ranker
from tests.recommender.oracle import Oracle
from tests.recommender.worlds import at, graph_of, newsroom, query, worlds_and_queries


def top(graph, **fields):
    return Recommender("trending", graph=graph).rank(query(**fields))


def test_what_others_read_next_comes_first_and_cites_each_reader_once():
    graph = graph_of({"a/1": "AB", "a/2": "AB", "b": "AB", "c": "C", "d": "C", "e": "C", "me": "A"})
    first = top(graph)[0]
    cited = {reason.path: (reason.count, reason.article) for reason in first.reasons}
    assert (first.article, cited["next"], cited["popular"]) == ("B", (2, "A"), (2, None))


def test_a_story_read_now_beats_one_read_more_some_time_ago():
    old, since, new = ({f"{name}{n}": name for n in range(count)} for name, count in (("A", 60), ("X", 600), ("B", 30)))
    assert [pick.article for pick in top(graph_of(old | since | new), exclude={"X"})] == ["B", "A"]


def test_a_list_weeks_after_the_last_click_still_follows_that_click():
    first = top(graph_of({"a": "AB", "b": "CD", "me": "A"}), now=at(60 * 24 * 40))[0]
    assert first.article == "B"
    assert "next" in {reason.path for reason in first.reasons}


@pytest.mark.parametrize("filler", [0, 2000])
def test_articles_that_nobody_has_read_are_found_by_their_content_and_age(filler):
    graph, old = Graph(), at(-60 * 24 * 30)
    graph.add_article("read", "Sport", ["Oslo"], "ferry storm", published=old)
    graph.add_article("category", "Sport", text="ferry timetable", published=old)
    graph.add_article("place", "Art", ["Oslo"], published=old)
    graph.add_article("new", "Art", published=at(0))
    graph.add_article("future", "Art", published=at(600))
    for number in range(filler):
        graph.add_article(number, "Art", published=old)
    graph.add_click(user="me", article="read", time=at(0))
    scored = {pick.article: {reason.path for reason in pick.reasons} for pick in top(graph) if pick.score}
    assert scored == {"category": {"ACA", "keywords"}, "place": {"ALA"}, "new": {"fresh"}}


def test_after_one_click_a_list_is_still_mostly_the_readers_interests():
    world = newsroom(articles=60)
    picks = top(world.graph(), now=at(150), interests=["C1"], history=[("s", 0, at(149))])
    assert Counter(world.articles[pick.article]["category"] for pick in picks)["C1"] >= 6


def test_it_learns_whether_readers_stay_in_a_category():
    def category_share(loyal):
        rng, engine = random.Random(0), Recommender("trending")
        for article in range(80):
            engine.add_article(article, category=f"C{article % 4}")
        for reader in range(150):
            first = rng.randrange(80)
            for article in (first, (first + 4 * rng.randrange(1, 19) + (0 if loyal else rng.randrange(1, 4))) % 80):
                engine.add_click(user=reader, article=article, time=at(reader))
        picks = engine.rank(query(now=at(150), n=80, history=[("s", 0, at(150))]))
        return max((r.contribution for pick in picks for r in pick.reasons if r.path == "ACA"), default=0)

    assert category_share(loyal=True) > 3 * category_share(loyal=False)


def test_a_click_is_learnt_from_the_earlier_clicks_alone(monkeypatch):
    """Two logs that part at one click must give the same lessons up to it, even to a ranker made after them both."""
    from recommender.rankers.trending.weights import Weights

    def lessons(clicks):
        seen = []
        monkeypatch.setattr(Weights, "learn", lambda _, terms, chosen: seen.append((terms.values.tolist(), chosen)))
        Recommender("trending", graph=replace(world, clicks=clicks).graph())
        return seen

    world = newsroom(readers=60)
    past = [*world.clicks[:100], ("me", "s", 20, at(100))]
    one, other = lessons([*past, ("me", "s", 0, at(100))]), lessons([*past, ("me", "s", 1, at(100))])
    assert len(one) > 20
    assert one[:-1] == other[:-1]
    assert one[-1][0] == other[-1][0]
    assert one[-1][1] != other[-1][1]
    assert lessons([*past, ("me", "s", 0, at(100)), *world.clicks[101:]])[: len(one)] == one


def test_in_a_large_collection_the_order_of_adding_articles_changes_nothing():
    world = newsroom(articles=2 * ranker.SMALL_COLLECTION, clicks=300)
    backwards = replace(world, articles=dict(reversed(world.articles.items())))
    assert top(world.graph(), user="u1", now=at(300), n=40) == top(backwards.graph(), user="u1", now=at(300), n=40)


def test_clicks_that_left_the_window_leave_nothing_behind():
    engine = Recommender("trending", window=timedelta(minutes=5))
    for minute in range(200):
        engine.add_click(user=minute // 2, article=minute, time=at(minute))
    assert sum(map(bool, engine.ranker._transitions.in_session.lists)) <= 6
    assert {pick.article for pick in engine.rank(query(now=at(200), n=50)) if pick.score} <= set(range(195, 200))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(worlds_and_queries())
def test_reasons_are_true_and_add_up_whatever_the_log(case):
    world, asked = case
    engine, oracle = Recommender("trending", window=world.window), Oracle(world, asked)
    world.fill(engine.graph)
    for pick in engine.rank(asked):
        assert sum(reason.contribution for reason in pick.reasons) == pytest.approx(pick.score)
        assert len({reason.path for reason in pick.reasons}) == len(pick.reasons)
        for reason in pick.reasons:
            assert reason.contribution > 0 or not pick.score
            oracle.check(pick.article, reason)


def test_a_large_collection_offers_articles_added_or_redated_since_the_last_list():
    engine, old = Recommender("trending"), at(-60 * 24 * 30)
    for number in range(2 * ranker.SMALL_COLLECTION):
        engine.add_article(number, "Sport", published=old - timedelta(hours=number))
    engine.add_click(user="me", article=0, time=at(0))
    engine.rank(query())
    engine.add_article("new", "Sport", published=at(-600))
    assert engine.rank(query())[0].article == "new"
    engine.add_article(400, "Sport", published=at(0))
    assert [pick.article for pick in engine.rank(query(n=2))] == [400, "new"]


def test_a_category_offers_its_older_articles_when_the_newer_may_not_be_recommended():
    engine, old = Recommender("trending"), at(-60 * 24 * 30)
    for number in range(2 * ranker.SMALL_COLLECTION):
        engine.add_article(number, "Sport", published=old - timedelta(hours=number), recommendable=number == 400)
    engine.add_click(user="me", article=0, time=at(0))
    assert [(pick.article, pick.reasons[0].path) for pick in engine.rank(query())] == [(400, "ACA")]


def test_the_newest_of_a_pool_are_scored_although_the_collection_has_newer_articles():
    engine = Recommender("trending")
    for article in range(400):
        engine.add_article(article, published=at(-article))
    engine.graph.pool = np.arange(400) >= 100
    picks = engine.rank(query())
    assert [pick.article for pick in picks if pick.score] == list(range(100, 110))
