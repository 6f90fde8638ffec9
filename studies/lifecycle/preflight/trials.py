"""Whether the first participants will have evidence for their rating trials, found by rehearsing on the real pool."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from random import Random
from statistics import median_low

from recommender import Graph, Query
from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.participation.lists.holding_back import held_back
from studies.participation.randomness import generator
from studies.participation.trials import Task, task_evidence, trials_possible
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, Reading, Step, Wait
from studies.protocol.steps.tasks import paths_of

READERS_IN_TIMED_WAIT = 10  # a guess, used only to warn
MOST_READERS, REHEARSALS = 200, 5
NEEDS_NO_READERS = {"ACA", "ALA", "feature", "hybrid", "baseline", "title"}


def check(protocol: Protocol, task: Task, graph: Graph, reads: int, now: datetime) -> Iterator[Finding]:
    """`graph` has the pool and the background, and gains stand-in readers. Each person opens about `reads` articles."""
    before = protocol.steps[: protocol.steps.index(task)]
    if not reads:
        problem = f"Nobody reads before “{task.name}”, so its explanations have nothing to start from."
        yield fault(problem, "Add a reading phase before it.", "new-step")
        return
    has_background = protocol.evidence.background != "none"
    others = 0 if has_background else _readers_awaited(before) - 1
    if not has_background and others < 1 and not NEEDS_NO_READERS.issuperset(task.styles):
        problem = f"The first people to reach “{task.name}” have no other readers to be told about."
        yield fault(problem, "Add a wait for readers before it, or choose a background.", "evidence")
        return
    pool, kept = len(_offered(graph)), len(_held_back(protocol, task, graph, seed=0))
    required = sum(step.amount or 0 for step in before if isinstance(step, Reading) and step.ends_by == "articles")
    if task.hold_back and pool - kept < required:
        problem = f"“{task.name}” holds back {kept} of the {pool} articles, and people are asked to read {required:g}."
        yield fault(problem, "Hold back a smaller share, or widen the pool.", task)
        return
    drawn, weakest = _rehearse(protocol, task, graph, reads, others, now)
    if drawn < task.trials_planned:
        problem = (
            f"In a rehearsal, the first participants had evidence for about {drawn} of the {task.trials_planned} "
            f"trials in “{task.name}”; {weakest} had the least."
        )
        mend = "Use a pool of few topics with many articles, have more reading or readers first, or drop that style."
        too_few = drawn < (len(task.styles) if isinstance(task, PairedRating) else 1)
        report = fault if too_few else warning
        yield report(problem, mend, task)


def _readers_awaited(steps: Sequence[Step]) -> int:
    waits = [step for step in steps if isinstance(step, Wait)]
    return max((int(w.amount or 0) if w.ends_by == "readers" else READERS_IN_TIMED_WAIT for w in waits), default=0)


def _rehearse(protocol: Protocol, task: Task, graph: Graph, reads: int, others: int, now: datetime) -> tuple[int, str]:
    """The trials that a typical early participant gets, and the scarcest style."""
    draw = generator(protocol.seed, "rehearsal")
    for reader in range(min(others, MOST_READERS)):
        for article in _own_topics_first(graph, _held_back(protocol, task, graph, draw.getrandbits(63)), draw)[:reads]:
            graph.add_click(user=reader, session=reader, article=article, time=now)
    drawn, candidates = [], {style: 0 for style, paths in paths_of(task).items() if paths}
    for _ in range(REHEARSALS):
        kept = _held_back(protocol, task, graph, draw.getrandbits(63))
        read = _own_topics_first(graph, kept, draw)[:reads]
        query = Query(
            user="rehearsal",
            session="visit",
            now=now,
            exclude=read,
            min_readers=protocol.evidence.min_readers,
            history=[("visit", article, now) for article in read],
        )
        found = task_evidence(graph, query, task, kept if task.hold_back else None)
        drawn.append(trials_possible(task, found))
        for style in candidates:
            candidates[style] += len(found.by_style[style])
    return median_low(drawn), min(candidates, key=candidates.__getitem__, default=task.styles[0])


def _held_back(protocol: Protocol, task: Task, graph: Graph, seed: int) -> frozenset[int]:
    return held_back(protocol, protocol.steps.index(task), seed, graph)


def _offered(graph: Graph) -> dict[int, tuple[str, ...]]:
    """Each article of the pool, with its categories."""
    articles = graph.articles
    described = zip(articles.ids, articles.categories.of, graph.offered, strict=False)
    return {int(article): categories for article, categories, recommendable in described if recommendable}


def _own_topics_first(graph: Graph, kept: frozenset[int], draw: Random) -> list[int]:
    """What a stand-in would read, in order. Keeping to one's topics is what leaves people short of evidence."""
    topic_of = _offered(graph)
    liking = {topic: draw.random() for topic in sorted(set(topic_of.values()))}
    return sorted(sorted(topic_of.keys() - kept), key=lambda article: (liking[topic_of[article]], draw.random()))
