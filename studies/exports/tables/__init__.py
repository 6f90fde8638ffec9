"""The tidy tables. Importing this does not import pandas."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from studies.exports.snapshot import snapshot_of
from studies.exports.tables import events, people, setting
from studies.models import Cohort

if TYPE_CHECKING:
    import pandas as pd

TABLES = {
    table.name: table
    for table in (
        setting.STUDY,
        people.PARTICIPANTS,
        people.ASSIGNMENTS,
        people.STEPS,
        events.EXPOSURES,
        events.CLICKS,
        events.RATINGS,
        people.ANSWERS,
        events.AREAS,
        setting.ARTICLES,
        setting.BACKGROUND,
    )
}


def frames(cohort: Cohort, wanted: Mapping[str, Sequence[str] | None] | None = None) -> "dict[str, pd.DataFrame]":
    """The exported tables, from one snapshot. `wanted` names tables, each with its columns or None for all of them."""
    import pandas as pd

    from studies.exports.tables.reading import batches

    loaded = {}
    with snapshot_of(cohort) as snapshot:
        for name, names in (dict.fromkeys(TABLES) if wanted is None else wanted).items():
            declared = {column.name: column for column in TABLES[name].columns}
            columns = [declared[each] for each in names or declared]
            loaded[name] = pd.concat(batches(snapshot, TABLES[name].rows(cohort), columns), ignore_index=True)
    return loaded
