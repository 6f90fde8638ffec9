"""What was imported from an eye tracker."""

from django.db.models import F, Value
from django.db.models.functions import NullIf

from studies.analysis.measures.gaze import LINING_UP, LinedUp
from studies.exports.tables import schema
from studies.exports.tables.events import EXPOSURE, PART_LABELS
from studies.exports.tables.schema import Column, Table
from studies.models.gaze import Fixation, GazeRecording, Look

OWNER = "recording__participant_id"
RECORDING = Column("recording", "integer", "Recording's id", "recording_id", refers_to="gaze_recordings")
TRACKERS = ("Tobii Pro Lab", "Tobii Studio", "Gazepoint", "Table of samples", "Table of fixations")


def _number(name: str, label: str, note: str = "") -> Column:
    return Column(name, "number", label, optional=True, note=note)


def _checked(check: LinedUp) -> Column:
    return Column(
        f"{check.subject}_checked",
        "boolean",
        f"Whether mouse clicks lined up the tracker's and the browser's {check.subject}",
        f"recording__{check.shown_by}",
        lambda snapshot, shown: check.passes(shown),
        note=check.otherwise,
    )


RECORDINGS = Table(
    "gaze_recordings",
    "One row for each eye tracker's file that was imported, and how well it lined up with the browser's record.",
    ("recording",),
    lambda cohort: GazeRecording.objects.filter(participant__cohort=cohort).order_by("participant_id", "started_at"),
    (
        Column("recording", "integer", "Recording's id", "id"),
        schema.participant(),
        schema.group(),
        Column("tracker", "string", "Format of the file", values={name: name for name in TRACKERS}),
        Column("own_fixations", "boolean", "Whether the fixations are the file's own, and not found by I-VT"),
        Column("started_at", "datetime", "Its start, by the participant's computer"),
        Column("ended_at", "datetime", "Its end, by the participant's computer"),
        Column("method", "string", "What lined the clocks up", values=dict(GazeRecording.Method.choices)),
        _number("offset_ms", "Milliseconds added to the tracker's times; empty if the file had no date"),
        Column("clicks_matched", "integer", "Mouse clicks found in both records"),
        Column("clicks_possible", "integer", "Mouse clicks that the browser recorded meanwhile"),
        _number("clock_error_ms", "Mean time between the two records of a click, once lined up"),
        _number("place_error", "Median distance between the two records of a click, in pixels"),
        _number("percent_in_window", "Percentage of the fixations that fell inside the viewport"),
        _number("percent_lost", "Percentage of the time on lists with no gaze; empty for a file of fixations"),
        Column("lists", "integer", "Lists that it covers"),
    ),
    {"group": "participant__group", "time": "started_at"},
)

FIXATIONS = Table(
    "fixations",
    "One row for each fixation that was made while a list was in view.",
    ("fixation",),
    lambda cohort: Fixation.objects.filter(recording__participant__cohort=cohort).order_by(OWNER, "browser_time", "id"),
    (
        Column("fixation", "integer", "Fixation's id", "id"),
        RECORDING,
        schema.participant(OWNER),
        schema.group(OWNER),
        schema.step(),
        schema.period(),
        schema.condition(),
        Column("draw", "integer", "The list in view, as in exposures"),
        Column("browser_time", "datetime", "Its start, by the participant's computer"),
        Column("duration_ms", "number", "Duration in milliseconds"),
        Column("x", "number", "From the viewport's left edge, in CSS pixels"),
        Column("y", "number", "From the viewport's top edge, in CSS pixels"),
        Column("list_y", "number", "The same with the scrolling added, to match y in the gaze table"),
        Column("exposure", "integer", "The card that it fell on", "exposure_id", optional=True, refers_to="exposures"),
        Column("part", "string", "The foremost part that it fell on; empty beside the cards", values=PART_LABELS),
        *map(_checked, LINING_UP),
    ),
    {"step": "step", "group": "recording__participant__group", "time": "browser_time"},
)

GAZE = Table(
    "gaze",
    "One row for each card, and each part of it, on the lists that a tracker recorded. Gaze outcomes start from it.",
    ("exposure", "part"),
    lambda cohort: Look.objects.filter(recording__participant__cohort=cohort).order_by(OWNER, "exposure_id", "part"),
    (
        EXPOSURE,
        RECORDING,
        schema.participant(OWNER),
        schema.group(OWNER),
        schema.step("exposure__"),
        schema.period("exposure__"),
        schema.condition("exposure__"),
        schema.article("exposure__"),
        Column("draw", "integer", "Its list, as in exposures", "exposure__draw"),
        Column("slot", "integer", "Position on screen, from 1", "exposure__slot"),
        Column("part", "string", "What was looked at; the card includes its parts", values=PART_LABELS),
        _number(
            "first_fixation_ms",
            "Milliseconds from the list's appearance to the first fixation on it",
            "Empty if it was never looked at, so the mean of this column describes only what was found. The time runs "
            "only while the list is in view.",
        ),
        Column("fixations", "integer", "Fixations on it; empty if the tracker saw none on this list", optional=True),
        Column(
            "mean_ms",
            "number",
            "Mean duration of those fixations, in milliseconds",
            F("total_ms") / NullIf("fixations", Value(0)),
            optional=True,
        ),
        _number("total_ms", "Total duration of those fixations, in milliseconds"),
        Column("list_ms", "number", "Milliseconds for which its list was in view"),
        _number("lost_ms", "Of those, how many had no gaze; empty for a file of fixations"),
        _number("x", "Left edge on the list, in CSS pixels; empty if it never came into view"),
        _number("y", "Top edge on the list, in CSS pixels, with the scrolling added"),
        _number("width", "Width in CSS pixels"),
        _number("height", "Height in CSS pixels"),
        *map(_checked, LINING_UP),
    ),
    {"step": "exposure__step", "group": "recording__participant__group", "time": "exposure__time"},
)
