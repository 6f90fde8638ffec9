"""Small graphs for the library's tests."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

from recommender import Graph, Query

START = datetime(2024, 5, 1, 8, tzinfo=UTC)
TOPICS = ["harbour ferry storm", "council budget vote", "football league goal", "school exam teacher"]


def at(minutes):
    return START + timedelta(minutes=minutes)


def graph_of(sessions, categories=None, **graph_options):
    """From {"u1": "AB"} or {"u1/S2": "AB"}: one letter is one article, and clicks are a second apart."""
    graph = Graph(**graph_options)
    for category, articles in (categories or {}).items():
        for article in articles:
            graph.add_article(article, category=category)
    clicks = [(name, article) for name, articles in sessions.items() for article in articles]
    for second, (name, article) in enumerate(clicks):
        graph.add_click(user=name.split("/")[0], session=name, article=article, time=at(second / 60))
    return graph


def query(user="me", **fields):
    return Query(user=user, **{"now": at(5), **fields})


def scored(picks):
    return {pick.article: pick.score for pick in picks if pick.score}


@dataclass
class World:
    """Plain data, from which both a graph and the oracle are made."""

    articles: dict
    clicks: list
    window: timedelta | None = None

    def graph(self):
        graph = Graph(self.window)
        self.fill(graph)
        return graph

    def fill(self, graph):
        for article, fields in self.articles.items():
            graph.add_article(article, **fields)
        for user, session, article, time in self.clicks:
            graph.add_click(user=user, session=session, article=article, time=time)


def newsroom(seed=0, readers=12, articles=30, clicks=150, window=None):
    """A skewed log with a click a minute, so that `at(clicks)` is just after its end."""
    rng = random.Random(seed)
    described = {
        article: {
            "category": f"C{article % 4}",
            "locations": rng.sample(["Oslo", "Bergen", "Bodø", "Molde", "Alta"], rng.randrange(3)),
            "text": f"{TOPICS[article % 4]} {rng.choice(TOPICS)}",
            "published": at(-60 * rng.randrange(48)),
        }
        for article in range(articles)
    }
    log = []
    while len(log) < clicks:
        user, session = f"u{rng.randrange(readers)}", f"S{len(log)}"
        for _ in range(rng.randint(1, 5)):
            log.append((user, session, int(articles * rng.random() ** 2), at(len(log))))
    return World(described, log[:clicks], window)


@st.composite
def worlds_and_queries(draw):
    """Anything goes: repeated clicks, late clicks, bare articles, and a window that ends after the last click."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    articles = {
        article: {
            "category": rng.choice(["C1", "C2", "C3", None]),
            "locations": rng.sample(["Oslo", "Bergen", "Alta", "Molde"], rng.randrange(3)),
            "text": rng.choice(TOPICS),
            "recommendable": rng.random() > 0.1,
        }
        for article in range(draw(st.integers(4, 10)))
    }
    users, count, lateness = "abcdef", draw(st.integers(4, 45)), draw(st.sampled_from([0, 3, 40]))
    clicks = [
        (rng.choice(users), rng.randrange(3), rng.randrange(len(articles)), at(step - lateness * rng.random()))
        for step in range(count)
    ]
    window = draw(st.sampled_from([None, timedelta(minutes=15), timedelta(minutes=30)]))
    now = at(count + draw(st.sampled_from([0, 6])))
    return World(articles, clicks, window), Query(user=rng.choice(users), session=rng.randrange(4), now=now, n=20)
