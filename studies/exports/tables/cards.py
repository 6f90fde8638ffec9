"""Columns that say what a card was: the article's version, the design's levels, and what was drawn for it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from django.db.models import TextField
from django.db.models.functions import Cast

from studies.exports.snapshot import Snapshot
from studies.exports.tables.schema import Column, Source, level_labels
from studies.models import Article, ArticleRevision
from studies.protocol import Protocol
from studies.protocol.factors import Factor
from studies.protocol.fields import field_name

if TYPE_CHECKING:
    import pandas as pd

_known_titles: WeakKeyDictionary[Snapshot, dict[tuple[int, int], str]] = WeakKeyDictionary()


def article_as_seen(prefix: str) -> tuple[Column, ...]:
    """`prefix` is the path from the table's model, which has a version of its own, to the exposure."""
    return (
        Column("article_version", "integer", "Article's version that was seen, as in articles or revisions"),
        Column("title", "string", "Headline of that version", (f"{prefix}article_id", "article_version"), _titles),
    )


def _titles(snapshot: Snapshot, articles: "pd.Series[Any]", versions: "pd.Series[Any]") -> list[str | None]:
    """Looked up in memory, which is several times quicker than a join."""
    known = _known_titles.setdefault(snapshot, {})
    seen = list(zip(articles.tolist(), versions.tolist(), strict=True))
    if missing := {article for article, _ in set(seen) - known.keys()}:
        present = Article.objects.filter(id__in=missing).values_list("id", "version", "title")
        past = ArticleRevision.objects.filter(article__in=missing).values_list("article_id", "version", "title")
        known.update(((article, version), title) for article, version, title in snapshot.rows(present.union(past)))
    return list(map(known.get, seen))


def design_columns(protocol: Protocol, prefix: str) -> Iterator[Column]:
    for factor in protocol.factors:
        yield _factor(protocol, factor, prefix)
    yield from draw_columns(protocol, Cast(f"{prefix}draws", TextField()))


def draw_columns(protocol: Protocol, draws: Source) -> Iterator[Column]:
    """`draws` gives each row's JSON as text."""
    is_number: dict[str, bool] = {}
    for card in protocol.all_card_conditions:
        for name, values in card.draw.items():
            whole = all(isinstance(value, int) for value in values)
            is_number[field_name(name)] = is_number.get(field_name(name), True) and whole
    for name, whole in is_number.items():
        label = f"What was drawn for {{{name}}}: not a fact"
        yield Column(f"draw_{name}", "integer" if whole else "string", label, draws, _entry(name), optional=True)


def level_column(factor: Factor, levels: Source) -> Column:
    """`levels` gives each row's JSON as text."""
    label, values = f"Level of the factor {factor.name}", level_labels(factor)
    return Column(factor.name, "string", label, levels, _entry(factor.name), values=values)


def _factor(protocol: Protocol, factor: Factor, prefix: str) -> Column:
    column = level_column(factor, Cast(f"{prefix}levels", TextField()))
    if factor.varies == "card":
        return column
    of_condition = {condition.name: condition.levels.get(factor.name) for condition in protocol.conditions}
    of_group = {group.name: protocol.levels_of(group.name).get(factor.name) for group in protocol.groups}

    def level(snapshot: Snapshot, conditions: "pd.Series[Any]", participants: "pd.Series[Any]") -> list[str | None]:
        """A trial has no condition, but its participant has a level of each factor that varies between people."""
        rows = zip(conditions.tolist(), participants.tolist(), strict=True)
        return [of_condition[name] if name else of_group[snapshot.groups[person]] for name, person in rows]

    return replace(column, source=(f"{prefix}condition", f"{prefix}participant_id"), derive=level)


def _entry(name: str) -> "Callable[[Snapshot, pd.Series[Any]], list[Any]]":
    def entries(snapshot: Snapshot, stored: "pd.Series[Any]") -> list[Any]:
        entry = cache(lambda text: json.loads(text).get(name) if isinstance(text, str) else None)
        return list(map(entry, stored.tolist()))

    return entries
