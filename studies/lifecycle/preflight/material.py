"""Whether there are enough articles and earlier readers, found by rehearsing on the real ones."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from statistics import median_low

from recommender import Graph, Query, rankers
from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.models import Article, Collection, LoggedClick, Study
from studies.participation.cohorts import EarlierClick, background_clicks, offered_articles, pool_ids
from studies.participation.randomness import generator
from studies.participation.trials import trial_evidence
from studies.plurals import counted
from studies.protocol import Condition, Protocol, ProtocolError
from studies.protocol.steps import Interests, PairedRating, Reading, Step, StyleRating, Wait

# Guesses at an ordinary reader, used only to warn.
ARTICLES_PER_MINUTE, ARTICLES_PER_DAY, ARTICLES_IN_OPEN_PHASE = 0.7, 5, 8
READERS_IN_TIMED_WAIT = 10
REHEARSALS = 5
NEEDS_NO_READERS = {"ACA", "ALA", "feature", "hybrid", "title"}


def check(study: Study, protocol: Protocol, now: datetime) -> Iterator[Finding]:
    if not Collection.objects.filter(name=protocol.collection).exists():
        problem = f"There is no collection “{protocol.collection}”."
        yield fault(problem, "Import articles into it, or choose another.", "basics")
        return
    pool = pool_ids(protocol, now)
    yield from (findings := list(_articles(protocol, len(pool), now)))
    if any(finding.blocking for finding in findings):
        return
    tasks = [step for step in protocol.steps if isinstance(step, PairedRating | StyleRating)]
    limited = [
        each
        for each in protocol.conditions
        if rankers()[each.ranker].most_clicks or rankers()[each.ranker].most_articles
    ]
    simulated = protocol.evidence.background == "simulated"
    if simulated:
        problem = "Explanations will cite simulated readers, which the debrief discloses."
        yield warning(problem, "Check that your ethics approval covers this, or use a pilot instead.", "evidence")
    if not (tasks or limited) and (simulated or _has_log(protocol)):
        return  # it is there, which is all that matters, and a large one is slow to read
    try:
        background = background_clicks(study, protocol, pool)
    except ProtocolError as error:
        problem, _, mend = str(error).partition("; ")
        yield fault(_sentence(problem), _sentence(mend or "choose another background"), "evidence")
        return
    for condition in limited:
        yield from _ranker_limits(protocol, condition, pool, background)
    for task in tasks:
        yield from _trials(protocol, task, pool, background, now)


def _has_log(protocol: Protocol) -> bool:
    logged = LoggedClick.objects.filter(collection__name=protocol.collection)
    return protocol.evidence.background == "log" and logged.exists()


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _required_reads(step: Reading) -> int:
    return max(math.ceil(step.amount or 0) if step.ends_by == "articles" else 0, step.min_articles)


def _likely_reads(step: Reading) -> int:
    rate = {"articles": 1, "days": ARTICLES_PER_DAY}.get(step.ends_by, ARTICLES_PER_MINUTE)
    open_ended = step.ends_by in ("date", "researcher")
    return max(ARTICLES_IN_OPEN_PHASE if open_ended else math.ceil((step.amount or 0) * rate), step.min_articles)


def _articles(protocol: Protocol, pool: int, now: datetime) -> Iterator[Finding]:
    readings = protocol.steps_of(Reading)
    trials = sum(len(step.styles) * step.trials_per_style for step in protocol.steps_of(PairedRating))
    cards = max((step.cards for step in readings), default=0)
    needed = sum(map(_required_reads, readings)) + max(cards, trials)
    likely = sum(_likely_reads(step) for step in readings if not step.reader_chooses) + max(cards, trials)
    mend = "Import more articles, widen the pool or shorten the phases."
    if pool < needed:
        yield fault(f"The pool has {counted(pool, 'article')}, and each participant needs {needed}.", mend, "pool")
        return
    if pool < likely:
        yield warning(f"The pool has {pool} articles, and a steady reader may need about {likely}.", mend, "pool")
    categories = set(offered_articles(protocol, now).values_list("category", flat=True).distinct()) - {""}
    for category in protocol.pool.categories:
        if category not in categories:
            yield warning(f"No article on offer is in “{category}”.", "Check the category's spelling.", "pool")
    for step in protocol.steps_of(Interests):
        if step.minimum > len(categories):
            topics = counted(step.minimum, "topic")
            problem = f"“{step.name}” asks for {topics}, and the articles have {len(categories)}."
            yield warning(problem, "Ask for fewer, or give the articles categories.", step)
    if protocol.pool.max_age_days and protocol.spans_days:
        problem = f"Articles leave the pool after {protocol.pool.max_age_days:g} days, while the study is running."
        yield warning(problem, "Make sure that a feed keeps adding new ones.", "pool")


def _ranker_limits(
    protocol: Protocol, condition: Condition, pool: list[int], background: list[EarlierClick]
) -> Iterator[Finding]:
    """A ranker that outgrew its limit halfway through would stop the study, so the whole run has to fit."""
    info, growing = rankers()[condition.ranker], protocol.evidence.learn_from == "everyone"
    articles = len({click.article_id for click in background}.union(pool if growing else ()))
    if info.most_articles and articles > info.most_articles:
        problem = f"{info.label} ranks {info.most_articles:,} articles at most, and readers can open {articles:,}."
        yield fault(problem, "Choose another ranker, or limit the pool's size.", f"conditions/{condition.name}")
    if not info.most_clicks:
        return
    # Twice a steady reader's, to leave room for keen ones.
    each = 2 * sum(map(_likely_reads, protocol.steps_of(Reading))) if growing else 0
    room, problem = info.most_clicks - len(background), f"{info.label} takes {info.most_clicks:,} clicks at most"
    if room < each:
        mend = "Choose another ranker, or a smaller background."
        yield fault(f"{problem}, and the background has {len(background):,}.", mend, f"conditions/{condition.name}")
    elif each and (protocol.recruitment.cap or math.inf) > room // each:
        mend = f"Set a cap of {room // each} or less, or choose another ranker."
        yield fault(f"{problem}, and this many participants could make more.", mend, "recruitment")


def _trials(
    protocol: Protocol,
    task: PairedRating | StyleRating,
    pool: list[int],
    background: list[EarlierClick],
    now: datetime,
) -> Iterator[Finding]:
    before = protocol.steps[: protocol.steps.index(task)]
    reads = min(sum(_likely_reads(step) for step in before if isinstance(step, Reading)), len(pool))
    if not reads:
        problem = f"Nobody reads before “{task.name}”, so its explanations have nothing to start from."
        yield fault(problem, "Add a reading phase before it.", "new-step")
        return
    others = 0 if background else _readers_awaited(before) - 1
    if not background and others < 1 and not NEEDS_NO_READERS.issuperset(task.styles):
        problem = f"The first people to reach “{task.name}” have no other readers to be told about."
        yield fault(problem, "Add a wait for readers before it, or choose a background.", "evidence")
        return
    drawn, weakest = _rehearse(protocol, task, pool, background, reads, others, now)
    planned = len(task.styles) * task.trials_per_style
    if drawn < planned:
        problem = (
            f"In a rehearsal, the first participants had evidence for about {drawn} of the {planned} trials in "
            f"“{task.name}”; {weakest} had the least."
        )
        mend = "Use a smaller pool, more reading or more readers before it, or drop that style."
        too_few = drawn < (len(task.styles) if isinstance(task, PairedRating) else 1)
        yield (fault if too_few else warning)(problem, mend, task)


def _readers_awaited(steps: Sequence[Step]) -> int:
    waits = [step for step in steps if isinstance(step, Wait)]
    return max((int(w.amount or 0) if w.ends_by == "readers" else READERS_IN_TIMED_WAIT for w in waits), default=0)


def _rehearse(
    protocol: Protocol,
    task: PairedRating | StyleRating,
    pool: list[int],
    background: list[EarlierClick],
    reads: int,
    others: int,
    now: datetime,
) -> tuple[int, str]:
    """The trials that a typical early participant gets, and the scarcest style. Stand-ins read at random."""
    draw = generator(protocol.seed, "rehearsal")
    graph = _graph(protocol, pool, background, now)
    for reader in range(min(others, 1000)):
        for article in draw.sample(pool, reads):
            graph.add_click(user=reader, session=reader, article=article, time=now)
    drawn, evidence = [], dict.fromkeys(task.styles, 0)
    for _ in range(REHEARSALS):
        read = draw.sample(pool, reads)
        query = Query(
            user="rehearsal",
            session="visit",
            now=now,
            exclude=read,
            min_readers=protocol.evidence.min_readers,
            history=[("visit", article, now) for article in read],
        )
        by_style, in_every_style = trial_evidence(graph, query, task.styles)
        for style in task.styles:
            evidence[style] += len(pool) if style == "title" else len(by_style[style])
        if isinstance(task, PairedRating):
            drawn.append(len(in_every_style))
        else:
            drawn.append(sum(min(len(found), task.trials_per_style) for found in by_style.values()))
    return median_low(drawn), min(evidence, key=evidence.__getitem__)


def _graph(protocol: Protocol, pool: list[int], background: list[EarlierClick], now: datetime) -> Graph:
    graph, offered = Graph(window=protocol.evidence.window), set(pool)
    needed = offered | {click.article_id for click in background}
    articles = Article.objects.filter(collection__name=protocol.collection).values_list("id", "category", "locations")
    for article, category, locations in articles.iterator():
        if article in needed:
            graph.add_article(article, category=category or None, locations=locations, recommendable=article in offered)
    for click in background:
        reader = f"{click.participant_id}/{click.reader}"
        time = now - (background[-1].time - click.time)
        graph.add_click(user=reader, session=click.session or None, article=click.article_id, time=time)
    return graph
