"""Everything that a study's design and data allow to be said."""

from dataclasses import dataclass
from datetime import datetime

import pandas as pd

from studies.analysis.data import StudyData
from studies.analysis.estimates import number
from studies.analysis.exclusions import exclusions, minutes_taken
from studies.analysis.flow import Flow, flow_of
from studies.analysis.measures import primary_measure, secondary_measures
from studies.analysis.outcomes import (
    Checks,
    Outcome,
    PopUps,
    checks_on,
    contrasts_for,
    contributors,
    outcome_of,
    popups_of,
    values_of,
)
from studies.analysis.phases import UNFINISHED, phase_table
from studies.analysis.precision import Precision, precision_of
from studies.analysis.questionnaires import Survey, surveys_of
from studies.analysis.ratings import Favourites, Paired, favourites_of, paired_of, paired_trials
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


@dataclass(frozen=True)
class Results:
    protocol: Protocol
    source: Source
    flow: Flow
    primary: Outcome | None  # None when the headline is about a rating task
    checks: Checks | None
    secondary: list[Outcome]
    popups: list[PopUps]
    precision: Precision | None
    paired: list[Paired]
    favourites: list[Favourites]
    surveys: list[Survey]


def analyze(data: StudyData) -> Results:
    protocol, people = data.protocol, data.participants
    phases = phase_table(protocol, data.study, people, data.steps)
    kept = people[(exclusions(protocol.analysis, people) == "").to_numpy()]
    ratings = data.ratings[data.ratings["participant"].isin(kept["participant"])]
    respondents = kept.loc[kept["status"] != "screened-out", "participant"]
    steps = data.steps[data.steps["participant"].isin(kept["participant"])]
    short = steps.loc[(steps["trials_drawn"] < steps["trials_planned"]).fillna(False), "step"].value_counts()

    primary = checks = None
    if measure := primary_measure(protocol):
        values = values_of(data, phases, measure)
        primary = outcome_of(data, values, measure, permute=True)
        checks = checks_on(data, phases, values, primary)
        reached = set(phases.loc[phases["cards"] > 0, "participant"])
        unfinished = set(phases.loc[phases["state"] == UNFINISHED, "participant"])
        flow = flow_of(data, reached, unfinished, contributors(values, contrasts_for(data, measure)))
    else:
        flow = _rating_flow(data, ratings)
    others = secondary_measures(protocol) if protocol.phases else []
    secondary = [outcome_of(data, values_of(data, phases, measure), measure) for measure in others]
    margin = protocol.analysis.equivalence_margin
    return Results(
        protocol=protocol,
        source=_source(data),
        flow=flow,
        primary=primary,
        checks=checks,
        secondary=[outcome for outcome in secondary if outcome.cells],
        popups=popups_of(data, phases),
        precision=precision_of(data, phases),
        paired=[paired_of(ratings, s, margin, int(short.get(s.name, 0))) for s in protocol.steps_of(PairedRating)],
        favourites=[favourites_of(ratings, s, int(short.get(s.name, 0))) for s in protocol.steps_of(StyleRating)],
        surveys=surveys_of(protocol, data.answers[data.answers["participant"].isin(respondents)]),
    )


def _rating_flow(data: StudyData, ratings: pd.DataFrame) -> Flow:
    """The headline is about the first task of its kind."""
    kind = "paired-rating" if data.protocol.analysis.outcome == "promotion" else "style-rating"
    name = next((step.name for step in data.protocol.steps if step.kind == kind), "")
    rated = paired_trials(ratings, name) if kind == "paired-rating" else ratings[ratings["step"] == name]
    reached = set(data.steps.loc[data.steps["step"] == name, "participant"])
    return flow_of(data, reached, (), set(rated["participant"]))


def _source(data: StudyData) -> Source:
    slug, cohort, note, state = (str(data.fact(name)) for name in ("slug", "cohort", "note", "state"))
    minutes = minutes_taken(data.participants).dropna()
    median = number(minutes.median()) if len(minutes) else None
    return Source(
        slug, cohort, note, state, int(data.fact("version")), data.fact("snapshot_at").to_pydatetime(), median
    )
