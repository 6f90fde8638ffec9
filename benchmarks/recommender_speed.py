"""Time the recommender on a click log: python -m benchmarks.recommender_speed GLOBO_FOLDER

The first 72 hours pass through a graph with a 24-hour window, so it ends up holding hours 48 to 72. After each of the
last clicks, a ranker is asked for that reader's top 10 with reasons; the rankers take turns of 100 clicks.
Times are CPU time on one core.
"""

import random
import time
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil
from scipy import sparse

from benchmarks.harness import parser
from recommender import Graph, Query, Recommender, TooLarge, rankers
from recommender.logs import read_log
from recommender.metapaths import ansn, from_node

EXPLAINED = ("trending", "item", "user", "session")
TURN = 100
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


def own_query(click, turn):
    """Different for each ranker, or they would share their work."""
    return Query(user=click[0], session=click[1], now=click[3] + timedelta(microseconds=turn))


def report_ansn(graph, click):
    context = graph.context(Query(user=click[0], session=click[1], now=click[3]))
    print("\n| path | ANSN | off the exact figure by |\n|---|--:|--:|")
    for name in ("UAUA", "UCUA", "SASA", "SCSA"):
        path = from_node(context, name)
        estimate = ansn.AverageNeighbours(0).of(context, path, 0)
        with patch.object(ansn, "SAMPLED_NODES", path.links.slots):
            total, nodes = ansn.neighbour_total(path.links.edge, path.links.article, path.labels, 0)
        print(f"| {name} | {estimate:,.0f} | {estimate * nodes / total - 1 if total else 0:+.2%} |")


def report_study(readers, articles, clicks, start):
    """Generated clicks, at the size of a study: one row of median times for ten picks."""
    rng, graph, times = random.Random(0), Graph(), defaultdict(list)
    for article in range(articles):
        graph.add_article(article, f"C{article % 8}", [f"L{rng.randrange(10)}"], published=start - article * HOUR)
    log = [(rng.randrange(readers), visit) for visit in range(clicks // 4)]
    log = [(*who, int(articles * rng.random() ** 3), start + who[1] * HOUR / 60) for who in log for _ in range(4)]
    engines = {name: Recommender(name, graph=graph) for name in EXPLAINED}
    feed(graph, log[:-100])
    for click in log[-100:]:
        feed(graph, [click])
        for turn, (name, engine) in enumerate(engines.items()):
            times[name].append(timed(engine.rank, own_query(click, turn)))
    cells = (f"{np.median(taken):.2f}" for taken in times.values())
    print(f"| {readers:,} | {articles:,} | {clicks:,} | {' | '.join(cells)} |")


def main():
    options = parser(__doc__)
    options.add_argument("log", type=Path)
    options.add_argument("--queries", type=int, default=1000)
    options.add_argument("--others", action="store_true", help="also time the rankers that have no target")
    arguments = options.parse_args()
    log = read_log(arguments.log)
    clicks = list(log)
    start = clicks[0][3]
    clicks = [click for click in clicks if click[3] < start + 72 * HOUR]
    names = [
        name for name, info in rankers().items() if name in EXPLAINED or (arguments.others and not info.offline_only)
    ]
    earlier, last = clicks[: -arguments.queries * len(names)], clicks[-arguments.queries * len(names) :]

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

    engines |= {name: Recommender(name, graph=graph) for name in names if name not in engines}
    times, asked = defaultdict(list), defaultdict(list)
    for step, click in enumerate(last):
        feed(graph, [click])
        name = names[step // TURN % len(names)]
        with suppress(TooLarge):
            taken = timed(engines[name].rank, own_query(click, 0))
            times[name].append(taken)
            asked[name].append(click)
    grown = (process.memory_info().rss - before) / 2**20

    plain = Straightforward([click for click in clicks if click[3] >= last[-1][3] - 24 * HOUR], log.articles)
    print("\n| ranker | p50 ms | p90 ms | p99 ms | scipy.sparse p90 ms | ratio |\n|---|--:|--:|--:|--:|--:|")
    for name, taken in times.items():
        p50, p90, p99 = np.percentile(taken, [50, 90, 99])
        compared = "|"
        if name in EXPLAINED:
            reference = np.percentile([timed(plain.rank, name, click) for click in asked[name]], 90)
            compared = f"{reference:.2f} | {p90 / reference:.2f}"
        print(f"| `{name}` | {p50:.2f} | {p90:.2f} | {p99:.2f} | {compared} |")
    print(f"\nAfter the queries: {grown:.0f} MB")
    report_ansn(graph, last[-1])
    print(f"\n| readers | articles | clicks | {' | '.join(EXPLAINED)} |\n|{'--:|' * 7}")
    for size in [(17, 40, 300), (200, 750, 6000), (2000, 50_000, 100_000)]:
        report_study(*size, start)


if __name__ == "__main__":
    main()
