"""What the analysis reads: a protocol and some columns of the exported tables."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from studies.analysis.contrasts import follows_explore
from studies.protocol import Protocol
from studies.protocol.steps import Asking, DailyQuestions, Reading, StyleRating, TrialSeries

COLUMNS = {
    "study": [
        *("slug", "cohort", "note", "state", "closed_at", "snapshot_at", "version"),
        *("released_steps", "refusals", "erasures_by_group", "looks"),
        *("opened_hash", "documented_hash", "amendments"),
    ],
    "participants": [
        *("participant", "group", "status", "exclusion", "failed_checks"),
        *("joined_at", "ended_at", "last_seen_at"),
    ],
    "steps": [
        *("participant", "step", "period", "started_at", "due_at", "ended_by"),
        *("cards", "popup_opens", "trials_planned", "trials_drawn"),
    ],
    "clicks": ["exposure", "participant", "period", "article", "time", "shown_at", "late", "active_ms"],
    "ratings": ["exposure", "participant", "step", "period", "style", "kind", "value"],
    "answers": [
        *("participant", "step", "period", "condition", "item", "part", "kind"),
        *("number", "text", "scale", "score"),
    ],
    "articles": ["article", "category", "source", "locations", "columns"],
}

ANSWER = ["participant", "step", "item", "part", "kind", "number", "text", "scale", "score"]
# What makes one occasion, in each table of questions that are asked many times.
OCCASIONS = {"article_answers": ["exposure"], "daily_answers": ["period", "day"], "trial_answers": ["trial"]}
CARD_TRAITS = ["participant", "period", "rank", "explanation_kind", "available", "probability", "display"]
CARD_PLACE = ["exposure", "participant", "step", "period", "article", "slot"]
PHASE_STATES = ["participant", "group", "period", "step", "condition", "cards", "state"]
GAZE_TABLES = {
    "gaze": [
        *("exposure", "recording", "participant", "period", "draw", "part"),
        *("first_fixation_ms", "fixations", "total_ms", "list_ms", "lost_ms"),
    ],
    "gaze_recordings": ["recording", "method", "place_error"],
}
CITATIONS = ["exposure", "evidence"]
TRIAL = ["participant", "step", "trial", "stimulus", "exposure"]


def _empty(*columns: str) -> Callable[[], pd.DataFrame]:
    return lambda: pd.DataFrame(columns=list(columns))


@dataclass(frozen=True)
class StudyData:
    """One cohort's tables, named as in the export. Empty text is "", and times are in UTC."""

    protocol: Protocol
    study: pd.DataFrame
    participants: pd.DataFrame
    steps: pd.DataFrame
    cards: pd.DataFrame  # exposures by their `card_traits`, counted in `cards` and, for the ExplORe design, `clicks`
    clicks: pd.DataFrame
    ratings: pd.DataFrame
    answers: pd.DataFrame
    articles: pd.DataFrame
    phases: pd.DataFrame | None = None  # an export's own PHASE_STATES, since a public release shifts the times
    # The rest are empty unless the design calls for them; see `further_tables` and `level_columns`.
    exposures: pd.DataFrame = field(default_factory=_empty(*CARD_PLACE))
    article_answers: pd.DataFrame = field(default_factory=_empty(*ANSWER, "exposure", "period"))
    daily_answers: pd.DataFrame = field(default_factory=_empty(*ANSWER, "period", "day"))
    trials: pd.DataFrame = field(default_factory=_empty(*TRIAL, "side", "preferred"))
    trial_answers: pd.DataFrame = field(default_factory=_empty(*ANSWER, *TRIAL[2:]))
    gaze: pd.DataFrame = field(default_factory=_empty(*GAZE_TABLES["gaze"]))
    gaze_recordings: pd.DataFrame = field(default_factory=_empty(*GAZE_TABLES["gaze_recordings"]))
    citations: pd.DataFrame = field(default_factory=_empty(*CITATIONS))  # of a style rating's trials

    def fact(self, name: str) -> Any:
        return self.study[name].iloc[0]

    @cached_property
    def clicks_in_time(self) -> pd.DataFrame:
        return self.clicks[~self.clicks["late"]]

    @cached_property
    def all_answers(self) -> pd.DataFrame:
        """To every kind of step. `occasion` tells apart the times at which one step asked one person."""
        in_time = self.article_answers["exposure"].isin(self.clicks_in_time["exposure"])
        repeated = {
            "article_answers": self.article_answers[in_time],
            "daily_answers": self.daily_answers.dropna(subset="period"),
            "trial_answers": self.trial_answers,
        }
        parts = [self.answers.assign(occasion=0)]
        for name, table in repeated.items():
            if len(table):
                parts.append(table.assign(occasion=table.groupby(OCCASIONS[name]).ngroup()))
        answers = pd.concat(parts, ignore_index=True)[[*COLUMNS["answers"], "occasion"]]
        return answers.fillna({"condition": ""})

    def answers_to(self, step: str, item: str, period: int) -> pd.DataFrame:
        """A row that names no period of its own, such as one from before the phases, is taken to be of this one."""
        rows: pd.DataFrame = self.all_answers.iloc[self._answer_rows.get((step, item), [])]
        return rows[rows["period"].fillna(period) == period].assign(period=period)

    @cached_property
    def _answer_rows(self) -> dict[Any, Any]:
        return self.all_answers.groupby(["step", "item"]).indices

    def article_column(self, name: str) -> "pd.Series[str]":
        """By article: one of the fixed columns, or one that its file brought."""
        articles = self.articles.set_index("article")
        if fixed := {"category": "category", "source": "source", "place": "locations"}.get(name):
            return articles[fixed]
        return articles["columns"].fillna("").map(lambda stored: json.loads(stored or "{}").get(name, ""))

    @cached_property
    def rating_trials(self) -> pd.DataFrame:
        """A row for each trial of a rating task: its `rating` and `cited` count, or its `E`, `A` and their `gap`."""
        ratings = self.ratings[self.ratings["style"] != ""]
        trials = ratings.drop_duplicates("exposure")[["exposure", "participant", "step", "style"]]
        for column, kind in {"E": "explanation", "A": "actual", "rating": "style"}.items():
            given = ratings[ratings["kind"] == kind].set_index("exposure")["value"]
            trials[column] = trials["exposure"].map(given).astype(float)
        cited = self.citations.set_index("exposure")["evidence"].map(_count_cited)
        return trials.assign(gap=trials["E"] - trials["A"], cited=trials["exposure"].map(cited).astype(float))


def _count_cited(evidence: str) -> int:
    return sum(reason.get("count", 0) for reason in json.loads(evidence or "[]"))


def card_traits(protocol: Protocol) -> list[str]:
    """Only the ExplORe paper's figures need them all, and each costs time over a million cards."""
    return CARD_TRAITS if follows_explore(protocol) else ["participant", "period", "explanation_kind", "display"]


def further_tables(protocol: Protocol) -> dict[str, list[str]]:
    """The tables that only some designs need, with their columns."""
    tables = {"exposures": CARD_PLACE} if protocol.card_factors else {}
    if any(isinstance(step, Reading) and step.items for step in protocol.steps_of(Asking)):
        tables["article_answers"] = [*ANSWER, "exposure", "period", "condition"]
    if any(phase.record_areas for phase in protocol.phases):
        tables |= GAZE_TABLES
    if protocol.steps_of(DailyQuestions):
        tables["daily_answers"] = [*ANSWER, "period", "condition", "day"]
    if protocol.steps_of(TrialSeries):
        tables["trials"] = [*TRIAL, "side", "preferred", "answered_at"]
        tables["trial_answers"] = [*ANSWER, *TRIAL[2:]]
    return tables


def level_columns(protocol: Protocol, table: str) -> list[str]:
    """Those of the card factors, in the tables that are read with them."""
    return [factor.name for factor in protocol.card_factors] if table in ("exposures", "trials") else []


def citing_steps(protocol: Protocol) -> list[str]:
    return [step.name for step in protocol.steps_of(StyleRating)]
