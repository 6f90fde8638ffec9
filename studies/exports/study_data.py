"""From a snapshot to the tables that the analysis reads."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Aggregate, Count, Q, QuerySet, Sum, TextField

from studies.analysis.contrasts import follows_explore
from studies.analysis.data import (
    CARD_PLACE,
    CARD_TRAITS,
    CITATIONS,
    COLUMNS,
    StudyData,
    card_traits,
    citing_steps,
    further_tables,
    level_columns,
)
from studies.exports.snapshot import Snapshot
from studies.exports.tables import TABLES
from studies.exports.tables.reading import read_table
from studies.exports.tables.schema import Column, Table
from studies.models import Article, Cohort
from studies.protocol import Protocol

STEP_KEY, STEP_TOTALS = ["participant", "step"], ["cards", "popup_opens"]
LISTED = {"exposure": "id", "article": "article_id", "slot": "slot"}
LEVEL = "level of {}"  # a factor may have the name of a card's trait


class CommaSeparated(Aggregate):
    """A group's whole numbers as one text. All such lists in one query have their rows in the same order."""

    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ',')")


def study_data(snapshot: Snapshot, *, with_cards: bool = True) -> StudyData:
    """Leaving out the cards saves most of the work, and is enough for the outcomes table."""
    protocol = snapshot.protocol
    wanted = COLUMNS | further_tables(protocol)
    wanted.pop("exposures", None)
    tables = {
        "cards": pd.DataFrame(columns=[*CARD_TRAITS, "cards", "clicks"]),
        "articles": read_table(snapshot, replace(TABLES["articles"], rows=_opened_articles), wanted.pop("articles")),
    }
    if with_cards:
        # One pass over the exposures gives the steps' totals too.
        counted = _counted_cards(protocol)
        cards = read_table(snapshot, counted, [column.name for column in counted.own_columns])
        if levels := level_columns(protocol, "exposures"):
            tables["exposures"] = _single_cards(cards, levels)
            cards = cards.drop(columns=[*LISTED, *map(LEVEL.format, levels)])
        steps = read_table(snapshot, TABLES["steps"], [name for name in wanted.pop("steps") if name not in STEP_TOTALS])
        steps = steps.join(cards.groupby(STEP_KEY)[STEP_TOTALS].sum(), on=STEP_KEY)
        steps[STEP_TOTALS] = steps[STEP_TOTALS].fillna(0).astype("int64")
        tables |= {"cards": cards.drop(columns=["step", "popup_opens"]), "steps": steps}
    for name, columns in wanted.items():
        levels = level_columns(protocol, name)
        table = TABLES[name].of(protocol) if levels else TABLES[name]
        tables[name] = read_table(snapshot, table, [*columns, *levels])
    if citing := citing_steps(protocol):
        exposures = TABLES["exposures"]
        trials = replace(exposures, rows=lambda cohort: exposures.rows(cohort).filter(step__in=citing))
        tables["citations"] = read_table(snapshot, trials, CITATIONS)
    return StudyData(protocol, **tables)


def _counted_cards(protocol: Protocol) -> Table:
    """Exposures grouped by their traits and counted, which is several times quicker than reading a million.

    With a card factor they are grouped by their levels too, and each group's row lists its ids, articles and slots.
    """
    exposures, traits = TABLES["exposures"], [*card_traits(protocol), "step"]
    stored = [column for column in exposures.columns if column.name in traits]
    totals: dict[str, Aggregate] = {"cards": Count("*"), "popup_opens": Sum("popup_opens")}
    if follows_explore(protocol):
        totals["clicks"] = Count("click", filter=Q(click__late=False))
    columns = [*map(_as_stored, stored), *(Column(name, "integer", name, f"total_{name}") for name in totals)]
    if levels := level_columns(protocol, "exposures"):
        factors = (each for each in exposures.of(protocol).columns if each.name in levels)
        columns += [replace(each, name=LEVEL.format(each.name)) for each in factors]
        columns += [_as_stored(Column(name, "string", name, f"total_{name}")) for name in LISTED]
        totals |= {name: CommaSeparated(field) for name, field in LISTED.items()}
    fields = [str(column.sources[0]) for column in stored]
    named = {f"total_{name}": total for name, total in totals.items()}
    return replace(
        exposures,
        rows=lambda cohort: exposures.rows(cohort).order_by().values(*fields).annotate(**named),
        own_columns=tuple(columns),
    )


def _as_stored(column: Column) -> Column:
    """A cast would be one more expression to group by."""
    return replace(column, derive=column.derive or (lambda _, values: values))


def _single_cards(counted: pd.DataFrame, levels: list[str]) -> pd.DataFrame:
    """Those of the analysed phases one by one, each person's in the order in which they were placed."""
    alike = counted[counted["period"].notna()].sort_values("participant")
    listed = {name: np.fromstring(",".join(alike[name]), dtype=np.int64, sep=",") for name in LISTED}
    row = np.repeat(np.arange(len(alike)), alike["cards"])
    person, ids = pd.factorize(alike["participant"])[0][row], listed["exposure"]
    by_person_then_id = person * (ids.max(initial=0) + 1) + ids  # one key sorts quicker than lexsort's two
    order = np.argsort(by_person_then_id, kind="stable")
    shared = alike[["participant", "step", "period"]].assign(**{name: alike[LEVEL.format(name)] for name in levels})
    cards = shared.take(row[order]).reset_index(drop=True)
    return cards.assign(**{name: values[order] for name, values in listed.items()})[[*CARD_PLACE, *levels]]


def _opened_articles(cohort: Cohort) -> QuerySet[Article]:
    """No measure asks about the others, and finding those would take a second pass over the exposures."""
    return Article.objects.filter(id__in=cohort.clicks.values("article_id")).order_by("id")
