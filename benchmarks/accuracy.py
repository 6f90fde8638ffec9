"""Next-click accuracy on the Globo reference hours: python -m benchmarks.accuracy CLICKS.zip [METHOD ...]

Unlike `evaluate`, it predicts a fixed set of clicks, and counts a return to an article read earlier as a miss.
"""

import time
from datetime import timedelta

import numpy as np

from benchmarks.harness import parser
from recommender import Graph, Query, Recommender
from recommender.logs import Log, read_log


def replay(log: Log, methods: list[str], hours: tuple[float, float], tenth: int | None) -> None:
    graph = Graph(timedelta(hours=24))
    engines = {name: Recommender(name, graph=graph) for name in methods}
    ranks: dict[str, list[float]] = {name: [] for name in methods}
    sessions: set[str] = set()
    for seconds, (user, session, article, moment) in zip(log.times, log, strict=True):
        hour = (seconds - log.times[0]) / 3600
        if hour >= hours[1]:
            break
        if hour >= hours[0] and session in sessions and tenth in (None, int(session) // 7 % 10):
            query = Query(user=user, session=session, now=moment)
            for name, engine in engines.items():
                top = [pick.article for pick in engine.rank(query)]
                ranks[name].append(top.index(article) + 1 if article in top else np.inf)
        if article not in graph.articles.index:
            about = log.articles[article]
            graph.add_article(article, about.category, published=about.published)
        graph.add_click(user=user, session=session, article=article, time=moment)
        sessions.add(session)
    print(f"{'method':18}{'clicks':>8}{'HR@2':>8}{'HR@10':>8}{'SE':>8}{'MRR@10':>8}")
    for name, found in ranks.items():
        rank = np.array(found)
        hits = rank <= 10
        figures = (rank <= 2).mean(), hits.mean(), hits.std() / len(rank) ** 0.5, (1 / rank).mean()
        print(f"{name:18}{len(rank):8}" + "".join(f"{figure:8.4f}" for figure in figures))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("log")
    options.add_argument("methods", nargs="*", default=["trending"])
    options.add_argument("--hours", type=float, nargs=2, default=(60, 63))
    options.add_argument("--all-sessions", action="store_true", help="not only those with session_id // 7 %% 10 == 0")
    given = options.parse_args()
    replay(read_log(given.log), given.methods, given.hours, None if given.all_sessions else 0)
    print(f"{time.process_time():.0f} s of CPU time")


if __name__ == "__main__":
    main()
