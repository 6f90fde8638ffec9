"""From a file in any of the formats to a recording with fixations."""

import codecs
import re
from dataclasses import replace
from pathlib import Path

from recommender.tabular import TableError, match_headers, read_parts
from studies.gaze.columns import TrackerFormat, read_columns
from studies.gaze.gazepoint import GAZEPOINT
from studies.gaze.ivt import find_fixations, units_per_degree
from studies.gaze.plain import PLAIN, REMEDY
from studies.gaze.recording import Recording
from studies.gaze.settings import GazeError, ReadingSettings
from studies.gaze.tobii import PRO_LAB, STUDIO

VENDORS = (GAZEPOINT, STUDIO, PRO_LAB)  # Studio's headers would pass for Pro Lab's too
FIRST_BYTES = 2**20
MOST_OVERLAP = 0.1  # of the time in fixations


def read_recording(path: str | Path, settings: ReadingSettings) -> Recording:
    try:
        recording = _as_written(Path(path), settings)
    except TableError as error:
        raise GazeError(str(error), error.outline) from None
    _refuse_simultaneous_fixations(recording)
    if not recording.has_own_fixations and recording.samples and recording.samples.interval > 0:
        per_degree = units_per_degree(settings, recording.resolution, recording.in_fractions)
        recording = replace(recording, fixations=find_fixations(recording.samples, per_degree))
    if recording.clock == "elapsed" and (started := settings.started_at):
        zero = started if started.tzinfo else started.replace(tzinfo=settings.zone)
        recording = replace(recording.shifted(1000 * zero.timestamp()), clock="local")
    return recording


def _as_written(path: Path, settings: ReadingSettings) -> Recording:
    if not settings.layout.encoding and _is_vendors_in_a_code_page(path):
        settings = replace(settings, layout=replace(settings.layout, encoding="latin-1"))
    header, form = _recognised(path, settings)
    varying = {
        name: cell
        for name, pattern in form.headed_like.items()
        for cell in header
        if re.fullmatch(pattern, cell, re.IGNORECASE)
    }
    layout = replace(settings.layout, columns=varying | dict(settings.layout.columns))
    columns = read_columns(path, form.fields(settings), layout)
    recording = form.recording(columns, settings)
    return replace(recording, notes=[*columns.notes, *recording.notes])


def _is_vendors_in_a_code_page(path: Path) -> bool:
    """Which one does not matter: all that is read of a vendor's file is ASCII, but for the µ of a unit."""
    try:
        with path.open("rb") as file:
            start = file.read(FIRST_BYTES)
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return any(mark.encode() in start for vendor in VENDORS for mark in vendor.marks)
    except OSError as error:
        raise GazeError(f"{path}: {error.strerror}.") from None
    return False


def _refuse_simultaneous_fixations(recording: Recording) -> None:
    starts, durations = recording.fixations["start"], recording.fixations["duration_ms"]
    overlaps = ((starts + durations).cummax().shift() - starts).clip(0, durations)
    if overlaps.sum() > MOST_OVERLAP * durations.sum():
        raise GazeError(
            "The file's fixations overlap in time, so it seems to hold several recordings, or each eye's fixations. "
            "Keep one person's, of one eye, with times that run on."
        )


def _recognised(path: Path, settings: ReadingSettings) -> tuple[list[str], TrackerFormat]:
    """Whoever chooses columns has a plain table."""
    synonyms = {name: field.headers for name, field in PLAIN.fields(settings).items()}
    marks = {f"vendor {number}": vendor.marks for number, vendor in enumerate(VENDORS)}
    try:
        wanted = synonyms if settings.layout.columns else marks | synonyms
        header = next(read_parts(path, wanted, (), settings.layout, rows=1)).outline.header
    except TableError as error:
        if not error.outline.header or settings.layout.columns:
            raise
        raise GazeError(f"{path.name} is not from Tobii or Gazepoint. {REMEDY}", error.outline) from None
    vendors = (vendor for vendor in VENDORS if match_headers(header, {"mark": vendor.marks}))
    return header, PLAIN if settings.layout.columns else next(vendors, PLAIN)
