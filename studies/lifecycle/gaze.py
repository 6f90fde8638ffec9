"""Importing an eye tracker's recording for a participant."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from studies.gaze.alignment import LARGEST_CORRECTION_MS, Alignment, align, convincing_match
from studies.gaze.clocks import Match
from studies.gaze.metrics import Measured, measure
from studies.gaze.reading import read_recording
from studies.gaze.recording import Recording
from studies.gaze.session import AREA, PRESS, Session
from studies.gaze.settings import GazeError, ReadingSettings
from studies.lifecycle.gaze_reports import describe
from studies.models import Area, Exposure, MouseClick, Participant
from studies.models.gaze import Fixation, GazeRecording, Look
from studies.newsroom.bulk import BulkWrite
from studies.protocol.crossing import with_levels
from studies.protocol.steps import Reading

IMPORTED = "imported gaze"
CODE = "participant__code"
EPOCH = datetime.fromtimestamp(0, UTC)
LOOK = ("part", "list_ms", "lost_ms", "fixations", "first_fixation_ms", "total_ms", "x", "y", "width", "height")
FIXATION = ("draw", "duration_ms", "x", "y", "list_y", "part")
OF_LIST = ("step", "period", "condition")


class Report(NamedTuple):
    outcome: str
    agreement: list[str]


def import_gaze(
    participant: Participant,
    path: Path,
    settings: ReadingSettings,
    *,
    offset_seconds: float | None = None,
    screen: tuple[float, float] | None = None,
    actor: User | None = None,
) -> Report:
    """Replaces any recording of theirs from the same time. On a GazeError nothing has changed."""
    if not any(step.record_areas for step in participant.cohort.protocol.steps_of(Reading)):
        raise GazeError("No reading step of this study records areas, so gaze cannot be placed on its cards.")
    cards = {card.pk: card for card in _cards_with_areas(participant)}
    session = _session(participant, cards)
    if resolution := screen or _screen_size(session):
        settings = replace(settings, resolution=resolution)
    recording = read_recording(path, settings)
    offset_ms = None if offset_seconds is None else 1000 * offset_seconds
    try:
        alignment = align(recording, session, offset_ms, screen, settings.zone)
    except GazeError as error:
        owner = _better_owner(participant, recording, None)
        raise GazeError(f"{error} Its clicks match those of {owner}." if owner else str(error)) from None
    if owner := _better_owner(participant, recording, alignment.match):
        raise GazeError(f"This is another person's recording: its clicks match those of {owner}.")
    measured = measure(alignment, session)
    if not measured.lists:
        raise GazeError("The recording overlaps this person's session, but covers none of their lists from its start.")
    stored = _as_row(participant, recording, alignment, measured)
    write_fixations = BulkWrite(Fixation, ["browser_time", "exposure_id", *OF_LIST, *FIXATION])
    write_looks = BulkWrite(Look, ["exposure_id", *LOOK])
    fixations = [write_fixations.row(each) for each in _fixations(measured, cards)]
    looks = [write_looks.row(row | {"exposure_id": row["exposure"]}) for row in _rows(measured.looks)]
    with transaction.atomic():
        replaced = _make_room(stored, measured)
        stored.save()
        write_fixations.insert(fixations, recording_id=stored.pk)
        write_looks.insert(looks, recording_id=stored.pk)
        participant.cohort.study.log(actor, IMPORTED, participant.code)
    lists = session.boxes["draw"].nunique()
    outcome = [
        f"Imported {len(measured.fixations):,} fixations for {participant.code}.",
        f"The recording covers {stored.lists} of their {lists} lists.",
        *(["It replaces their earlier import."] if replaced else []),
        *recording.notes,
    ]
    return Report(" ".join(outcome), describe(stored))


def _cards_with_areas(participant: Participant) -> QuerySet[Exposure]:
    draws = Area.objects.filter(exposure__participant=participant).values("exposure__draw")
    return participant.exposures.filter(draw__in=draws, style="")


def _session(participant: Participant, cards: dict[int, Exposure]) -> Session:
    held = [(card.pk, card.draw, part) for card in cards.values() for part in _parts_of(participant, card)]
    parts = pd.DataFrame(held, columns=["exposure", "draw", "part"])
    areas = _timed(Area.objects.filter(exposure__participant=participant), AREA)
    # Version 0.2 recorded no other parts' areas, and gaze on those is unknown, not absent.
    headlined = parts.loc[parts["exposure"].isin(areas.loc[areas["part"] == "headline", "exposure"]), "draw"]
    is_recorded = parts["part"].isin(["card", "explanation"]) | parts["draw"].isin(headlined)
    return Session(parts[is_recorded], areas, _timed(participant.mouse_clicks.all(), PRESS))


def _parts_of(participant: Participant, card: Exposure) -> list[str]:
    protocol, dealt = participant.cohort.protocol_at(card.version), card.levels or {}
    levels = {factor.name: factor.level(dealt[factor.name]) for factor in protocol.card_factors if factor.name in dealt}
    held = {
        "explanation": card.shown,
        "picture": "picture" in with_levels(protocol.condition(card.condition), levels).parts,
        "badge": bool(card.badge),
    }
    return ["card", "headline", *(part for part, is_held in held.items() if is_held)]


def _timed(rows: QuerySet[Any], columns: list[str]) -> pd.DataFrame:
    stored = ["browser_time" if name == "time" else name for name in columns]
    table = pd.DataFrame(list(rows.order_by("browser_time", "id").values_list(*stored)), columns=columns)
    table["time"] = (pd.to_datetime(table["time"], utc=True) - EPOCH) / timedelta(milliseconds=1)
    return table.astype({name: float for name in columns if name not in ("exposure", "part", CODE)})


def _screen_size(session: Session) -> tuple[float, float] | None:
    if session.presses.empty:
        return None
    width, height, ratio = session.presses[["screen_width", "screen_height", "pixel_ratio"]].median()
    return (width * ratio, height * ratio) if width * height * ratio > 0 else None


def _better_owner(participant: Participant, recording: Recording, own: Match | None) -> str:
    """The code of someone else in this study whose clicks fit the file better."""
    others = MouseClick.objects.filter(participant__cohort__study=participant.cohort.study_id)
    reach = LARGEST_CORRECTION_MS[recording.clock]
    if recording.clicks.empty:
        return ""
    if np.isfinite(reach):
        others = others.filter(browser_time__range=(_moment(recording.start - reach), _moment(recording.end + reach)))
    best, owner = own, ""
    for code, presses in _timed(others.exclude(participant=participant), [CODE, "time"]).groupby(CODE):
        match = convincing_match(recording, presses["time"].to_numpy(), reach)
        if match and own and own.is_convincing and not np.isin(match.clicks, own.clicks).any():
            continue  # the tracker was left running from one of them to the other
        # Among many people, a few clicks will fit someone's by luck.
        if match and match.count >= 0.8 * match.possible >= 4 and (best is None or match.is_better_than(best)):
            best, owner = match, str(code)
    return owner


def _as_row(participant: Participant, read: Recording, alignment: Alignment, measured: Measured) -> GazeRecording:
    aligned, match, presses = alignment.recording, alignment.match, participant.mouse_clicks
    span = _moment(aligned.start), _moment(aligned.end)
    scan_path = read.fixations.assign(start=read.fixations["start"] - read.fixations["start"].min()).round(2)
    return GazeRecording(
        participant=participant,
        tracker=aligned.tracker,
        digest=hashlib.sha256(scan_path.to_numpy().tobytes()).hexdigest(),
        own_fixations=aligned.has_own_fixations,
        started_at=span[0],
        ended_at=span[1],
        method=alignment.method,
        offset_ms=None if read.clock == "elapsed" else alignment.offset,
        clicks_matched=match.count if match else 0,
        clicks_possible=match.possible if match else presses.filter(browser_time__range=span).count(),
        clock_error_ms=match.error if match else None,
        place_error=alignment.place_error,
        percent_in_window=100 * alignment.in_window,
        percent_lost=None if measured.lost is None else 100 * measured.lost,
        lists=measured.lists,
    )


def _make_room(new: GazeRecording, measured: Measured) -> bool:
    """Whether an earlier import had to go. One from another time stays, since a tracker can be restarted."""
    participant = Participant.objects.select_for_update().filter(pk=new.participant_id).first()
    if participant is None:
        raise GazeError("This person's data has just been erased.")
    same = GazeRecording.objects.filter(participant__cohort__study=participant.cohort.study_id, digest=new.digest)
    for taken in same.exclude(participant=participant):
        if not _is_another_stretch(new, measured, taken):
            raise GazeError(
                f"This recording was imported for {taken.participant.code} already. If that was wrong, remove it there."
            )
    overlapping = participant.gaze_recordings.filter(started_at__lt=new.ended_at, ended_at__gt=new.started_at)
    return bool(overlapping.delete()[0] + same.filter(participant=participant).delete()[0])


def _is_another_stretch(new: GazeRecording, measured: Measured, taken: GazeRecording) -> bool:
    """Whether clicks show that two people sat one after the other in one file."""
    starts, clocks_differ = measured.fixations["start"], taken.started_at - new.started_at
    span = _moment(starts.min()) + clocks_differ, _moment(starts.max()) + clocks_differ
    return new.method == GazeRecording.Method.CLICKS and not taken.fixations.filter(browser_time__range=span).exists()


def _fixations(measured: Measured, cards: dict[int, Exposure]) -> Iterator[dict[str, Any]]:
    lists = {card.draw: {name: getattr(card, name) for name in OF_LIST} for card in cards.values()}
    for row in _rows(measured.fixations):
        exposure = row["exposure"] and int(row["exposure"])
        yield row | lists[row["draw"]] | {"browser_time": _moment(row["start"]), "exposure_id": exposure}


def _rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.round(2).astype(object).where(table.notna(), None).to_dict("records")


def _moment(milliseconds: float) -> datetime:
    return EPOCH + timedelta(milliseconds=milliseconds)
