"""Whether there are enough articles and earlier readers, found by rehearsing on the real ones."""

import math
from collections.abc import Iterator
from datetime import datetime

from recommender import Graph, Info, rankers
from studies.lifecycle.preflight import lists, methods, trials
from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.models import Article, Collection, LoggedClick, Study
from studies.participation.cohorts import EarlierClick, background_clicks, offered_articles, pool_ids
from studies.plurals import counted
from studies.protocol import Condition, Protocol, ProtocolError
from studies.protocol.steps import Interests, PairedRating, Reading, StyleRating

# Guesses at an ordinary reader, used only to warn.
ARTICLES_PER_MINUTE, ARTICLES_PER_DAY, ARTICLES_IN_OPEN_PHASE = 0.7, 5, 8


def check(study: Study, protocol: Protocol, now: datetime) -> Iterator[Finding]:
    yield from methods.check(protocol)
    collection = Collection.objects.filter(name=protocol.collection).first()
    if collection is None:
        problem = f"There is no collection “{protocol.collection}”."
        yield fault(problem, "Import articles into it, or choose another.", "basics")
        return
    pool = pool_ids(protocol, now)
    findings = list(_articles(protocol, len(pool), now))
    yield from findings
    if any(finding.blocking for finding in findings):
        return
    yield from lists.check(protocol, collection, pool)
    tasks = [step for step in protocol.steps if isinstance(step, PairedRating | StyleRating)]
    used = [(each, info) for each in protocol.conditions for info in map(rankers().get, each.rankers) if info]
    limited = [(condition, info) for condition, info in used if info.most_clicks or info.most_articles]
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
    for condition, info in limited:
        yield from _ranker_limits(protocol, condition, info, pool, background)
    for task in tasks:
        before = protocol.steps[: protocol.steps.index(task)]
        reads = min(sum(_likely_reads(step) for step in before if isinstance(step, Reading)), len(pool))
        yield from trials.check(protocol, task, _graph(protocol, pool, background, now), reads, now)


def _has_log(protocol: Protocol) -> bool:
    logged = LoggedClick.objects.filter(collection__name=protocol.collection)
    return protocol.evidence.background == "log" and logged.exists()


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _likely_reads(step: Reading) -> int:
    rate = {"articles": 1, "days": ARTICLES_PER_DAY}.get(step.ends_by, ARTICLES_PER_MINUTE)
    open_ended = step.ends_by in ("date", "researcher")
    return max(ARTICLES_IN_OPEN_PHASE if open_ended else math.ceil((step.amount or 0) * rate), step.min_articles)


def _articles(protocol: Protocol, pool: int, now: datetime) -> Iterator[Finding]:
    readings = protocol.steps_of(Reading)
    rated = sum(step.trials_planned for step in protocol.steps_of(PairedRating))
    required = sum(map(lists.required_reads, readings))
    fixed = any(condition.same_for_all for condition in protocol.conditions)
    needed = max(lists.articles_needed(readings, fixed=fixed), required + rated)
    likely = needed + sum(_likely_reads(step) for step in readings if not step.reader_chooses) - required
    if protocol.conditions and all(condition.articles for condition in protocol.conditions):
        needed = likely = 1  # fixed lists are checked by themselves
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
    protocol: Protocol, condition: Condition, info: Info, pool: list[int], background: list[EarlierClick]
) -> Iterator[Finding]:
    """A ranker that outgrew its limit halfway through would leave only fallback lists, so the whole run has to fit."""
    growing = protocol.evidence.learn_from == "everyone"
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
    elif each and (protocol.recruitment.most_places(len(protocol.groups)) or math.inf) > room // each:
        mend = f"Set a cap of {room // each} or less, or choose another ranker."
        yield fault(f"{problem}, and this many participants could make more.", mend, "recruitment")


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
