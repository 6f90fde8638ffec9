"""Articles' dates, from tables and feeds alike, including those that name the month in another language."""

import re
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from recommender.tabular import InputTable, Problem, TableError, Times, parse_times
from recommender.tabular.times import DAY_AND_MONTH
from recommender.tabular.zones import zone_called
from studies.newsroom.errors import NewsroomError
from studies.newsroom.markup import unless_empty
from studies.newsroom.options import Options
from studies.newsroom.sources.feed_items import FeedTable

LANGUAGES = ["de", "it", "fr", "es", "pt", "nl", "sv", "da", "nb", "fi", "pl"]
MONTH_BY_NAME = re.compile(r"\d\d?[.º]? [^\W\d]{2}.{1,20} \d{4}\b.{0,25}$")
WEEKDAY = re.compile(r"^[^\d,]+, ")  # dropped, since "Mar" is Tuesday as well as March
ZONE_NAME = re.compile(r" (?![AP]M$)([A-Z]{1,5})$")
EXACT = re.compile(r"^\d{9}|:00(?:\.0+)? ?(?:[+-]\d|[A-Z])")  # Unix time, or a midnight with its zone
DOUBTFUL = "with the day or the month first"
MOST_FAILURES = 20  # each takes long, and so many mean that this is no column of dates


class Published(NamedTuple):
    moment: datetime
    day: date | None  # if the source gave no time of day


def zone_named(name: str) -> ZoneInfo:
    if name != "UTC" and name not in available_timezones():
        raise NewsroomError(f"{name!r} is not a time zone. Name one such as Europe/Rome or UTC.")
    return ZoneInfo(name)


def publication_dates(table: InputTable, options: Options) -> list[Published | Problem | None]:
    """One a row: its date, what is wrong with it, or None where the cell is empty."""
    if "published" not in table.columns:
        return [None] * len(table.lines)
    zone, cells = zone_named(options.time_zone), [unless_empty(cell) for cell in table.columns["published"]]
    times = _times(table, cells, options, zone)
    problems, failures = iter(times.problems), 0
    dates: list[Published | Problem | None] = []
    for cell, moment in zip(cells, times.moments(), strict=True):
        problem = next(problems) if cell and not moment else None
        if problem and failures < MOST_FAILURES and len(cell) < 80 and MONTH_BY_NAME.search(cell):
            moment = _in_another_language(cell)
            failures += moment is None
        dates.append(_published(cell, moment, zone) if moment else problem)
    return dates


def _times(table: InputTable, cells: list[str], options: Options, zone: ZoneInfo) -> Times:
    def parsed(cells: list[str]) -> Times:
        column = InputTable(table.file, table.lines, {"published": cells})
        option = options.name_of("date-order")
        return parse_times(column, "published", date_order=options.date_order, zone=zone, option=option)

    try:
        return parsed(cells)
    except TableError:
        if not isinstance(table, FeedTable):
            raise
        # Nobody can mend a feed, so those of its items whose day and month are in doubt come in undated.
        return parsed([DOUBTFUL if DAY_AND_MONTH.match(cell) else cell for cell in cells])


def _published(cell: str, moment: datetime, zone: ZoneInfo) -> Published:
    local = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    is_day = local.time() == time(0) and not EXACT.search(cell)
    return Published(local.astimezone(UTC), local.date() if is_day else None)


@lru_cache(maxsize=4096)
def _in_another_language(text: str) -> datetime | None:
    import dateparser  # type: ignore[import-untyped]

    named = ZONE_NAME.search(text)
    try:
        zone = zone_called(named[1]) if named else None  # dateparser would guess at one that has several meanings
    except ValueError:
        return None
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "DMY"}
    words = WEEKDAY.sub("", ZONE_NAME.sub("", text))
    moment: datetime | None = dateparser.parse(words, languages=LANGUAGES, settings=settings)
    if moment is None or str(moment.year) not in text:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
