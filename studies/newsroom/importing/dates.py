"""Articles' dates, including those that name the month in another language."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from recommender.tabular import Problem, Table, parse_times
from studies.newsroom.errors import NewsroomError
from studies.newsroom.markup import unless_empty
from studies.newsroom.options import Options

LANGUAGES = ["de", "it", "fr", "es", "pt", "nl", "sv", "da", "nb", "fi", "pl"]
MONTH_BY_NAME = re.compile(r"\d\d?[.º]? [^\W\d]{2}.{1,20} \d{4}\b.{0,25}$")
WEEKDAY = re.compile(r"^[^\d,]+, ")  # dropped, since "Mar" is Tuesday as well as March
MOST_FAILURES = 20  # each takes long, and so many mean that this is no column of dates


def zone_named(name: str) -> ZoneInfo:
    if name != "UTC" and name not in available_timezones():
        raise NewsroomError(f"{name!r} is not a time zone. Name one such as Europe/Rome or UTC.")
    return ZoneInfo(name)


def publication_dates(table: Table, options: Options) -> list[datetime | Problem | None]:
    """One a row: its date, what is wrong with it, or None where the cell is empty."""
    if "published" not in table.columns:
        return [None] * len(table.lines)
    zone, cells = zone_named(options.time_zone), [unless_empty(cell) for cell in table.columns["published"]]
    times = parse_times(
        Table(table.file, table.lines, {"published": cells}),
        "published",
        date_order=options.date_order,
        zone=zone,
        option=options.name_of("date-order"),
    )
    problems, failures = iter(times.problems), 0
    dates: list[datetime | Problem | None] = []
    for cell, moment in zip(cells, times.moments(), strict=True):
        problem = next(problems) if cell and not moment else None
        if problem and failures < MOST_FAILURES and len(cell) < 80 and MONTH_BY_NAME.search(cell):
            moment = _in_another_language(cell)
            failures += moment is None
        if moment:
            moment = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
        dates.append(moment or problem)
    return dates


@lru_cache(maxsize=4096)
def _in_another_language(text: str) -> datetime | None:
    import dateparser  # type: ignore[import-untyped]

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "DMY"}
    moment: datetime | None = dateparser.parse(WEEKDAY.sub("", text), languages=LANGUAGES, settings=settings)
    return moment if moment and str(moment.year) in text else None
