"""From a tracker's positions to the browser's viewport, by way of the screen as the browser measures it.

Browsers disagree on that measure. Chromium's ignores the page's zoom and Firefox's includes it, and both leave out the
display's scaling. A press has its place in the viewport and on the screen, which settles it for any browser.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from studies.gaze.recording import Numbers, Recording
from studies.gaze.session import WINDOW, Session, latest_at
from studies.gaze.settings import GazeError

FAR_APART = 100  # pixels between two points from which a scale can be worked out
SAME_ZOOM = 0.03  # a browser's smallest step is 0.1
CLIENT, SCREEN = ["x", "y"], ["screen_x", "screen_y"]


@dataclass(frozen=True)
class Transform:
    """From the tracker's positions to the screen's."""

    scale: Numbers
    shift: Numbers

    def __call__(self, points: Numbers) -> Numbers:
        return points * self.scale + self.shift


class Windows:
    """Where the viewport was on the screen, and at what zoom, each time that it was moved, resized or zoomed."""

    def __init__(self, session: Session) -> None:
        areas = session.areas
        has_changed = (areas[WINDOW] != areas[WINDOW].shift()).any(axis=1)
        self.table = areas.loc[has_changed, ["time", *WINDOW]].reset_index(drop=True)
        self.table["kind"] = self.table.groupby(WINDOW).ngroup()
        at_press = self.table.iloc[latest_at(self.table["time"], session.presses["time"].to_numpy())]
        presses = session.presses.assign(
            kind=at_press["kind"].to_numpy(),
            middle=at_press["viewport_width"].to_numpy() / 2,
            corner_x=at_press["screen_x"].to_numpy(),
            corner_y=at_press["screen_y"].to_numpy(),
        )
        presses = presses[presses["pixel_ratio"].to_numpy() == at_press["pixel_ratio"].to_numpy()]
        self.zoom = np.ones(len(self.table))
        self.corner = self.table[SCREEN].to_numpy(dtype=float, copy=True)
        for row, window in enumerate(self.table.to_dict("records")):
            alike = presses[presses["pixel_ratio"] == window["pixel_ratio"]]
            own = alike[alike["kind"] == window["kind"]]
            if len(alike):
                self.zoom[row] = zoom = _zoom(alike)
                known = own if len(own) else alike
                true_corners = known[SCREEN].to_numpy() - zoom * known[CLIENT].to_numpy()
                self.corner[row] += np.median(true_corners - known[["corner_x", "corner_y"]].to_numpy(), axis=0)

    def in_viewport(self, times: Numbers, on_screen: Numbers) -> Numbers:
        rows = latest_at(self.table["time"], times)
        points: Numbers = (on_screen - self.corner[rows]) / self.zoom[rows, None]
        return points

    def size_at(self, times: Numbers) -> Numbers:
        return self.table[["viewport_width", "viewport_height"]].to_numpy()[latest_at(self.table["time"], times)]

    def device_pixels_at(self, time: float) -> float:
        """For each unit of the screen."""
        [row] = latest_at(self.table["time"], np.array([time]))
        return float(self.table["pixel_ratio"].iloc[row] / self.zoom[row])


def _zoom(presses: pd.DataFrame) -> float:
    """Units of the screen for each CSS pixel."""
    by_window = presses.groupby("kind")
    client = (presses[CLIENT] - by_window[CLIENT].transform("mean")).to_numpy()
    screen = (presses[SCREEN] - by_window[SCREEN].transform("mean")).to_numpy()
    from_middle = presses["x"] - presses["middle"]
    if np.abs(client).max() >= FAR_APART / 2:
        zoom = _scale_between(client, screen)
    elif from_middle.abs().min() >= FAR_APART:
        # The browser's own estimate of the corner is wrong under a zoom, but still puts the viewport's middle right.
        zoom = ((presses["screen_x"] - presses["corner_x"] - presses["middle"]) / from_middle).median()
    else:
        zoom = 1
    return float(zoom) if abs(zoom - 1) > SAME_ZOOM and 0.2 < zoom < 6 else 1.0


def _scale_between(points: Numbers, images: Numbers) -> float:
    """The least-squares factor from centred points to their centred images."""
    return float((points * images).sum() / (points**2).sum())


def expected_transform(
    recording: Recording, session: Session, windows: Windows, time: float, resolution: tuple[float, float] | None
) -> Transform:
    """Assumes that the browser was on the main screen, and that this was tracked. A researcher gives `resolution`."""
    device_pixels, presses = windows.device_pixels_at(time), session.presses
    screen = None
    if len(presses):
        [latest] = latest_at(presses["time"], np.array([time]))
        screen = presses[["screen_width", "screen_height"]].to_numpy()[latest]
    elif resolution:
        screen = np.array(resolution) / device_pixels
    scale = np.full(2, 1 / device_pixels)
    if recording.in_fractions:
        if screen is None:
            raise GazeError(
                "The file's positions are fractions of the screen, whose size is not known, since this person never "
                "pressed the mouse. Give the screen's size in pixels (--screen 1920x1080)."
            )
        scale = screen
    elif screen is not None and recording.resolution:
        stated = screen / np.array(recording.resolution)
        scale = stated if np.isclose(stated[0], stated[1], rtol=0.01) else scale
    return Transform(scale, np.zeros(2))


def candidate_transforms(expected: Transform, clicks: Numbers, on_screen: Numbers) -> Iterator[Transform]:
    """Ways to put the tracker's clicks on the browser's: as expected, on another monitor, and at another scale.

    A correction needs more clicks than it has unknowns, or it would fit anything.
    """
    yield expected
    if len(clicks) < 3:
        return
    guessed = expected(clicks)
    yield Transform(expected.scale, np.median(on_screen - guessed, axis=0))
    if np.ptp(guessed, axis=0).max() >= FAR_APART:
        factor = _scale_between(guessed - guessed.mean(axis=0), on_screen - on_screen.mean(axis=0))
        if 0.2 < factor < 5:
            yield Transform(expected.scale * factor, np.median(on_screen - guessed * factor, axis=0))
