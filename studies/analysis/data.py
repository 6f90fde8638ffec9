"""What the analysis reads: a protocol and some columns of the exported tables."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from studies.protocol import Protocol

COLUMNS = {
    "study": [
        *("slug", "cohort", "note", "state", "closed_at", "snapshot_at", "version"),
        *("released_steps", "refusals", "erasures_by_group"),
    ],
    "participants": [
        *("participant", "group", "status", "exclusion", "failed_checks"),
        *("joined_at", "ended_at", "last_seen_at"),
    ],
    "steps": [
        *("participant", "step", "period", "started_at", "due_at", "ended_by"),
        *("cards", "popup_opens", "trials_planned", "trials_drawn"),
    ],
    "clicks": ["exposure", "participant", "period", "time", "shown_at", "late", "active_ms"],
    "ratings": ["exposure", "participant", "step", "period", "style", "kind", "value"],
    "answers": ["participant", "step", "period", "condition", "item", "number", "text", "scale", "score"],
}

CARD_TRAITS = ["participant", "period", "rank", "explanation_kind", "available", "probability"]


@dataclass(frozen=True)
class StudyData:
    """One cohort's tables, named as in the export. Empty text is "", and times are in UTC."""

    protocol: Protocol
    study: pd.DataFrame
    participants: pd.DataFrame
    steps: pd.DataFrame
    cards: pd.DataFrame  # the CARD_TRAITS of exposures, with a count of `cards` and of `clicks` in time that add up
    clicks: pd.DataFrame
    ratings: pd.DataFrame
    answers: pd.DataFrame

    def fact(self, name: str) -> Any:
        return self.study[name].iloc[0]
