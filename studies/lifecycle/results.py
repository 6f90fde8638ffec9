"""From a cohort to the tables that its analysis reads."""

from dataclasses import replace
from typing import TYPE_CHECKING

from django.db.models import Count, Q

from studies.exports.snapshot import snapshot_of
from studies.exports.tables import TABLES
from studies.exports.tables.schema import Column, Table
from studies.models import Cohort

if TYPE_CHECKING:
    from studies.analysis.data import StudyData


def load(cohort: Cohort) -> "StudyData":
    """The exported tables, from one snapshot."""
    from studies.analysis.data import CARD_TRAITS, COLUMNS, StudyData
    from studies.exports.tables.reading import frame

    with snapshot_of(cohort) as snapshot:
        tables = {name: frame(snapshot, TABLES[name], columns) for name, columns in COLUMNS.items()}
        return StudyData(
            snapshot.protocol,
            cards=frame(snapshot, _counted_cards(CARD_TRAITS), [*CARD_TRAITS, "cards", "clicks"]),
            **tables,
        )


def _counted_cards(traits: list[str]) -> Table:
    """The database counts like exposures, which is several times quicker than reading a million."""
    exposures = TABLES["exposures"]
    # Read as stored: a cast would be one more expression to group by.
    as_stored = [replace(each, derive=each.derive or (lambda _, values: values)) for each in exposures.columns]
    columns = [column for column in as_stored if column.name in traits]
    fields = [str(column.sources[0]) for column in columns]
    counts = {"cards": Count("*"), "clicks": Count("click", filter=Q(click__late=False))}
    return replace(
        exposures,
        rows=lambda cohort: exposures.rows(cohort).order_by().values(*fields).annotate(**counts),
        own_columns=(*columns, *(Column(name, "integer", name) for name in counts)),
    )
