"""Starting a cohort: its protocol, its pool and its background are all fixed at that moment."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, Max, QuerySet

from studies.models import Article, BackgroundClick, Click, Cohort, Collection, PoolEntry, Study
from studies.models.deleting import delete_cohort
from studies.newsroom.bulk import BulkWrite, write_in_turns
from studies.newsroom.simulated_log import simulated_log
from studies.plurals import counted
from studies.protocol import Protocol, ProtocolError

MAX_BACKGROUND_CLICKS = 100_000  # the latest; every worker replays them when it starts
ROWS_AT_ONCE = 2_000
OVERTAKEN = "a dry run of this study ended, or the draft was deleted, at the same moment; try again"


class EarlierClick(NamedTuple):
    """A BackgroundClick to be. Making the model's instances takes several times as long."""

    reader: str
    session: str
    article_id: int
    time: datetime
    participant_id: int | None = None


def start_cohort(
    study: Study,
    kind: str,
    now: datetime,
    note: str = "",
    protocol: Protocol | None = None,
    *,
    actor: User | None = None,
    with_it: Callable[[Cohort], None] | None = None,
) -> Cohort:
    """Runs the design as last saved, unless given a variant of it. It makes no preflight checks.

    `with_it` is called in the transaction that brings the cohort into use, so both happen or neither does.
    """
    protocol = protocol or study.protocol
    collection = Collection.objects.filter(name=protocol.collection).first()
    if collection is None:
        raise ProtocolError(f"there is no collection “{protocol.collection}”; import articles into it first")
    pool = pool_ids(protocol, now)
    background = background_clicks(study, protocol, pool)
    last_article = collection.articles.aggregate(last=Max("id"))["last"] or 0
    # It is filled in many short transactions, and gets its kind in the last. Until then it is an unfinished dry run,
    # which nobody sees. If the server is killed meanwhile, the job runner clears it away.
    with transaction.atomic():
        cohort = study.cohorts.create(
            collection=collection, kind=Cohort.Kind.SIMULATED, started_at=now, note=note, last_article=last_article
        )
        cohort.versions.create(number=1, design=protocol.as_json(), created_at=now)
    try:
        _fill(cohort, sorted(pool) if protocol.pool.size else [], background)
        with transaction.atomic():
            if not Cohort.objects.filter(pk=cohort.pk, state=Cohort.State.OPEN).update(kind=kind):
                raise ProtocolError(OVERTAKEN)
            cohort.kind = kind
            if lender := lender_of(study, protocol):
                use = f"{counted(len(background), 'click')} as the background of “{study.slug}” ({kind})"
                lender.log(actor, "lent clicks", use)
            if with_it:
                with_it(cohort)
    except Exception:
        delete_cohort(cohort)
        raise
    return cohort


def _fill(cohort: Cohort, pool: list[int], background: list[EarlierClick]) -> None:
    entries, clicks = BulkWrite(PoolEntry, ["article_id"]), BulkWrite(BackgroundClick, EarlierClick._fields)
    shift = cohort.started_at - background[-1].time if background else timedelta()
    shifted = [clicks.row(click._asdict() | {"time": click.time + shift}) for click in background]
    try:
        for write, rows in ((entries, [[article] for article in pool]), (clicks, shifted)):
            write_in_turns(rows, partial(write.insert, cohort_id=cohort.pk), transaction.atomic, ROWS_AT_ONCE)
    except IntegrityError:
        if not Cohort.objects.filter(pk=cohort.pk).exists():
            raise ProtocolError(OVERTAKEN) from None
        raise ProtocolError(
            "someone in its background was erased, or one of its articles deleted, at the same moment; try again"
        ) from None


def offered_articles(protocol: Protocol, now: datetime) -> QuerySet[Article]:
    """What the pool's category and age limits allow, before any limit on its size."""
    articles = Article.objects.filter(collection__name=protocol.collection, state=Article.State.VISIBLE)
    if protocol.pool.categories:
        articles = articles.filter(category__in=protocol.pool.categories)
    if oldest := protocol.pool.oldest(now):
        articles = articles.exclude(published__lt=oldest)
    return articles


def pool_ids(protocol: Protocol, now: datetime) -> list[int]:
    """The newest of each category in turn, so that a small pool still has every topic."""
    by_category = defaultdict(list)
    newest_first = offered_articles(protocol, now).order_by(F("published").desc(nulls_last=True), "id")
    for article, category in newest_first.values_list("id", "category"):
        by_category[category].append(article)
    topics = list(by_category)
    if protocol.pool.topics:  # the largest; an article with no category has no topic to be explained by
        topics = sorted(topics, key=lambda topic: (not topic, -len(by_category[topic]), topic))[: protocol.pool.topics]
    in_turn = filter(None, chain.from_iterable(zip_longest(*(by_category[topic] for topic in topics))))
    return list(islice(in_turn, protocol.pool.size))


def background_clicks(study: Study, protocol: Protocol, pool: list[int]) -> list[EarlierClick]:
    """Oldest first. Raises ProtocolError when the named background is not there."""
    match protocol.evidence.background:
        case "none":
            return []
        case "simulated":
            clicks = _simulated(protocol, pool)
        case "log":
            clicks = _logged(protocol)
        case _:
            clicks = _earlier(study, protocol)
    if not clicks:
        raise ProtocolError(
            f"the background ({protocol.evidence.background}) has no clicks on “{protocol.collection}”; "
            "collect or import them first, or choose another background"
        )
    return sorted(clicks, key=lambda click: click.time)


def _simulated(protocol: Protocol, pool: list[int]) -> list[EarlierClick]:
    articles = Article.objects.filter(id__in=pool[:1000]).order_by("id").only("category", "locations", "keywords")
    log = simulated_log(list(articles), protocol.evidence.simulated_readers, protocol.seed)
    return [EarlierClick(*click) for click in log]


def _logged(protocol: Protocol) -> list[EarlierClick]:
    logged = Collection.objects.get(name=protocol.collection).logged_clicks.order_by("-time", "-id")
    rows = logged.values_list("reader", "session", "article_id", "time")[:MAX_BACKGROUND_CLICKS]
    return [EarlierClick(*row) for row in reversed(list(rows))]


def lender_of(study: Study, protocol: Protocol) -> Study | None:
    """The other study that the background names, whether or not it lends its clicks."""
    evidence = protocol.evidence
    if evidence.background not in ("study", "pilot") or evidence.study in (None, study.slug):
        return None
    return Study.objects.filter(slug=evidence.study).first()


def _earlier(study: Study, protocol: Protocol) -> list[EarlierClick]:
    slug = protocol.evidence.study or study.slug
    source = study if slug == study.slug else lender_of(study, protocol)
    # One message for both cases, since a researcher must not learn that another's study exists.
    if source is None or not (source == study or study.may_draw_on(source)):
        raise ProtocolError(
            f"your team has no study “{slug}” to use as the background; check the name, or have someone on that "
            "study's team lend its clicks under its Team and log"
        )
    cohort = source.cohort(Cohort.Kind.PILOT if protocol.evidence.background == "pilot" else Cohort.Kind.REAL)
    clicks = Click.objects.filter(cohort=cohort, cohort__collection__name=protocol.collection, chosen_only=False)
    rows = clicks.order_by("-sequence").values_list("participant_id", "visit", "article_id", "time")[
        :MAX_BACKGROUND_CLICKS
    ]
    return [
        EarlierClick("", str(visit), article, time, participant)
        for participant, visit, article, time in reversed(list(rows))
    ]
