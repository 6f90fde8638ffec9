"""Everything that a study's design and data allow to be said."""

import json
from dataclasses import dataclass, replace
from datetime import datetime

import pandas as pd

from studies.analysis.data import StudyData
from studies.analysis.estimates import finite
from studies.analysis.exclusions import is_kept, minutes_taken
from studies.analysis.exploring import Attempt, replanned
from studies.analysis.factorial.findings import Findings, findings_of
from studies.analysis.factorial.rating_tasks import task_findings_of
from studies.analysis.favourites import Favourites, favourites_of
from studies.analysis.flow import Flow, flow_of
from studies.analysis.matrices import Numbers
from studies.analysis.measures import lining_up_checks, pace_measure, primary_measure, secondary_measures, style_columns
from studies.analysis.measures.styles import RATING_TASKS, Quantity
from studies.analysis.outcomes import Checks, Comparer, Outcome, PopUps, popups_of, staying_in
from studies.analysis.paired import Paired, paired_of
from studies.analysis.phases import UNFINISHED
from studies.analysis.precision import Precision, precision_of
from studies.analysis.questionnaires import Survey, surveys_of
from studies.analysis.shown import Shown, shown_in
from studies.analysis.staying import Staying
from studies.analysis.table import outcome_table
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, StyleRating


@dataclass(frozen=True)
class Source:
    slug: str
    cohort: str  # real, pilot or simulated
    note: str
    state: str
    version: int
    snapshot_at: datetime
    median_minutes: float | None
    looks: int | None  # at the effects while the study ran; None in an export from before they were counted
    opened_hash: str
    documented_hash: str
    amendments: dict[str, list[str]]


@dataclass(frozen=True)
class Tracking:
    """Of the participants who have gaze in an analysed phase."""

    participants: int
    not_checked: dict[str, int]  # by the subject of the check, such as “clocks”


@dataclass(frozen=True)
class MainResult:
    """The answer to a plan's question about conditions or factors. A part that the design has no use for is None."""

    protocol: Protocol
    primary: Outcome | None  # each condition against the control
    checks: Checks | None
    factorial: Findings | None  # in their place, for a design with more to it
    seconds_per_article: dict[str, float]  # by condition, beside a factorial count under a clock


@dataclass(frozen=True)
class Exploration(MainResult):
    """Its protocol has the plan that was tried."""

    attempt: Attempt


@dataclass(frozen=True)
class Results(MainResult):
    source: Source
    flow: Flow
    staying: list[Staying]
    secondary: list[Outcome]
    shown: list[Shown]
    popups: list[PopUps]
    tracking: Tracking | None
    precision: Precision | None
    paired: list[Paired]
    favourites: list[Favourites]
    task_by_factor: Findings | None
    surveys: list[Survey]
    exploratory: Exploration | None


def analyze(data: StudyData, attempt: Attempt | None = None) -> Results:
    """Runs the analysis that the study's protocol plans.

    Args:
        data: A study's tables, as `read_export` gives them.
        attempt: Another outcome or moderator to try beside the planned ones. It is reported as exploratory.

    Raises:
        CannotExplore: The design does not allow the attempt.
    """
    protocol, people = data.protocol, data.participants
    table = outcome_table(data)
    main = _main(data, table)
    others = secondary_measures(protocol) if protocol.phases and not main.factorial else []
    secondary = [Comparer(protocol, each).outcome(table) for each in others]
    return Results(
        **vars(main),
        source=_source(data),
        flow=_flow(data, table, main),
        staying=staying_in(protocol, table),
        secondary=[outcome for outcome in secondary if outcome.cells],
        shown=shown_in(data, table),
        popups=popups_of(data, table),
        tracking=_tracking(protocol, table),
        precision=precision_of(data, table),
        paired=[_paired(data, table, step) for step in protocol.steps_of(PairedRating)],
        favourites=[_favourites(data, table, step) for step in protocol.steps_of(StyleRating)],
        task_by_factor=task_findings_of(protocol, table),
        surveys=surveys_of(data, set(people.loc[is_kept(protocol.analysis, people), "participant"])),
        exploratory=_explored(data, attempt) if attempt else None,
    )


def _main(data: StudyData, table: pd.DataFrame) -> MainResult:
    protocol, measure = data.protocol, primary_measure(data.protocol)
    if findings := findings_of(data, table):
        pace = pace_measure(protocol, measure) if measure else None
        seconds = table.groupby("condition")[pace.column].mean().dropna() if pace else pd.Series()
        return MainResult(protocol, None, None, findings, {str(name): float(mean) for name, mean in seconds.items()})
    if not measure or not protocol.phases:
        return MainResult(protocol, None, None, None, {})
    comparer = Comparer(protocol, measure)
    return MainResult(protocol, comparer.outcome(table, permute=True), comparer.checks(table), None, {})


def _explored(data: StudyData, attempt: Attempt) -> Exploration:
    data = replace(data, protocol=replanned(data.protocol, attempt))
    return Exploration(**vars(_main(data, outcome_table(data))), attempt=attempt)


def _tracking(protocol: Protocol, table: pd.DataFrame) -> Tracking | None:
    subjects = {check.column: check.subject for check in lining_up_checks(protocol)}
    if not set(subjects) <= set(table.columns):
        return None
    checked = table.groupby("participant")[list(subjects)].min().dropna()
    return Tracking(len(checked), {subject: int((checked[column] == 0).sum()) for column, subject in subjects.items()})


def _by_style(data: StudyData, table: pd.DataFrame, step: str, quantity: Quantity) -> dict[str, Numbers]:
    columns = style_columns(data.protocol, step, quantity)
    return {style: table[column].to_numpy(dtype=float) for style, column in columns.items()}


def _raters(data: StudyData, table: pd.DataFrame, step: str) -> set[str]:
    columns = style_columns(data.protocol, step, "gap") or style_columns(data.protocol, step, "rating")
    return set(table.loc[table[list(columns.values())].notna().any(axis=1), "participant"])


def _short_of_trials(data: StudyData, table: pd.DataFrame, step: str) -> int:
    kept = table.loc[table["analysed"], "participant"]
    steps = data.steps[(data.steps["step"] == step) & data.steps["participant"].isin(kept)]
    return int((steps["trials_drawn"] < steps["trials_planned"]).sum())


def _paired(data: StudyData, table: pd.DataFrame, step: PairedRating) -> Paired:
    trials = data.rating_trials.dropna(subset="gap")
    trials = trials[(trials["step"] == step.name) & trials["participant"].isin(_raters(data, table, step.name))]
    gaps, margin = _by_style(data, table, step.name, "gap"), data.protocol.analysis.equivalence_margin
    return paired_of(trials, gaps, step, margin, _short_of_trials(data, table, step.name))


def _favourites(data: StudyData, table: pd.DataFrame, step: StyleRating) -> Favourites:
    ratings, cited = _by_style(data, table, step.name, "rating"), _by_style(data, table, step.name, "cited")
    return favourites_of(step.name, len(step.labels), ratings, cited, _short_of_trials(data, table, step.name))


def _flow(data: StudyData, table: pd.DataFrame, main: MainResult) -> Flow:
    protocol, steps = data.protocol, data.steps
    if kind := RATING_TASKS.get(protocol.analysis.outcome):
        task = next((step.name for step in protocol.steps if step.kind == kind), "")  # the headline's
        return flow_of(data, set(steps.loc[steps["step"] == task, "participant"]), (), _raters(data, table, task))
    if protocol.phases:
        saw_a_list = steps["step"].isin([phase.name for phase in protocol.phases]) & (steps["cards"] > 0)
        reached = set(steps.loc[saw_a_list, "participant"])
    else:
        reached = set(table.loc[table["analysed"], "participant"])
    unfinished = set(table.loc[table["phase_state"] == UNFINISHED, "participant"])
    if main.factorial:
        return flow_of(data, reached, unfinished, set(main.factorial.analysed))
    if main.primary:
        return flow_of(data, reached, unfinished, Comparer(protocol, main.primary.measure).contributors(table))
    measure = primary_measure(protocol)
    counted = table[measure.column].notna() if measure else table["analysed"]
    return flow_of(data, reached, unfinished, set(table.loc[counted, "participant"]))


def _source(data: StudyData) -> Source:
    minutes, looks = minutes_taken(data.participants).dropna(), data.fact("looks")
    return Source(
        slug=str(data.fact("slug")),
        cohort=str(data.fact("cohort")),
        note=str(data.fact("note")),
        state=str(data.fact("state")),
        version=int(data.fact("version")),
        snapshot_at=data.fact("snapshot_at").to_pydatetime(),
        median_minutes=finite(minutes.median()) if len(minutes) else None,
        looks=None if pd.isna(looks) else int(looks),
        opened_hash=data.fact("opened_hash") or "",
        documented_hash=data.fact("documented_hash") or "",
        amendments=json.loads(data.fact("amendments") or "{}"),
    )
