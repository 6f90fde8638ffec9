"""How near a cohort is to the limits of its rankers. Past one, that ranker can draw no list."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from recommender import rankers
from studies.models import Cohort


@dataclass(frozen=True)
class Usage:
    ranker: str
    unit: str
    used: int
    most: int


def ranker_usage(cohort: Cohort, now: datetime) -> Iterator[Usage]:
    """One for each limit. Most rankers have none, and then it makes no query."""
    sources = _clicks_in_window(cohort, now)
    for name in dict.fromkeys(condition.ranker for condition in cohort.protocol.conditions):
        info = rankers()[name]
        if info.most_clicks:
            yield Usage(info.label, "clicks", sum(clicks.count() for clicks in sources), info.most_clicks)
        if info.most_articles:
            opened = {pk for clicks in sources for pk in clicks.values_list("article_id", flat=True).distinct()}
            yield Usage(info.label, "opened articles", len(opened), info.most_articles)


def _clicks_in_window(cohort: Cohort, now: datetime) -> list[QuerySet[Any]]:
    evidence = cohort.protocol.evidence
    sources: list[QuerySet[Any]] = [cohort.background.all()]
    if evidence.learn_from == "everyone":
        sources.append(cohort.clicks.filter(chosen_only=False))
    return [clicks.filter(time__gte=now - evidence.window) for clicks in sources] if evidence.window else sources
