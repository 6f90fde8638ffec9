"""The Adressa log: one JSON event a line, one file a day."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from recommender.logs.log import Collector, LogArticle
from recommender.tabular import Problem


class AdressaReader:
    """Sessions can span files and start on the front page, so they are named once every file has been read."""

    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._clicks: list[tuple[str, str, float]] = []
        self._boundaries: dict[str, list[float]] = defaultdict(list)

    def read(self, file: str, lines: Iterable[bytes]) -> None:
        for number, line in enumerate(lines, start=1):
            try:
                if line.strip():
                    self._add(json.loads(line))
            except KeyError as error:
                self._collector.problems.append(Problem(file, number, f"the Adressa event has no {error}"))
            except (ValueError, TypeError, AttributeError, OverflowError, OSError) as error:
                self._collector.problems.append(Problem(file, number, f"not an Adressa event: {error}"))

    def finish(self) -> None:
        for boundaries in self._boundaries.values():
            boundaries.sort()
        for user, article, time in self._clicks:
            boundaries = self._boundaries[user]
            self._collector.add(user, f"{user}/{bisect_right(boundaries, time)}" if boundaries else "", article, time)

    def _add(self, event: dict[str, Any]) -> None:
        user, time = str(event["userId"]), datetime.fromtimestamp(event["time"], UTC).timestamp()
        if event.get("sessionStart"):
            self._boundaries[user].append(time)
        if event.get("sessionStop"):
            self._boundaries[user].append(time + 0.5)  # The event that stops a session is still in it.
        if event.get("id"):  # Front pages have none.
            article = str(event["id"])
            known = self._collector.articles.get(article)
            if known is None or (known.category is None and event.get("category1")):
                self._collector.articles[article] = _article(event)
            self._clicks.append((user, article, time))


def _article(event: dict[str, Any]) -> LogArticle:
    # `city` and `region` are the reader's; the places that the article is about are in its profile.
    places = [
        entry["item"]
        for entry in event.get("profile") or ()
        if any(group["group"] == "location" for group in entry["groups"])
    ]
    published = datetime.fromisoformat(event["publishtime"]) if event.get("publishtime") else None
    if published and not published.tzinfo:
        published = published.replace(tzinfo=UTC)
    return LogArticle(event.get("category1") or None, tuple(places), event.get("title") or "", published)
