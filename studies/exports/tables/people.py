"""Who took part, how they were assigned and where they went."""

import json
from collections.abc import Callable
from typing import Any

from django.db.models import Case, F, TextField, When
from django.db.models.functions import Cast

from studies.exports.snapshot import Snapshot
from studies.exports.tables import schema
from studies.exports.tables.schema import Column, Table, looked_up
from studies.models import Passage
from studies.protocol import Protocol


def _link_columns(protocol: Protocol) -> list[Column]:
    def values_of(name: str) -> Callable[..., Any]:
        return lambda snapshot, stored: [json.loads(fields).get(name, "") for fields in stored]

    stored = Cast("link_fields", TextField())
    return [
        Column(name, "string", f"Link parameter {parameter}, as they brought it", stored, values_of(name))
        for name, parameter in protocol.recruitment.link_fields.items()
    ]


PARTICIPANTS = Table(
    "participants",
    "One row for each person who consented and has not been erased.",
    ("participant",),
    lambda cohort: cohort.participants.order_by("id"),
    (
        Column("participant", "string", "Participant's random code", "code"),
        schema.group("id"),
        Column(
            "status",
            "string",
            "How their part stands",
            values={
                "active": "Still in the study, or never came back",
                "finished": "Finished",
                "screened-out": "Screened out",
                "withdrawn": "Withdrew",
                "stopped": "Stopped by the researcher or by the study's closing",
            },
        ),
        Column(
            "step",
            "string",
            "Step that they are at",
            derive=looked_up(lambda snapshot: dict(enumerate(step.name for step in snapshot.protocol.steps))),
            values=schema.step_labels,
        ),
        Column("exclusion", "string", "Why the researcher excluded them; empty if not excluded by hand"),
        Column("failed_checks", "integer", "Attention checks failed"),
        Column("consent_version", "integer", "Version of the protocol that they consented to"),
        schema.joined_list("interests", "Topics that they picked"),
        Column("joined_at", "datetime", "When they consented"),
        Column("exposed_at", "datetime", "When they first saw a list or a trial", optional=True),
        Column("ended_at", "datetime", "When they finished or left", optional=True),
        Column("last_seen_at", "datetime", "When they were last present"),
        Column("days_present", "integer", "Calendar days on which they came, in the study's time zone"),
        Column("visits", "integer", "Visits; a new one starts after 30 minutes away", "visit"),
    ),
    {"group": "group", "time": "joined_at"},
    study_columns=_link_columns,
)

ASSIGNMENTS = Table(
    "assignments",
    "One row each time a place in the seeded sequence of groups was taken. Rows outlive erasure.",
    ("assignment",),
    lambda cohort: cohort.assignments.order_by("id"),
    (
        Column("assignment", "integer", "Assignment's id, rising in order of arrival", "id"),
        Column("place", "integer", "Place in the sequence, from 0"),
        Column("group", "string", "Group of that place", values=schema.group_labels),
        schema.participant(),
        Column(
            "state",
            "string",
            "What became of the place",
            values={
                "held": "Held",
                "free": "Freed: its holder left before seeing any condition",
                "reused": "Freed, then taken by someone else",
                "replaced": "Given to a replacement; its holder stays in the data",
            },
        ),
        Column("erased", "boolean", "Whether its holder was erased", "participant_id", lambda _, ids: ids.isna()),
        schema.joined_list("drawn_from", "For a replacement: the reopened places among which theirs was drawn"),
    ),
)


def _step_total(position: int) -> Callable[..., Any]:
    def derive(snapshot: Snapshot, participants: Any, steps: Any) -> list[int]:
        return [snapshot.cards_and_popups.get(key, (0, 0))[position] for key in zip(participants, steps, strict=True)]

    return derive


STEPS = Table(
    "steps",
    "One row for each step that a participant entered.",
    ("participant", "step"),
    lambda cohort: Passage.objects.filter(participant__cohort=cohort).order_by("participant_id", "id"),
    (
        schema.participant(),
        schema.group(),
        schema.step(),
        Column(
            "kind",
            "string",
            "Kind of step",
            "step",
            looked_up(lambda snapshot: {step.name: step.kind for step in snapshot.protocol.steps}),
        ),
        schema.period(),
        schema.condition(),
        Column("started_at", "datetime", "When they entered it"),
        Column("due_at", "datetime", "When its clock or date ends it, whether or not they return", optional=True),
        Column("ended_at", "datetime", "When it ended; empty if they have not come back to leave it", optional=True),
        Column(
            "ended_by",
            "string",
            "What ended it",
            note="done, the step's ending rule, reader, researcher, missed, no-articles, no-trials, returned, or the "
            "status with which they left.",
        ),
        Column(
            "active_seconds",
            "number",
            "Seconds present, leaving out silences of over 3 minutes",
            Case(When(ended_at=None, then=F("participant__active_seconds")), default=F("active_seconds")),
        ),
        Column("cards", "integer", "Exposures in it", ("participant_id", "step"), _step_total(0)),
        Column("popup_opens", "integer", "Pop-ups opened in it", ("participant_id", "step"), _step_total(1)),
        Column("trials_planned", "integer", "Rating trials that the protocol asks for", optional=True),
        Column("trials_drawn", "integer", "Rating trials for which there was evidence", optional=True),
        schema.version(),
    ),
    {"step": "step", "group": "participant__group", "time": "started_at"},
)
