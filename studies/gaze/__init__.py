"""Eye trackers' files: reading them, lining them up with what a browser recorded, and measuring. No Django."""

from pathlib import Path

import pandas as pd

from recommender.tabular import DateOrder
from studies.gaze.reading import read_recording
from studies.gaze.settings import GazeError, ReadingSettings

__all__ = ["GazeError", "read_fixations"]


def read_fixations(
    path: str | Path, time_zone: str = "UTC", date_order: DateOrder | None = None, *, on_screen: bool = False
) -> pd.DataFrame:
    """The tracker's own fixations, or I-VT's where the file has only samples: `start` (UTC), `duration_ms`, `x`, `y`.

    Positions are the vendor's own: pixels, or for Gazepoint fractions, from the screen's top left. Times in a file with
    no date count from 1970-01-01.

    Args:
        path: A file from Tobii Pro Lab, Tobii Studio or Gazepoint, or a plain table.
        time_zone: That of times which name none.
        date_order: "dmy" or "mdy", to settle a date such as 03/04/2026.
        on_screen: Whether Tobii Studio's positions count from the screen too, and not from the stimulus. Where it gives
            no point, the samples' mean on the screen is used either way.

    Raises:
        GazeError: The file cannot be used. The message names the cause.
    """
    settings = ReadingSettings(time_zone=time_zone, date_order=date_order, on_screen=on_screen)
    fixations = read_recording(path, settings).fixations
    start = pd.to_datetime((fixations["start"] * 1000).round().astype("int64"), unit="us", utc=True)
    return fixations.assign(start=start)
