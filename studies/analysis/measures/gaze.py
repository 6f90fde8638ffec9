"""The measures of where people looked. Someone without a recording has no value."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from studies.analysis.contrasts import conditions_of
from studies.analysis.measures.base import PERCENTAGE_POINTS, PHASE_KEY, Measure, Obstacle, Words
from studies.analysis.measures.reading import OfReading
from studies.protocol import Condition, Protocol
from studies.protocol.steps import Reading

if TYPE_CHECKING:
    import pandas as pd

    from studies.analysis.data import StudyData

PARTS = {"explanation": "an explanation", "headline": "a headline", "picture": "a picture"}


@dataclass(frozen=True, kw_only=True)
class OfGaze(OfReading):
    part: str

    def looks(self, data: "StudyData") -> "pd.DataFrame":
        """A row for each card that held the part, on the lists where the tracker saw anything."""
        looks = data.gaze[data.gaze["part"] == self.part].dropna(subset=["period", "fixations"])
        return looks.astype({"period": int, "fixations": float, "total_ms": float, "first_fixation_ms": float})

    def of_cards(self, data: "StudyData") -> "pd.Series[float]":
        """By exposure."""
        raise NotImplementedError

    def periods(self, protocol: Protocol) -> list[int]:
        return _recorded_periods(protocol)

    def obstacle(self, protocol: Protocol) -> Obstacle | None:
        if not self.periods(protocol):
            return super().obstacle(protocol)
        # Factors need every level. Conditions that were written by hand are each compared with the control.
        conditions = conditions_of(protocol)
        for name in conditions if protocol.factors else conditions[:1]:
            if not all(map(self._is_on, protocol.card_conditions(protocol.condition(name)))):
                return Obstacle(f"“{name}” has cards with no {self.part}", "Measure a part that every card has")
        return None

    def _is_on(self, cards: Condition) -> bool:
        return {"explanation": cards.show != "none", "picture": "picture" in cards.parts}.get(self.part, True)

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        return Obstacle("records no areas for an eye tracker", "Turn on its recording of areas")


@dataclass(frozen=True, kw_only=True)
class PerCard(OfGaze):
    quantity: str

    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        return self.looks(data).groupby(PHASE_KEY)[self.quantity].mean()

    def of_cards(self, data: "StudyData") -> "pd.Series[float]":
        return self.looks(data).set_index("exposure")[self.quantity]


class MeanDuration(OfGaze):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        return _mean_duration(self.looks(data).groupby(PHASE_KEY)[["total_ms", "fixations"]].sum())

    def of_cards(self, data: "StudyData") -> "pd.Series[float]":
        return _mean_duration(self.looks(data).set_index("exposure"))


def _mean_duration(sums: "pd.DataFrame") -> "pd.Series[float]":
    return sums["total_ms"] / sums["fixations"].where(sums["fixations"] > 0)


@dataclass(frozen=True, kw_only=True)
class FirstFixation(OfGaze):
    """A restricted mean. The finders' times alone would make a part that few people find look quick to find."""

    limit: float  # seconds

    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        cards = data.gaze[data.gaze["part"] == "card"]
        # One card that fills an opened one's slot is no new list.
        of_lists = cards.loc[cards.duplicated(["participant", "draw"], keep=False), "exposure"]
        looks = self.looks(data)
        first = looks[looks["exposure"].isin(of_lists)].groupby([*PHASE_KEY, "draw"])["first_fixation_ms"].min()
        return self._restricted(first).groupby(PHASE_KEY).mean()

    def of_cards(self, data: "StudyData") -> "pd.Series[float]":
        return self._restricted(self.looks(data).set_index("exposure")["first_fixation_ms"])

    def _restricted(self, milliseconds: "pd.Series[float]") -> "pd.Series[float]":
        return (milliseconds / 1000).fillna(self.limit).clip(upper=self.limit)


class Found(OfGaze):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        return 100.0 * (self.looks(data).groupby(PHASE_KEY)["fixations"].sum() > 0)

    def of_cards(self, data: "StudyData") -> "pd.Series[float]":
        return 100.0 * (self.looks(data).set_index("exposure")["fixations"] > 0)


class Lost(OfGaze):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        sums = self._known(data).groupby(PHASE_KEY)[["lost_ms", "list_ms"]].sum()
        return 100 * sums["lost_ms"] / sums["list_ms"]

    def of_cards(self, data: "StudyData") -> "pd.Series[float]":
        cards = self._known(data).set_index("exposure")
        return 100 * cards["lost_ms"] / cards["list_ms"]

    def _known(self, data: "StudyData") -> "pd.DataFrame":
        cards = data.gaze[data.gaze["part"] == self.part].dropna(subset=["period", "lost_ms"])
        return cards.astype({"period": int, "lost_ms": float, "list_ms": float})


@dataclass(frozen=True, kw_only=True)
class LinedUp(Measure):
    """Not an outcome, but a caveat that goes with every gaze outcome of the phase: whether clicks checked something."""

    subject: str  # what they check, in the plural
    shown_by: str  # the column of the recordings that tells
    passes: "Callable[[pd.Series[Any]], pd.Series[bool]]"  # takes that column
    otherwise: str  # what follows if they did not

    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        recordings, looks = data.gaze_recordings, data.gaze.dropna(subset="period").astype({"period": int})
        checked = recordings.loc[self.passes(recordings[self.shown_by]), "recording"]
        return looks.assign(checked=looks["recording"].isin(checked)).groupby(PHASE_KEY)["checked"].all().astype(float)

    def periods(self, protocol: Protocol) -> list[int]:
        return _recorded_periods(protocol)

    def obstacle(self, protocol: Protocol) -> Obstacle | None:
        return Obstacle("it only says how the recordings were lined up", "Leave it out of the plan")


def _recorded_periods(protocol: Protocol) -> list[int]:
    return [period for period, phase in enumerate(protocol.phases, 1) if phase.record_areas]


CLOCKS_CHECKED = LinedUp(
    name="gaze-clocks-checked",
    label="Tracker’s clock checked",
    unit="on a scale from 0 to 1",
    definition="1 if mouse clicks lined up all of a participant’s recordings of a phase with the browser’s clock, and "
    "0 if one rests on the time that its file states",
    words=Words("checked clocks", "The share of checked clocks was"),
    routine=False,
    subject="clocks",
    shown_by="method",
    passes=lambda methods: methods == "clicks",
    otherwise="With no mouse clicks in common with the browser, the time that a file states was trusted. If it is "
    "wrong, fixations were counted on the wrong cards.",
)
SCREENS_CHECKED = LinedUp(
    name="gaze-screens-checked",
    label="Tracker’s screen checked",
    unit="on a scale from 0 to 1",
    definition="1 if the places of mouse clicks lined up all of a participant’s recordings of a phase with the "
    "browser’s window, and 0 if one rests on the browser’s word for the window’s place and zoom",
    words=Words("checked screens", "The share of checked screens was"),
    routine=False,
    subject="screens",
    shown_by="place_error",
    passes=lambda place_errors: place_errors.notna(),
    otherwise="With no places of mouse clicks to compare, the browser’s word for the window’s place and zoom was "
    "trusted. If it is wrong, fixations were counted on the wrong cards or parts of cards.",
)
LINING_UP = (CLOCKS_CHECKED, SCREENS_CHECKED)
FOUND = Found(
    name="explanation-found",
    label="Found the explanation",
    unit=PERCENTAGE_POINTS,
    definition="100 if a participant fixated any explanation in a phase and 0 if not, so that its mean is the "
    "percentage who found one",
    words=Words("finding the explanation", "The share who found the explanation was"),
    part="explanation",
)
LOST = Lost(
    name="gaze-lost",
    label="Gaze lost",
    unit=PERCENTAGE_POINTS,
    definition="the percentage of a participant’s time on the recorded lists of a phase in which the tracker had no "
    "position for their gaze",
    words=Words("gaze lost", "The share of gaze lost was"),
    part="card",
)


def gaze_measures(protocol: Protocol) -> list[Measure]:
    limit = protocol.analysis.first_fixation_limit
    measures = [FOUND, *(measure for part in PARTS for measure in _of_part(part, limit)), LOST, *LINING_UP]
    return list(map(_also_by_card, measures)) if protocol.card_factors else measures


def _also_by_card(measure: Measure) -> Measure:
    """The first of a list's parts to be seen is another quantity than each card's own."""
    if not isinstance(measure, FirstFixation | Found):
        return measure
    by_card = f"where cards are compared, each card has its own value, from the fixations on its {measure.part} alone"
    return replace(measure, definition=f"{measure.definition}; {by_card}")


def _of_part(part: str, limit: float) -> list[Measure]:
    one = PARTS[part]
    return [
        FirstFixation(
            name=f"{part}-first-fixation",
            label=f"Time to first fixation on {one}",
            unit="seconds",
            definition=f"a participant’s mean time from a list’s appearance to their first fixation on any {part} in "
            f"it, in seconds; a list in which they fixated none within {limit:g} s counts as {limit:g} s",
            words=Words(
                f"the time to first fixation on {one}", f"The time to first fixation on {one} was", "longer", "shorter"
            ),
            caution=f"A list in which the part was never fixated counts as {limit:g} s, so a time to first fixation "
            "also reflects how often it was found at all.",
            part=part,
            limit=limit,
        ),
        PerCard(
            name=f"{part}-fixations",
            label=f"Fixations on {one}",
            unit="fixations",
            definition=f"a participant’s mean number of fixations on a card’s {part}, with 0 for one never looked at",
            words=Words(f"fixations on {one}", "People made", f"more fixations on {one}", f"fewer fixations on {one}"),
            ratio=True,
            loggable=True,
            part=part,
            quantity="fixations",
        ),
        MeanDuration(
            name=f"{part}-mean-duration",
            label=f"Mean fixation duration on {one}",
            unit="milliseconds",
            definition=f"the mean duration of a participant’s fixations on {part}s in a phase, in milliseconds",
            words=Words(f"the duration of fixations on {one}", f"Fixations on {one} were", "longer", "shorter"),
            ratio=True,
            caution="Only those who looked at a part have a mean fixation duration, and they may differ by condition.",
            part=part,
        ),
        PerCard(
            name=f"{part}-total-duration",
            label=f"Total fixation duration on {one}",
            unit="milliseconds",
            definition=f"a participant’s mean total of fixation time on a card’s {part}, in milliseconds, with 0 for "
            "one never looked at",
            words=Words(f"the time spent on {one}", "People spent", f"more time on {one}", f"less time on {one}"),
            ratio=True,
            loggable=True,
            part=part,
            quantity="total_ms",
        ),
    ]
