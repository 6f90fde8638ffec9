"""How a table is declared. The files, their labels, the codebook and the DataFrames all come from this."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from django.db.models import Expression, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from studies.exports.snapshot import Snapshot
from studies.models import Cohort
from studies.protocol import Factor, Protocol

if TYPE_CHECKING:
    import pandas as pd

Type = Literal["string", "integer", "number", "boolean", "datetime"]  # Frictionless's names
Source = str | Expression | Subquery
ValueLabels = Mapping[Any, str]


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    label: str  # Stata keeps only the first 80 characters
    source: Source | tuple[Source, ...] = ""  # a field's path or an expression; empty is the column's own name
    derive: Callable[..., Any] | None = None  # takes the snapshot and a Series for each source; gives the values
    optional: bool = False  # whether a number, truth value or time can be missing; text can always be empty
    values: ValueLabels | Callable[[Protocol], ValueLabels] = field(default_factory=dict)
    refers_to: str = ""  # the table whose key this is
    note: str = ""

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.source if isinstance(self.source, tuple) else (self.source or self.name,)

    def value_labels(self, protocol: Protocol) -> ValueLabels:
        if self.type == "boolean":
            return {0: "No", 1: "Yes"}
        return self.values(protocol) if callable(self.values) else self.values


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    key: tuple[str, ...]
    rows: "Callable[[Cohort], QuerySet[Any, Any]]"  # in a fixed order
    own_columns: tuple[Column, ...]
    filters: Mapping[str, str] = field(default_factory=dict)  # the field paths of step, group and time
    compute: "Callable[[Snapshot], pd.DataFrame] | None" = None  # for a table made from others, in place of a query
    study_columns: Callable[[Protocol], Iterable[Column]] | None = None  # such as one for each factor; see `of`

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.own_columns, COHORT)

    def of(self, protocol: Protocol) -> "Table":
        """With this study's columns after the fixed ones.

        If a factor has a fixed column's name, the fixed one becomes NAME_recorded. Any other column whose name is
        taken gains an underscore.
        """
        if self.study_columns is None:
            return self
        given = list(self.study_columns(protocol))
        factors = {factor.name for factor in protocol.factors}
        # A factor's column is the one that lists its levels; a link's parameter could have the same name.
        of_factors = {column.name for column in given if column.name in factors and column.values}
        reserved = {column.name for column in self.own_columns} - of_factors
        added = _distinct(given, taken=reserved | {COHORT.name})
        taken = {column.name for column in added}
        fixed = [_renamed(each, f"{each.name}_recorded") if each.name in taken else each for each in self.own_columns]
        return replace(self, own_columns=(*_distinct(fixed, taken), *added), study_columns=None)


def _distinct(columns: Iterable[Column], taken: set[str]) -> list[Column]:
    distinct, taken = [], set(taken)
    for column in columns:
        name = column.name
        while name in taken:
            name += "_"
        taken.add(name)
        distinct.append(_renamed(column, name))
    return distinct


def _renamed(column: Column, name: str) -> Column:
    return column if name == column.name else replace(column, name=name, source=column.sources)


COHORT = Column(
    "cohort",
    "string",
    "Whose data this is",
    (),
    lambda snapshot: snapshot.cohort.kind,
    values={"real": "Real participants", "pilot": "Pilot participants", "simulated": "Simulated: no real person"},
)


def looked_up(mapping: Callable[[Snapshot], Mapping[Any, Any]]) -> "Callable[[Snapshot, pd.Series[Any]], Any]":
    """A column's `derive` that looks its source up. What is not found is missing."""

    def derive(snapshot: Snapshot, keys: "pd.Series[Any]") -> Any:
        return list(map(mapping(snapshot).get, keys.tolist()))

    return derive


def joined_list(name: str, label: str) -> Column:
    """For a field that holds a JSON list."""

    def derive(snapshot: Snapshot, stored: "pd.Series[Any]") -> list[str]:
        return ["|".join(map(str, json.loads(text))) for text in stored]

    return Column(name, "string", f"{label}, joined by |", Cast(name, TextField()), derive)


def level_labels(factor: Factor) -> ValueLabels:
    return {level.name: level.label or level.name for level in factor.levels}


def participant(source: str = "participant_id") -> Column:
    codes = looked_up(lambda snapshot: snapshot.codes)
    return Column("participant", "string", "Participant's random code", source, codes, refers_to="participants")


def group_labels(protocol: Protocol) -> ValueLabels:
    return {group.name: group.name for group in protocol.groups}


def group(source: str = "participant_id") -> Column:
    groups = looked_up(lambda snapshot: snapshot.groups)
    return Column("group", "string", "Participant's group", source, groups, values=group_labels)


def step(prefix: str = "") -> Column:
    return Column("step", "string", "Step of the protocol", f"{prefix}step", values=step_labels)


def step_labels(protocol: Protocol) -> ValueLabels:
    return {step.name: step.name for step in protocol.steps}


def period(prefix: str = "", label: str = "Period, from 1; empty in a run-in and outside reading phases") -> Column:
    return Column("period", "integer", label, f"{prefix}period", optional=True)


def condition(prefix: str = "", label: str = "Condition; empty outside reading phases") -> Column:
    def labels(protocol: Protocol) -> ValueLabels:
        return {each.name: each.label or each.name for each in protocol.conditions}

    return Column("condition", "string", label, f"{prefix}condition", values=labels)


def version(prefix: str = "") -> Column:
    return Column("version", "integer", "Version of the protocol that the participant saw", f"{prefix}version")


def article(prefix: str = "") -> Column:
    return Column("article", "integer", "Article's id", f"{prefix}article_id", refers_to="articles")
