"""Lining a recording up with a person's session, or refusing it: a mismatch would give plausible, wrong results."""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Literal

import numpy as np
import pandas as pd

from studies.gaze.clocks import Match, matches
from studies.gaze.recording import Numbers, Recording
from studies.gaze.screens import CLIENT, SCREEN, Transform, Windows, candidate_transforms, expected_transform
from studies.gaze.session import Session
from studies.gaze.settings import GazeError

MINUTE, HOUR = 60_000, 3_600_000
# How far clicks may move a recording. A local time can be in the wrong zone, and elapsed time says nothing.
LARGEST_CORRECTION_MS = {"absolute": 15 * MINUTE, "local": 15 * HOUR, "elapsed": np.inf}
LARGEST_BY_FEW_CLICKS_MS = MINUTE
SAME_PLACE_PIXELS = 12
LEAST_IN_WINDOW = 0.25


@dataclass(frozen=True)
class Alignment:
    recording: Recording  # by the browser's clock
    fixations: pd.DataFrame  # those made while a list was in view, in CSS pixels of the viewport, with their `view`
    method: Literal["clicks", "stated", "offset"]
    offset: float  # milliseconds that were added to the tracker's times
    match: Match | None
    place_error: float | None  # the median distance between the two records of a click
    in_window: float  # the share of the fixations that fell inside the viewport


def align(
    recording: Recording,
    session: Session,
    offset_ms: float | None = None,
    resolution: tuple[float, float] | None = None,
    zone: tzinfo = UTC,
) -> Alignment:
    """By the clicks that both sides recorded, or else by the stated time plus `offset_ms`. `zone` is for messages."""
    if session.views.empty:
        raise GazeError("The browser has recorded no list for this person, so there is nothing to line gaze up with.")
    if recording.fixations.empty:
        raise GazeError("The file holds no fixation. Check that the tracker found the eyes.")
    windows, stated = Windows(session), recording.shifted(offset_ms or 0)
    if offset_ms is not None and recording.clock == "elapsed":
        raise GazeError("The file has no date, so an offset has nothing to correct. Say when it began (--started-at).")
    if by_clicks := _by_clicks(stated, session, windows, resolution):
        match, transform, place_error = by_clicks
        aligned, offset = stated.shifted(match.offset), (offset_ms or 0) + match.offset
        fixations, in_window = _on_lists(aligned, session, windows, transform, zone)
        return Alignment(aligned, fixations, "clicks", offset, match, place_error, in_window)
    _check_stated_time(stated, session, zone)
    transform = expected_transform(stated, session, windows, (stated.start + stated.end) / 2, resolution)
    fixations, in_window = _on_lists(stated, session, windows, transform, zone)
    method: Literal["stated", "offset"] = "stated" if offset_ms is None else "offset"
    return Alignment(stated, fixations, method, offset_ms or 0, None, None, in_window)


def convincing_match(recording: Recording, presses: Numbers, within_ms: float = np.inf) -> Match | None:
    """By time alone."""
    found = matches(recording.clicks["time"].to_numpy(), (recording.start, recording.end), presses, within_ms)
    return next((match for match in found if match.is_convincing), None)


def _by_clicks(
    recording: Recording, session: Session, windows: Windows, resolution: tuple[float, float] | None
) -> tuple[Match, Transform, float | None] | None:
    span, presses = (recording.start, recording.end), session.presses
    limit = LARGEST_CORRECTION_MS[recording.clock]
    for match in matches(recording.clicks["time"].to_numpy(), span, presses["time"].to_numpy(), limit):
        few_but_all = match.count == match.possible and abs(match.offset) <= LARGEST_BY_FEW_CLICKS_MS
        if not (match.is_convincing or few_but_all):
            continue
        clicked_at = recording.clicks[CLIENT].to_numpy()[match.clicks]
        matched = presses.iloc[match.presses]
        expected = expected_transform(recording, session, windows, float(matched["time"].median()), resolution)
        has_place = np.isfinite(clicked_at).all(axis=1)
        if not has_place.any():
            if match.is_convincing:
                _check_main_screen(matched)
                return match, expected, None
            continue
        clicked_at, on_screen = clicked_at[has_place], matched[SCREEN].to_numpy()[has_place]
        for transform in candidate_transforms(expected, clicked_at, on_screen):
            error = float(np.median(np.linalg.norm(transform(clicked_at) - on_screen, axis=1)))
            if error <= SAME_PLACE_PIXELS:
                return match, transform, error
    return None


def _check_stated_time(recording: Recording, session: Session, zone: tzinfo) -> None:
    presses, views = session.presses, session.views
    if recording.clock == "elapsed":
        raise GazeError(
            "The file has no date and time, and no mouse clicks that match this person's. "
            "Check whose it is, and say when the recording began (--started-at)."
        )
    meanwhile = presses[presses["time"].between(recording.start, recording.end)]
    if not ((views["start"] < recording.end) & (views["end"] > recording.start)).any():
        raise GazeError(_no_overlap(recording, session, zone))
    if len(recording.clicks) and len(meanwhile) > 1:
        raise GazeError(
            f"The file's {len(recording.clicks):,} mouse clicks do not match the {len(meanwhile):,} that this person "
            f"made meanwhile, in time and place. It seems to be another person's recording.{_hint(recording, session)}"
        )
    _check_main_screen(meanwhile)


def _check_main_screen(presses: pd.DataFrame) -> None:
    places = presses[SCREEN].to_numpy()
    if ((places < 0) | (places > presses[["screen_width", "screen_height"]].to_numpy())).any():
        raise GazeError(
            "The browser was not on the main screen, and the file has no mouse positions to show where the tracked "
            "screen lies. Export the recording with its mouse clicks and positions."
        )


def _no_overlap(recording: Recording, session: Session, zone: tzinfo) -> str:
    def span(start: float, end: float) -> str:
        first, last = (datetime.fromtimestamp(each / 1000, zone) for each in (start, end))
        return f"from {first:%Y-%m-%d %H:%M:%S} to {last:%H:%M:%S %Z}"

    lists = span(session.views["start"].min(), session.views["end"].max())
    check = "the person, the time zone and the order of day and month" if recording.clock == "local" else "the person"
    return (
        f"The recording does not overlap this person's session. It runs {span(recording.start, recording.end)}, "
        f"and they saw lists {lists}. Check {check}.{_hint(recording, session)}"
    )


def _hint(recording: Recording, session: Session) -> str:
    match = convincing_match(recording, session.presses["time"].to_numpy())
    if not match or abs(match.offset) <= LARGEST_CORRECTION_MS[recording.clock]:
        return ""
    return (
        f" If the tracker's clock was set wrongly, the clicks suggest a further offset of {match.offset / 1000:.0f} s."
    )


def _on_lists(
    recording: Recording, session: Session, windows: Windows, transform: Transform, zone: tzinfo
) -> tuple[pd.DataFrame, float]:
    """A fixation belongs to what was on screen halfway through it."""
    fixations = recording.fixations
    middle = (fixations["start"] + fixations["duration_ms"] / 2).to_numpy()
    points, view = windows.in_viewport(middle, transform(fixations[CLIENT].to_numpy())), session.view_at(middle)
    is_inside = np.asarray(((points >= 0) & (points <= windows.size_at(middle))).all(axis=1))
    placed = fixations.assign(middle=middle, x=points[:, 0], y=points[:, 1], view=view, in_window=is_inside)
    placed = placed[view >= 0].reset_index(drop=True)
    if placed.empty:
        raise GazeError(_no_overlap(recording, session, zone))
    in_window = float(placed["in_window"].mean())
    if in_window < LEAST_IN_WINDOW:
        raise GazeError(
            f"Only {in_window:.0%} of the fixations fall inside the browser's window. Check that the positions are "
            "from the top left of the screen that showed the study, in pixels or as fractions."
        )
    return placed, in_window
