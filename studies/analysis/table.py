"""The outcomes table, from which results, power and the export's scripts all start."""

import pandas as pd

from studies.analysis.data import StudyData
from studies.analysis.exclusions import is_kept
from studies.analysis.measures import Measure, measures_of
from studies.analysis.measures.base import PHASE_KEY
from studies.analysis.phases import COMPLETED, LEFT, UNFINISHED, phase_table, with_closing_questions, with_standing

STATE_BY_STATUS = {"finished": COMPLETED, "active": UNFINISHED}


def outcome_table(data: StudyData) -> pd.DataFrame:
    """A row for each participant and analysed phase, with a column for each factor and each measure.

    An outcome is empty in a row that is not `analysed`. A study with no such phase has one row a person, as period 1.

    Args:
        data: A study's tables, as `read_export` gives them.
    """
    protocol = data.protocol
    phases = _phases(data) if protocol.phases else _people(data)
    table = phases[["participant", "group", "period", "step", "condition", "state", "analysed"]]
    table = table.rename(columns={"state": "phase_state"})
    columns = {measure.column: _column(data, phases, measure) for measure in measures_of(protocol)}
    return pd.concat([table, pd.DataFrame(_levels(data, phases) | columns, index=table.index)], axis=1)


def values_of(table: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """One measure's column as `value`, in the form that comparisons take."""
    columns = {name: table[name] for name in ("participant", "group", "period", "condition")}
    return pd.DataFrame(columns | {"value": table[measure.column]}, copy=False)


def _phases(data: StudyData) -> pd.DataFrame:
    if data.phases is None:
        phases = phase_table(data.protocol, data.study, data.participants, data.steps)
    else:
        phases = with_standing(data.protocol, data.participants, data.phases)
    return with_closing_questions(data, phases)


def _people(data: StudyData) -> pd.DataFrame:
    people = data.participants
    return people[["participant", "group"]].assign(
        period=1,
        step="",
        condition="",
        cards=0,
        state=[STATE_BY_STATUS.get(status, LEFT) for status in people["status"]],
        analysed=is_kept(data.protocol.analysis, people),
        stayed=float("nan"),
    )


def _levels(data: StudyData, phases: pd.DataFrame) -> "dict[str, pd.Series[str]]":
    protocol, columns = data.protocol, {}
    for factor in protocol.factors:
        if factor.varies == "between":
            by_group = {group.name: protocol.levels_of(group.name).get(factor.name, "") for group in protocol.groups}
            columns[factor.name] = phases["group"].map(by_group)
        elif factor.varies == "within":
            by_condition = {each.name: each.levels.get(factor.name, "") for each in protocol.conditions}
            columns[factor.name] = phases["condition"].map(by_condition)
    return columns


def _column(data: StudyData, phases: pd.DataFrame, measure: Measure) -> "pd.Series[float]":
    values = measure.values(data, phases).astype(float)
    if measure.baseline:
        return phases["participant"].map(values.droplevel("period")).astype(float)
    in_order = values.reindex(pd.MultiIndex.from_frame(phases[PHASE_KEY])).set_axis(phases.index)
    return in_order.where(phases["analysed"])
