"""Each outcome of the reading phases, compared between conditions, and the checks on the primary one."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from studies.analysis.abba import Crossover, crossover
from studies.analysis.comparison import Comparison, compare_all
from studies.analysis.contrasts import Contrast, conditions_of, contrasts_of, is_swap
from studies.analysis.data import StudyData
from studies.analysis.estimates import Estimate, finite, one_sample
from studies.analysis.measures import Measure, measure_named, pace_measure
from studies.analysis.phases import COMPLETED
from studies.analysis.staying import Staying, left_selectively, staying_of
from studies.analysis.table import values_of
from studies.protocol import Protocol


@dataclass(frozen=True)
class GroupPeriod:
    """The plain values of one group in one period."""

    group: str
    period: int
    condition: str
    mean: Estimate
    sd: float | None
    median: float | None


@dataclass(frozen=True)
class Outcome:
    measure: Measure
    log: bool
    comparisons: list[Comparison]
    cells: list[GroupPeriod]
    # Under a clock, for an outcome that taking longer lowers: the same comparisons of the time for each article.
    pace: list[Comparison] | None = None
    # By condition: the first period's comparison, where it does not confirm a difference that may come from who left.
    unconfirmed: dict[str, Comparison] = field(default_factory=dict)


@dataclass(frozen=True)
class Checks:
    """What stands beside the headline, since the condition itself may drive people away."""

    completers: list[Comparison]
    first_period: list[Comparison]
    crossover: Crossover | None


@dataclass(frozen=True)
class PopUps:
    condition: str
    participants: int
    openers: int
    opens: int
    cards: int


class Comparer:
    """How a protocol compares one measure. That is settled before any data, and holds for any outcomes table."""

    def __init__(self, protocol: Protocol, measure: Measure) -> None:
        self.protocol, self.measure = protocol, measure
        self.log = measure.is_logged(protocol)
        self.contrasts = contrasts_of(protocol, measure.periods(protocol))
        self.stayed = measure_named(protocol, "stayed")
        pace = pace_measure(protocol, measure)
        self.of_pace = Comparer(protocol, pace) if pace else None

    def compare(
        self, table: pd.DataFrame, contrasts: list[Contrast] | None = None, *, permute: bool = False
    ) -> list[Comparison]:
        chosen = self.contrasts if contrasts is None else contrasts
        values = values_of(table, self.measure)
        return compare_all(values, chosen, log=self.log, ratio=self.measure.loggable, permute=permute)

    def tests(self, table: pd.DataFrame, *, permute: bool = False) -> Outcome:
        """All that a headline needs."""
        pace = self.of_pace.compare(table) if self.of_pace else None
        comparisons = self.compare(table, permute=permute)
        return Outcome(self.measure, self.log, comparisons, [], pace, self._unconfirmed(table, comparisons))

    def _unconfirmed(self, table: pd.DataFrame, comparisons: list[Comparison]) -> dict[str, Comparison]:
        clear = [each for each in comparisons if each.method == "within" and each.difference.significant]
        if not clear or not self.stayed or self.stayed.column == self.measure.column:
            return {}
        values, stayed = values_of(table, self.measure), table[self.stayed.column].astype(float)
        signs = {
            each.treatment: _sign(each)
            for each in clear
            if left_selectively(values, stayed, [each.control, each.treatment])
        }
        if not signs:
            return {}
        unconfirmed = {}
        for first in self._first_period(table):
            confirms = first.difference.significant and _sign(first) == signs.get(first.treatment)
            if first.treatment in signs and not confirms:
                unconfirmed[first.treatment] = first
        return unconfirmed

    def _first_period(self, table: pd.DataFrame) -> list[Comparison]:
        periods = self.measure.periods(self.protocol)
        first = contrasts_of(self.protocol, [1]) if len(periods) > 1 and periods[0] == 1 else []
        return self.compare(table, [contrast for contrast in first if contrast.method == "between"])

    def outcome(self, table: pd.DataFrame, *, permute: bool = False) -> Outcome:
        present = table.dropna(subset=self.measure.column)
        found = dict(iter(present.groupby(["group", "period"])[self.measure.column]))
        cells = [
            GroupPeriod(group.name, period, condition, one_sample(some), finite(some.std()), finite(some.median()))
            for group in self.protocol.groups
            for period, condition in enumerate(group.order, 1)
            if (some := found.get((group.name, period))) is not None
        ]
        return replace(self.tests(table, permute=permute), cells=cells)

    def checks(self, table: pd.DataFrame) -> Checks:
        periods = self.measure.periods(self.protocol)
        incomplete = table.loc[table["phase_state"] != COMPLETED, "participant"]
        swap = None
        if is_swap(self.protocol) and len(periods) == 2:
            values, (control, treatment) = values_of(table, self.measure), conditions_of(self.protocol)
            scaled = np.log1p(values["value"]) if self.log else values["value"]
            swap = crossover(values.assign(outcome=scaled), treatment=treatment, control=control)
        return Checks(
            completers=self.compare(table[~table["participant"].isin(incomplete)]),
            first_period=self._first_period(table),
            crossover=swap,
        )

    def contributors(self, table: pd.DataFrame) -> set[str]:
        """Those who enter at least one comparison; with a single condition, those with any value."""
        rows = table.dropna(subset=self.measure.column)
        found = set() if self.contrasts else set(rows["participant"])
        for contrast in self.contrasts:
            some = rows[rows["period"].isin(contrast.periods)]
            treated = set(some.loc[some["condition"] == contrast.treatment, "participant"])
            untreated = set(some.loc[some["condition"] == contrast.control, "participant"])
            found |= treated | untreated if contrast.method == "between" else treated & untreated
        return found


def _sign(comparison: Comparison) -> float:
    return float(np.sign(comparison.difference.estimate or 0))


def staying_in(protocol: Protocol, table: pd.DataFrame) -> list[Staying]:
    stayed = measure_named(protocol, "stayed")
    return staying_of(values_of(table, stayed), conditions_of(protocol)) if stayed and protocol.phases else []


def popups_of(data: StudyData, table: pd.DataFrame) -> list[PopUps]:
    shown = table.loc[table["analysed"], ["participant", "step", "condition"]]
    rows = shown.merge(data.steps[["participant", "step", "cards", "popup_opens"]], on=["participant", "step"])
    found = []
    for condition in map(data.protocol.condition, conditions_of(data.protocol)):
        if condition.placement in ("pop-up", "on-hover") and condition.show != "none":
            some = rows[rows["condition"] == condition.name]
            opens = some.groupby("participant")["popup_opens"].sum()
            openers, cards = int((opens > 0).sum()), int(some["cards"].sum())
            found.append(PopUps(condition.name, len(opens), openers, int(opens.sum()), cards))
    return found
