"""From a cohort to the tables that its analysis reads."""

from dataclasses import replace
from typing import TYPE_CHECKING

from django.db.models import Count, Q, Sum

from studies.exports.snapshot import snapshot_of
from studies.exports.tables import TABLES
from studies.exports.tables.schema import Column, Table
from studies.models import Cohort

if TYPE_CHECKING:
    from studies.analysis.data import StudyData

STEP_KEY, STEP_TOTALS = ["participant", "step"], ["cards", "popup_opens"]


def load(cohort: Cohort) -> "StudyData":
    """The exported tables, from one snapshot."""
    from studies.analysis.data import CARD_TRAITS, COLUMNS, StudyData
    from studies.exports.tables.reading import frame

    with snapshot_of(cohort) as snapshot:
        # Reading the exposures takes most of the time, so one pass gives the steps' totals too.
        cards = frame(snapshot, _counted_cards([*CARD_TRAITS, "step"]), [*CARD_TRAITS, "step", "clicks", *STEP_TOTALS])
        totals = cards.groupby(STEP_KEY)[STEP_TOTALS].sum()
        wanted = COLUMNS | {"steps": [name for name in COLUMNS["steps"] if name not in STEP_TOTALS]}
        tables = {name: frame(snapshot, TABLES[name], columns) for name, columns in wanted.items()}
        steps = tables.pop("steps").join(totals, on=STEP_KEY)
        steps[STEP_TOTALS] = steps[STEP_TOTALS].fillna(0).astype("int64")
        cards = cards.drop(columns=["step", "popup_opens"])
        return StudyData(snapshot.protocol, cards=cards, steps=steps[COLUMNS["steps"]], **tables)


def _counted_cards(traits: list[str]) -> Table:
    """The database counts like exposures, which is several times quicker than reading a million."""
    exposures = TABLES["exposures"]
    # Read as stored: a cast would be one more expression to group by.
    as_stored = [replace(each, derive=each.derive or (lambda _, values: values)) for each in exposures.columns]
    columns = [column for column in as_stored if column.name in traits]
    fields = [str(column.sources[0]) for column in columns]
    counts = {"cards": Count("*"), "clicks": Count("click", filter=Q(click__late=False)), "opens": Sum("popup_opens")}
    totals = [
        Column(name, "integer", name, source)
        for name, source in zip(("cards", "clicks", "popup_opens"), counts, strict=True)
    ]
    return replace(
        exposures,
        rows=lambda cohort: exposures.rows(cohort).order_by().values(*fields).annotate(**counts),
        own_columns=(*columns, *totals),
    )
