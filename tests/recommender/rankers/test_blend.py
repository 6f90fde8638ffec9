from collections import Counter

from recommender import Graph, Recommender
from recommender.rankers.blend import ANCHORS
from tests.recommender.worlds import at, query


def blend_of(texts, reading):
    graph = Graph()
    for article, text in texts.items():
        graph.add_article(article, text=text)
    for user, articles in reading.items():
        for article in articles:
            graph.add_click(user=user, article=article, time=at(0))
    return Recommender("blend", graph=graph)


def test_neither_kind_of_reason_gets_ahead_while_both_have_articles_left():
    similar = {f"ferry-{number}": "ferry harbour" for number in range(12)}
    read_by_neighbour = {f"vote-{number}": "council budget" for number in range(12)}
    texts = {"mine": "ferry harbour"} | similar | read_by_neighbour
    engine = blend_of(texts, {"other": ["mine", *read_by_neighbour], "me": ["mine"]})
    for n in (2, 6, 10):
        kinds = Counter(pick.reasons[0].path for pick in engine.rank(query(n=n)))
        assert kinds == {"UAUA": n / 2, "keywords": n / 2}


def test_a_reason_names_an_article_that_played_a_part_in_the_ranking():
    since = {f"later-{number}": "ferry council budget" for number in range(ANCHORS)}
    texts = {"long-ago": "ferry harbour storm", "offered": "ferry harbour storm"} | since
    [pick] = blend_of(texts, {"me": ["long-ago", *since]}).rank(query())
    assert pick.reasons[0].article == f"later-{ANCHORS - 1}"
