"""Time the recommender on a click log: python benchmarks/recommender_speed.py GLOBO_FOLDER

The first 72 hours pass through a graph with a 24-hour window, so it ends up holding hours 48 to 72. After each of the
last clicks, a ranker is asked for that reader's top 10 with reasons. Times are CPU time on one core.
"""

import argparse
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

import numpy as np
import psutil
from scipy import sparse

from recommender import Graph, Query, Recommender, TooLarge, rankers
from recommender.logs import read_log

EXPLAINED = ("trending", "item", "user", "session")
HOUR = timedelta(hours=1)


def incidence(rows, columns, shape):
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape).sign()


class Straightforward:
    """The same lists from scipy.sparse matrices. It is favoured: they are built once, and ANSN is taken as given."""

    def __init__(self, clicks, articles):
        self.number = [{}, {}, {}]
        users, sessions, read = (
            np.array([numbers.setdefault(click[field], len(numbers)) for click in clicks])
            for field, numbers in enumerate(self.number)
        )
        readers, visits, count = map(len, self.number)
        self.nodes = {"user": incidence(users, read, (readers, count))}
        self.nodes["session"] = incidence(sessions, read, (visits, count))
        self.by_article = {name: matrix.T.tocsr() for name, matrix in self.nodes.items()}
        self.reader_of = {"user": np.arange(readers), "session": np.zeros(visits, dtype=int)}
        self.reader_of["session"][sessions] = users
        described = [articles[article] for article in self.number[2]]
        self.labels = []
        for labels in ([[a.category] if a.category else [] for a in described], [a.locations for a in described]):
            pairs = [(article, label) for article, some in enumerate(labels) for label in some]
            if pairs:
                names, columns = np.unique([label for _, label in pairs], return_inverse=True)
                self.labels.append(incidence([article for article, _ in pairs], columns, (count, len(names))))
        self.features = {name: [m, *(m @ labels for labels in self.labels)] for name, m in self.nodes.items()}
        weight = 0.5 ** (np.arange(len(clicks))[::-1] / 2000)
        order = np.argsort(sessions, kind="stable")
        onward = sessions[order][1:] == sessions[order][:-1]
        earlier, later = order[:-1][onward], order[1:][onward]
        self.next = sparse.csr_array((weight[later], (read[earlier], read[later])), (count, count))
        self.decayed = sparse.csr_array((weight, (read, sessions)), (count, visits))
        self.popularity = np.bincount(read, weight)

    def rank(self, name, click):
        user, session, last = (numbers[click[field]] for field, numbers in enumerate(self.number))
        if name in self.nodes:
            own = user if name == "user" else session
            groups = [(name, (matrix @ matrix[[own]].toarray()[0]) > 0) for matrix in self.features[name]]
            parts = [self.by_article[name] @ neighbours for _, neighbours in groups]
        else:
            groups = [(kind, matrix[[last]].toarray()[0] > 0) for kind, matrix in self.by_article.items()]
            parts = [labels @ labels[[last]].toarray()[0] for labels in self.labels]
            if name == "item":
                parts += [self.by_article[kind] @ nodes for kind, nodes in groups]
            else:
                parts += [self.popularity, self.next[[last]].toarray()[0], self.decayed @ groups[1][1]]
                parts = [part / max(part.sum(), 1) for part in parts]
        scores = sum(parts)
        scores[self.nodes["user"][[user]].indices] = 0
        top = np.argsort(-scores)[:10]
        return [(article, [self.readers(kind, nodes, article) for kind, nodes in groups]) for article in top]

    def readers(self, kind, counted, article):
        matrix = self.by_article[kind]
        nodes = matrix.indices[matrix.indptr[article] : matrix.indptr[article + 1]]
        return len(set(self.reader_of[kind][nodes[counted[nodes]]].tolist()))


def timed(call, *arguments):
    start = time.thread_time()
    call(*arguments)
    return (time.thread_time() - start) * 1000


def feed(graph, clicks):
    for user, session, article, moment in clicks:
        graph.add_click(user=user, session=session, article=article, time=moment)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--others", action="store_true", help="also time the rankers that have no target")
    arguments = parser.parse_args()
    log = read_log(arguments.log)
    clicks = list(log)
    start = clicks[0][3]
    clicks = [click for click in clicks if click[3] < start + 72 * HOUR]
    earlier, last = clicks[: -arguments.queries], clicks[-arguments.queries :]

    process, graph = psutil.Process(), Graph(24 * HOUR)
    before = process.memory_info().rss
    engines = {name: Recommender(name, graph=graph) for name in EXPLAINED}
    for article, fields in log.articles.items():
        graph.add_article(article, fields.category, fields.locations, fields.text, published=fields.published)
    print("| clicks added | clicks held | µs a click, `trending` included | MB |\n|--:|--:|--:|--:|")
    for part in np.array_split(np.arange(len(earlier)), 6):
        cost = timed(feed, graph, earlier[part[0] : part[-1] + 1]) * 1000 / len(part)
        grown = (process.memory_info().rss - before) / 2**20
        print(f"| {graph.log.end:,} | {graph.log.end - graph.log.head:,} | {cost:.0f} | {grown:.0f} |", flush=True)

    if arguments.others:
        others = [name for name, info in rankers().items() if not info.offline_only and name not in engines]
        engines |= {name: Recommender(name, graph=graph) for name in others}
    times = defaultdict(list)
    for click in last:
        feed(graph, [click])
        for turn, (name, engine) in enumerate(list(engines.items())):
            # A query of its own for each ranker, or they would share their work.
            query = Query(user=click[0], session=click[1], now=click[3] + timedelta(microseconds=turn))
            try:
                times[name].append(timed(engine.rank, query))
            except TooLarge:
                del engines[name], times[name]
    grown = (process.memory_info().rss - before) / 2**20

    plain = Straightforward([click for click in clicks if click[3] >= last[-1][3] - 24 * HOUR], log.articles)
    print("\n| ranker | p50 ms | p90 ms | p99 ms | scipy.sparse p90 ms | ratio |\n|---|--:|--:|--:|--:|--:|")
    for name, taken in times.items():
        p50, p90, p99 = np.percentile(taken, [50, 90, 99])
        compared = "|"
        if name in EXPLAINED:
            reference = np.percentile([timed(plain.rank, name, click) for click in last], 90)
            compared = f"{reference:.2f} | {p90 / reference:.2f}"
        print(f"| `{name}` | {p50:.2f} | {p90:.2f} | {p99:.2f} | {compared} |")
    print(f"\nAfter the queries: {grown:.0f} MB")


if __name__ == "__main__":
    main()
