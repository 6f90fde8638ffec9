"""The study itself, its articles and its background."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

from django.db.models import Case, Count, F, Max, Min, Q, QuerySet, TextField, Value, When

from studies.exports import documented
from studies.exports.looks import looks_at
from studies.exports.snapshot import Snapshot
from studies.exports.tables import schema
from studies.exports.tables.schema import Column, Table, Type
from studies.models import Article, ArticleRevision, Cohort, Exposure


def _fact(name: str, type: Type, label: str, of: Callable[[Snapshot], Any]) -> Column:
    return Column(name, type, label, (), of)


def _erasures_by_group(snapshot: Snapshot) -> str:
    rows = snapshot.rows(snapshot.cohort.assignments.filter(participant=None).values_list("group"))
    erased = Counter(group for (group,) in rows)
    return json.dumps({group.name: erased[group.name] for group in snapshot.protocol.groups})


STUDY = Table(
    "study",
    "One row about the study and this snapshot of it.",
    ("slug",),
    lambda cohort: Cohort.objects.filter(pk=cohort.pk),
    (
        Column("slug", "string", "Study's name in its link", "study__slug"),
        _fact("title", "string", "Study's title", lambda snapshot: snapshot.protocol.title),
        Column("note", "string", "How a simulated cohort was made"),
        Column("state", "string", "State", values={"open": "Open", "paused": "Paused", "closed": "Closed"}),
        Column("started_at", "datetime", "When it opened"),
        Column("closed_at", "datetime", "When it closed", optional=True),
        _fact("snapshot_at", "datetime", "When this data was read", lambda snapshot: snapshot.time),
        _fact("time_zone", "string", "Study's time zone", lambda snapshot: snapshot.protocol.time_zone),
        Column("version", "integer", "Latest version of the protocol"),
        _fact(
            "background",
            "string",
            "Earlier readers whom the recommender started from",
            lambda snapshot: snapshot.protocol.evidence.background,
        ),
        Column(
            "released_steps", "string", "When the researcher ended a step for everyone, as a JSON object by step name"
        ),
        Column("refusals", "integer", "Visitors who declined consent"),
        Column("erasures", "integer", "Participants whose data was erased"),
        _fact("erasures_by_group", "string", "Erasures in each group, as a JSON object", _erasures_by_group),
        _fact(
            "looks",
            "integer",
            "Times that its effects were looked at or its data exported while it ran",
            lambda snapshot: snapshot.count(looks_at(snapshot.cohort).values_list("pk")),
        ),
        _fact("protocol_hash", "string", "Hash of the latest protocol", documented.latest_hash),
        _fact("opened_hash", "string", "Hash of the protocol that it opened with", documented.opened_hash),
        _fact(
            "documented_hash",
            "string",
            "Hash in the last study document made before it opened",
            documented.documented_hash,
        ),
        _fact("amendments", "string", "What each later version changed, as a JSON object", documented.amendments),
    ),
)


def _articles_used(cohort: Cohort) -> QuerySet[Article]:
    shown = Exposure.objects.filter(participant__cohort=cohort).values("article_id")
    others = Q(id__in=cohort.background.values("article_id")) | Q(id__in=cohort.pool.values("article_id"))
    return Article.objects.filter(Q(id__in=shown) | others).order_by("id")


def _revisions(cohort: Cohort) -> QuerySet[ArticleRevision]:
    """A dry run has none: it saw the articles as they stood, at times that are not real."""
    used = _articles_used(cohort).values("id")
    since = ArticleRevision.objects.filter(replaced_at__gte=cohort.started_at, article__in=used).order_by("id")
    return since.none() if cohort.kind == Cohort.Kind.SIMULATED else since


def _contents(present_state: str) -> tuple[Column, ...]:
    """What an article and its revisions have in common. The text of one that is now taken down is in neither."""

    def unless_retracted(field: str) -> Case:
        retracted = When(Q((present_state, Article.State.RETRACTED)), then=Value(""))
        return Case(retracted, default=F(field), output_field=TextField())

    return (
        Column("article_version", "integer", "Article's version, from 1, as events name it", "version"),
        Column("title", "string", "Headline"),
        Column("picture", "string", "Picture's file name on the server; empty if it had none"),
        Column("category", "string", "Category"),
        schema.joined_list("locations", "Places"),
        Column("published", "datetime", "When it was published", optional=True),
        Column("source", "string", "Publisher"),
        Column("columns", "string", "Its file's other columns, as a JSON object"),
        Column("url", "string", "Address of the original"),
        Column("licence", "string", "Licence"),
        Column(
            "state",
            "string",
            "Whether it is offered",
            values={"visible": "Visible", "hidden": "No longer recommended", "retracted": "Taken down"},
        ),
        Column("summary", "string", "Summary on its card; empty once taken down", unless_retracted("summary")),
        Column("body", "string", "Text, as HTML; empty once taken down", unless_retracted("body")),
    )


ARTICLES = Table(
    "articles",
    "One row for each article that was shown, is in a fixed pool or was read in the background, as it now stands.",
    ("article",),
    _articles_used,
    (
        Column("article", "integer", "Article's id, as in its card's data-article", "id"),
        Column("key", "string", "Its id in the file or feed that it came from"),
        *_contents("state"),
    ),
)

REVISIONS = Table(
    "revisions",
    "Articles as they stood before each edit. Join events on article and article_version.",
    ("revision",),
    _revisions,
    (
        Column("revision", "integer", "Revision's id", "id"),
        schema.article(),
        Column("replaced_at", "datetime", "When the edit replaced it"),
        Column("changed", "string", "Fields that the edit changed, joined by |"),
        *_contents("article__state"),
    ),
)

BACKGROUND = Table(
    "background",
    "One row for each article read in the background, whose times are shifted to end where the study opens.",
    ("article",),
    lambda cohort: cohort.background.values("article_id").annotate(clicks=Count("id")).order_by("article_id"),
    (
        schema.article(),
        Column("clicks", "integer", "Clicks on it in the background"),
        Column("first_at", "datetime", "First of them", Min("time")),
        Column("last_at", "datetime", "Last of them", Max("time")),
    ),
)
