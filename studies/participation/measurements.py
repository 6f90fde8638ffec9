"""What the browser measures: cards seen, reading time, scrolling, pop-ups and areas of interest.

Every figure is a running total or has its own time, so a beacon that comes twice, late or out of order does no harm.
"""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from django.db import connection, transaction
from pydantic import BaseModel, ConfigDict, Field

from studies.models import Area, Participant
from studies.models.prepared import run
from studies.participation.articles import accepts_late_events
from studies.participation.turn import Turn, take_turn
from studies.protocol.steps import Reading

MAX_AREAS = 50_000  # for one participant
MARK_SEEN = """
    UPDATE studies_exposure SET seen_at = CASE WHEN "time" > %s THEN "time" ELSE %s END
    WHERE id = %s AND participant_id = %s AND seen_at IS NULL
"""
RAISE_READING_TOTALS = """
    UPDATE studies_click SET
        active_ms = CASE WHEN active_ms > %s THEN active_ms ELSE %s END,
        scroll_depth = CASE WHEN scroll_depth > %s THEN scroll_depth ELSE %s END
    WHERE exposure_id = %s AND participant_id = %s
"""

ExposureId = Annotated[int, Field(ge=1, lt=2**63)]
Milliseconds = Annotated[int, Field(ge=0, le=86_400_000)]
Pixels = Annotated[float, Field(ge=-1e6, le=1e6)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ArticleProgress(Strict):
    exposure: ExposureId
    active_ms: Milliseconds
    scroll_depth: float = Field(ge=0, le=1)


class Rectangle(Strict):
    exposure: ExposureId
    part: Literal["card", "explanation"]
    time: int = Field(ge=0, lt=4 * 10**12)
    x: Pixels
    y: Pixels
    width: Pixels
    height: Pixels
    viewport_width: Pixels
    viewport_height: Pixels
    screen_x: Pixels
    screen_y: Pixels
    pixel_ratio: Pixels


class Beacon(Strict):
    present: bool = False
    seen: dict[ExposureId, Milliseconds] = Field({}, max_length=30)  # how long ago
    popups: dict[ExposureId, Annotated[int, Field(ge=0, le=10_000)]] = Field({}, max_length=30)
    reading: ArticleProgress | None = None
    areas: list[Rectangle] = Field([], max_length=200)


def record_measurements(participant: Participant, beacon: Beacon, now: datetime) -> None:
    if not accepts_late_events(participant):
        return

    def record(turn: Turn) -> None:
        with transaction.atomic():
            _record_cards(participant, beacon, now)
            if reading := beacon.reading:
                totals = [reading.active_ms] * 2 + [reading.scroll_depth] * 2
                run(RAISE_READING_TOTALS, [*totals, reading.exposure, participant.pk])
            if beacon.areas:
                _record_areas(turn, beacon.areas)

    take_turn(participant, now, record, present=beacon.present)


def _record_cards(participant: Participant, beacon: Beacon, now: datetime) -> None:
    for exposure, ago in beacon.seen.items():
        moment = connection.ops.adapt_datetimefield_value(now - timedelta(milliseconds=ago))
        run(MARK_SEEN, [moment, moment, exposure, participant.pk])
    for exposure, opens in beacon.popups.items():
        participant.exposures.filter(id=exposure, popup_opens__lt=opens).update(popup_opens=opens)


def _record_areas(turn: Turn, rectangles: list[Rectangle]) -> None:
    steps = [step.name for step in turn.protocol.steps_of(Reading) if step.record_areas]
    claimed = {rectangle.exposure for rectangle in rectangles}
    own = set(turn.participant.exposures.filter(id__in=claimed, step__in=steps).values_list("id", flat=True))
    if not own or Area.objects.filter(exposure__participant=turn.participant).count() >= MAX_AREAS:
        return
    areas = [
        Area(
            exposure_id=rectangle.exposure,
            browser_time=datetime.fromtimestamp(rectangle.time / 1000, UTC),
            **rectangle.model_dump(exclude={"exposure", "time"}),
        )
        for rectangle in rectangles
        if rectangle.exposure in own
    ]
    Area.objects.bulk_create(areas, ignore_conflicts=True)
