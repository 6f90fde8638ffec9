"""The tidy tables. Importing this does not import pandas."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from studies.exports.snapshot import snapshot_of
from studies.exports.tables import derived, events, people, setting
from studies.exports.tables.schema import Table
from studies.models import Cohort
from studies.protocol import Protocol

if TYPE_CHECKING:
    import pandas as pd

TABLES = {
    table.name: table
    for table in (
        setting.STUDY,
        people.PARTICIPANTS,
        people.ASSIGNMENTS,
        people.STEPS,
        derived.PHASES,
        events.EXPOSURES,
        events.CLICKS,
        events.RATINGS,
        people.ANSWERS,
        events.AREAS,
        setting.ARTICLES,
        setting.REVISIONS,
        setting.BACKGROUND,
    )
}


def tables_of(protocol: Protocol) -> dict[str, Table]:
    """With the one whose columns are this study's own questions."""
    wide = derived.questionnaires(protocol)
    return TABLES | {wide.name: wide}


def frames(cohort: Cohort, wanted: Mapping[str, Sequence[str] | None] | None = None) -> "dict[str, pd.DataFrame]":
    """The exported tables, from one snapshot. `wanted` names tables, each with its columns or None for all of them."""
    from studies.exports.tables.reading import frame

    with snapshot_of(cohort) as snapshot:
        tables = tables_of(snapshot.protocol)
        chosen = dict.fromkeys(tables) if wanted is None else wanted
        return {name: frame(snapshot, tables[name], columns) for name, columns in chosen.items()}
