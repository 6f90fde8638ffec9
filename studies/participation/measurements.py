"""What the browser measures: cards seen, reading time, scrolling, pop-ups and areas of interest.

Beacons may come late or out of order, and from several tabs. Pop-ups are counted since the page's last beacon, and
added up. Every other figure is a running total or has its own time.
"""

import json
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from django.db import connection, transaction
from django.db.models import F
from pydantic import BaseModel, ConfigDict, Field

from studies.models import Area, Participant
from studies.models.events import MouseClick
from studies.models.prepared import run
from studies.participation.articles import accepts_late_events
from studies.participation.turn import take_turn
from studies.protocol.steps import Reading

MAX_AREAS, MAX_MOUSE_CLICKS = 150_000, 5_000  # for one participant
MAX_PAGE_LOADS = 100  # of one article
MAX_POPUP_OPENS = 10_000  # of one card
DAY_MS = 86_400_000
MARK_SEEN = """
    UPDATE studies_exposure SET seen_at = CASE WHEN "time" > %s THEN "time" ELSE %s END
    WHERE id = %s AND participant_id = %s AND seen_at IS NULL
"""
# The update locks the row, so that two tabs' reports are added up one after the other.
RAISE_SCROLL_DEPTH = """
    UPDATE studies_click SET scroll_depth = CASE WHEN scroll_depth > %s THEN scroll_depth ELSE %s END
    WHERE exposure_id = %s AND participant_id = %s RETURNING id, active_ms, CAST(active_by_page AS TEXT)
"""
SET_READING_TIME = "UPDATE studies_click SET active_ms = %s, active_by_page = %s WHERE id = %s"

ExposureId = Annotated[int, Field(ge=1, lt=2**63)]
Milliseconds = Annotated[int, Field(ge=0, le=DAY_MS)]
BrowserTime = Annotated[int, Field(ge=0, lt=4 * 10**12)]  # milliseconds since 1970
Pixels = Annotated[float, Field(ge=-1e6, le=1e6)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ArticleProgress(Strict):
    exposure: ExposureId
    page: str = Field("", pattern=r"^[0-9a-z]{0,16}$")  # made up at each load of the page, whose own time follows
    active_ms: Milliseconds
    scroll_depth: float = Field(ge=0, le=1)


class Rectangle(Strict):
    exposure: ExposureId
    part: Literal["card", "explanation", "headline", "picture", "badge"]
    time: BrowserTime
    x: Pixels
    y: Pixels
    width: Pixels
    height: Pixels
    viewport_width: Pixels
    viewport_height: Pixels
    screen_x: Pixels
    screen_y: Pixels
    pixel_ratio: Pixels


class Press(Strict):
    step: str = Field(max_length=40)
    time: BrowserTime
    x: Pixels
    y: Pixels
    screen_x: Pixels
    screen_y: Pixels
    screen_width: Pixels
    screen_height: Pixels
    pixel_ratio: Pixels


class Beacon(Strict):
    present: bool = False
    seen: dict[ExposureId, Milliseconds] = Field({}, max_length=30)  # how long ago
    popups: dict[ExposureId, Annotated[int, Field(ge=0, le=MAX_POPUP_OPENS)]] = Field({}, max_length=30)
    reading: ArticleProgress | None = None
    areas: list[Rectangle] = Field([], max_length=200)
    presses: list[Press] = Field([], max_length=20)


def record_measurements(participant: Participant, beacon: Beacon, now: datetime) -> None:
    if not accepts_late_events(participant):
        return

    # Not inside the turn, which runs again if it is overtaken and would then count the pop-ups twice.
    with transaction.atomic():
        _record_cards(participant, beacon, now)
        if beacon.reading:
            _record_reading(participant, beacon.reading)
        if beacon.presses:
            _record_presses(participant, beacon.presses)
        if beacon.areas:
            _record_areas(participant, beacon.areas)
    if beacon.present:
        take_turn(participant, now, lambda turn: None)  # a turn notes their presence


def _record_cards(participant: Participant, beacon: Beacon, now: datetime) -> None:
    for exposure, ago in beacon.seen.items():
        moment = connection.ops.adapt_datetimefield_value(now - timedelta(milliseconds=ago))
        run(MARK_SEEN, [moment, moment, exposure, participant.pk])
    for exposure, opens in beacon.popups.items():
        participant.exposures.filter(id=exposure, popup_opens__lt=MAX_POPUP_OPENS).update(
            popup_opens=F("popup_opens") + opens
        )


def _record_reading(participant: Participant, reading: ArticleProgress) -> None:
    depth = reading.scroll_depth
    for click, total, stored in run(RAISE_SCROLL_DEPTH, [depth, depth, reading.exposure, participant.pk]):
        by_page: dict[str, int] = json.loads(stored) if stored else {"": total or 0}
        by_page[reading.page] = max(by_page.get(reading.page, 0), reading.active_ms)
        if len(by_page) <= MAX_PAGE_LOADS:
            run(SET_READING_TIME, [min(sum(by_page.values()), DAY_MS), json.dumps(by_page), click])


def _steps_with_areas(participant: Participant) -> list[str]:
    return [step.name for step in participant.cohort.protocol.steps_of(Reading) if step.record_areas]


def _moment(browser_time: int) -> datetime:
    return datetime.fromtimestamp(browser_time / 1000, UTC)


def _record_presses(participant: Participant, presses: list[Press]) -> None:
    steps = _steps_with_areas(participant)
    clicks = [
        MouseClick(participant=participant, browser_time=_moment(press.time), **press.model_dump(exclude={"time"}))
        for press in presses
        if press.step in steps
    ]
    if clicks and participant.mouse_clicks.count() < MAX_MOUSE_CLICKS:
        MouseClick.objects.bulk_create(clicks, ignore_conflicts=True)


def _record_areas(participant: Participant, rectangles: list[Rectangle]) -> None:
    steps = _steps_with_areas(participant)
    claimed = {rectangle.exposure for rectangle in rectangles}
    own = set(participant.exposures.filter(id__in=claimed, step__in=steps).values_list("id", flat=True))
    if not own or Area.objects.filter(exposure__participant=participant).count() >= MAX_AREAS:
        return
    areas = [
        Area(
            exposure_id=rectangle.exposure,
            browser_time=_moment(rectangle.time),
            **rectangle.model_dump(exclude={"exposure", "time"}),
        )
        for rectangle in rectangles
        if rectangle.exposure in own
    ]
    Area.objects.bulk_create(areas, ignore_conflicts=True)
