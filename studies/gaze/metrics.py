"""What each fixation fell on, and the metrics of each part of each card (the ExplORe paper's section 6.2)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from studies.gaze.alignment import Alignment
from studies.gaze.recording import Numbers
from studies.gaze.session import BOX, Session, latest_at

BACK_TO_FRONT = ("card", "picture", "headline", "badge", "explanation")  # a pop-up covers whatever is behind it
UNRECORDED_MS = 2000  # so much of a list may pass before the recording starts


@dataclass(frozen=True)
class Measured:
    fixations: pd.DataFrame  # start, duration_ms, x, y, list_y, draw, and the exposure and part that it fell on
    looks: pd.DataFrame  # exposure, part, list_ms, lost_ms, first_fixation_ms, fixations, total_ms and its BOX
    lists: int  # that the recording covers
    lost: float | None  # the share of the lists' time


def measure(alignment: Alignment, session: Session) -> Measured:
    """A list that the recording does not cover has no rows, so that it can never pass for one that was ignored."""
    scrolled, fixations = _scrolling(session), _with_targets(alignment.fixations, session)
    fixations["list_y"] = fixations["y"] + _at(scrolled, fixations["middle"].to_numpy())
    views = session.views.assign(length=session.views["end"] - session.views["start"], lost=_lost(alignment, session))
    fixations["draw"] = views["draws"].map(max).to_numpy()[fixations["view"]]
    draws_views = views.explode("draws").groupby("draws")
    covered = {draw: some for draw, some in draws_views if _is_covered(some, alignment)}
    parts = dict(iter(session.parts.groupby("draw")))
    looks = [_looks(parts[draw], some, fixations[fixations["view"].isin(some.index)]) for draw, some in covered.items()]
    if not looks:
        return Measured(fixations, pd.DataFrame(), 0, None)
    counted = views.loc[sorted({view for some in covered.values() for view in some.index})]
    lost = float(counted["lost"].sum() / counted["length"].sum()) if alignment.recording.samples else None
    placed = pd.concat(looks).merge(_places(session, scrolled), on=["exposure", "part"], how="left")
    return Measured(fixations, placed, len(covered), lost)


def _with_targets(fixations: pd.DataFrame, session: Session) -> pd.DataFrame:
    fixations = fixations.sort_values("middle", ignore_index=True)
    middle, x, y, in_window = (fixations[name].to_numpy() for name in ("middle", "x", "y", "in_window"))
    exposures, parts = np.full(len(middle), np.nan), np.full(len(middle), "", dtype=object)
    for part in BACK_TO_FRONT:
        for exposure, boxes in session.boxes[session.boxes["part"] == part].groupby("exposure"):
            first, after_last = np.searchsorted(middle, [boxes["time"].min(), boxes["until"].max()])
            rows = np.arange(first, after_last)  # the fixations made while it was on the page
            box_at_each = boxes[[*BOX, "until"]].to_numpy()[latest_at(boxes["time"], middle[rows])]
            left, top, width, height, until = box_at_each.T
            is_across = (left <= x[rows]) & (x[rows] < left + width)
            is_down = (top <= y[rows]) & (y[rows] < top + height)
            hits = rows[is_across & is_down & (middle[rows] < until) & in_window[rows]]
            exposures[hits], parts[hits] = exposure, part
    return fixations.assign(exposure=exposures, part=parts)


def _lost(alignment: Alignment, session: Session) -> Numbers:
    starts, ends = session.views["start"].to_numpy(), session.views["end"].to_numpy()
    samples = alignment.recording.samples
    tracked = samples.tracked_ms(starts, ends) if samples else np.nan
    return np.asarray(ends - starts - tracked, dtype=np.float64)


def _is_covered(views: pd.DataFrame, alignment: Alignment) -> bool:
    """Whether a list was recorded from about its appearance, and for most of its time.

    Some leeway is needed, since a table of fixations starts only with its first fixation.
    """
    recording = alignment.recording
    overlaps = views["end"].clip(upper=recording.end) - views["start"].clip(lower=recording.start)
    recorded, whole = overlaps.clip(lower=0).sum(), views["length"].sum()
    starts_in_time = recording.start <= views["start"].min() + UNRECORDED_MS
    return bool(starts_in_time and recorded > 0 and recorded >= min(whole / 2, whole - UNRECORDED_MS))


def _looks(parts: pd.DataFrame, views: pd.DataFrame, fixations: pd.DataFrame) -> pd.DataFrame:
    """Of one list. Its clock runs only while it is in view, and not while an article from it is being read."""
    table = parts[["exposure", "part"]].assign(list_ms=views["length"].sum(), lost_ms=views["lost"].sum(min_count=1))
    if fixations.empty:  # the tracker saw nothing, which is not the same as the reader looking at nothing
        return table.assign(first_fixation_ms=np.nan, fixations=np.nan, total_ms=np.nan)
    earlier = views["length"].cumsum() - views["length"]
    into_view = (fixations["start"] - fixations["view"].map(views["start"])).clip(lower=0)
    timed = fixations.assign(at=fixations["view"].map(earlier) + into_view).dropna(subset="exposure")
    timed = pd.concat([timed[timed["part"] != "card"], timed.assign(part="card")]).astype({"exposure": int})
    totals = timed.groupby(["exposure", "part"], as_index=False).agg(
        first_fixation_ms=("at", "min"), fixations=("at", "size"), total_ms=("duration_ms", "sum")
    )
    return table.merge(totals, on=["exposure", "part"], how="left").fillna({"fixations": 0, "total_ms": 0})


def _scrolling(session: Session) -> "pd.Series[float]":
    """By time, how far the list had moved up. It follows from the cards that were in view before."""
    tops: dict[int, float] = {}
    bottoms: dict[int, float] = {}
    by_time: dict[float, list[tuple[int, int, float, float]]] = {}
    cards = session.boxes.loc[session.boxes["part"] == "card", ["time", "exposure", "draw", "y", "height"]]
    for time, *card in cards.itertuples(index=False):
        by_time.setdefault(time, []).append(tuple(card))
    scrolled, distance = {}, 0.0
    for time, moved in by_time.items():
        _, first_draw, first_y, _ = moved[0]
        if known := [tops[exposure] - y for exposure, _, y, _ in moved if exposure in tops]:
            distance = known[0]
        elif first_draw in bottoms:  # a jump past every card that was seen before
            distance = bottoms[first_draw] - first_y
        else:
            distance = 0
        scrolled[time] = distance
        for exposure, draw, y, height in moved:
            top = tops.setdefault(exposure, y + distance)
            bottoms[draw] = max(bottoms.get(draw, -np.inf), top + height)
    return pd.Series(scrolled)


def _at(scrolled: "pd.Series[float]", times: Numbers) -> Numbers:
    return np.asarray(scrolled, dtype=np.float64)[latest_at(scrolled.index.to_series(), times)]


def _places(session: Session, scrolled: "pd.Series[float]") -> pd.DataFrame:
    """Where each part lay on its list when it first came into view."""
    first = session.boxes.drop_duplicates(["exposure", "part"])
    return first[["exposure", "part", *BOX]].assign(y=first["y"] + _at(scrolled, first["time"].to_numpy()))
