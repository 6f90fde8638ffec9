"""Each outcome of the reading phases, compared between conditions, and the checks on the primary one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from studies.analysis.abba import Crossover, crossover
from studies.analysis.comparison import Comparison, compare_all
from studies.analysis.contrasts import Contrast, conditions_of, contrasts_of, measured_periods
from studies.analysis.data import StudyData
from studies.analysis.estimates import Estimate, number, one_sample
from studies.analysis.measures import Measure
from studies.analysis.phases import COMPLETED, LEFT

KEYS = ["participant", "period"]


@dataclass(frozen=True)
class Cell:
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
    cells: list[Cell]


@dataclass(frozen=True)
class Attrition:
    group: str
    analysed: int
    left: int


@dataclass(frozen=True)
class Checks:
    """What stands beside the headline, since the condition itself may drive people away."""

    completers: list[Comparison]
    first_period: list[Comparison]
    crossover: Crossover | None
    attrition: list[Attrition]
    attrition_p: float | None


@dataclass(frozen=True)
class PopUps:
    condition: str
    participants: int
    openers: int
    opens: int
    cards: int


def values_of(data: StudyData, phases: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """The analysed phases, each with its `value`. Only a count is 0 where nothing happened; a mean is missing."""
    clicks = data.clicks[~data.clicks["late"]]
    match measure.name:
        case "articles-opened" | "click-rate":
            found = clicks.groupby(KEYS).size().astype(float)
        case "reading-time":
            found = clicks.groupby(KEYS)["active_ms"].mean() / 1000
        case "time-to-choose":
            seconds = (clicks["time"] - clicks["shown_at"]).dt.total_seconds().clip(lower=0)
            found = clicks.assign(seconds=seconds).groupby(KEYS)["seconds"].mean()
        case "article-rating":
            found = data.ratings[data.ratings["exposure"].isin(clicks["exposure"])].groupby(KEYS)["value"].mean()
        case _:
            found = data.answers[data.answers["scale"] == measure.scale].groupby(KEYS)["score"].mean()
    rows = phases[phases["analysed"]]
    value = found.astype(float).reindex(pd.MultiIndex.from_frame(rows[KEYS])).to_numpy()
    if measure.name in ("articles-opened", "click-rate"):
        value = np.nan_to_num(value)
    if measure.name == "click-rate":
        value = 100 * value / rows["cards"].where(rows["cards"] > 0).to_numpy()
    return rows.assign(value=value)


def contrasts_for(data: StudyData, measure: Measure) -> list[Contrast]:
    return contrasts_of(data.protocol, measured_periods(data.protocol, measure.name, measure.scale))


def outcome_of(data: StudyData, values: pd.DataFrame, measure: Measure, *, permute: bool = False) -> Outcome:
    log = measure.loggable and data.protocol.analysis.log_scale
    comparisons = compare_all(values, contrasts_for(data, measure), log=log, ratio=measure.ratio, permute=permute)
    found = {key: rows for key, rows in values.dropna(subset="value").groupby(["group", "period"])["value"]}  # noqa: C416
    cells = [
        Cell(group.name, period, condition, one_sample(some), number(some.std()), number(some.median()))
        for group in data.protocol.groups
        for period, condition in enumerate(group.order, 1)
        if (some := found.get((group.name, period))) is not None
    ]
    return Outcome(measure, log, comparisons, cells)


def checks_on(data: StudyData, phases: pd.DataFrame, values: pd.DataFrame, outcome: Outcome) -> Checks:
    protocol, measure = data.protocol, outcome.measure
    contrasts, periods = contrasts_for(data, measure), measured_periods(protocol, measure.name, measure.scale)
    incomplete = phases.loc[phases["state"] != COMPLETED, "participant"]
    completers = values[~values["participant"].isin(incomplete)]
    first = contrasts_of(protocol, [1]) if len(periods) > 1 and periods[0] == 1 else []
    first = [contrast for contrast in first if contrast.method == "between"]
    names, orders = conditions_of(protocol), {tuple(group.order) for group in protocol.groups}
    swap = None
    if len(names) == len(periods) == 2 and orders == {tuple(names), tuple(reversed(names))}:
        scaled = np.log1p(values["value"]) if outcome.log else values["value"]
        swap = crossover(values.assign(outcome=scaled), treatment=names[1], control=names[0])
    left = (values["state"] == LEFT).groupby([values["group"], values["participant"]]).any()
    by_group = left.groupby("group").agg(["size", "sum"]).reindex([g.name for g in protocol.groups], fill_value=0)
    attrition = [Attrition(str(group), int(n), int(gone)) for group, n, gone in by_group.itertuples()]
    return Checks(
        compare_all(completers, contrasts, log=outcome.log, ratio=measure.ratio),
        compare_all(values, first, log=outcome.log, ratio=measure.ratio),
        swap,
        attrition,
        _attrition_p(attrition),
    )


def contributors(values: pd.DataFrame, contrasts: list[Contrast]) -> set[str]:
    """Those who enter at least one comparison; with a single condition, those with any value."""
    rows = values.dropna(subset="value")
    found = set() if contrasts else set(rows["participant"])
    for contrast in contrasts:
        some = rows[rows["period"].isin(contrast.periods)]
        ours, theirs = (
            set(some.loc[some["condition"] == name, "participant"]) for name in (contrast.treatment, contrast.control)
        )
        found |= ours | theirs if contrast.method == "between" else ours & theirs
    return found


def popups_of(data: StudyData, phases: pd.DataFrame) -> list[PopUps]:
    seen = phases[phases["analysed"] & (phases["cards"] > 0)]
    rows = seen.merge(data.steps[["participant", "step", "popup_opens"]], on=["participant", "step"])
    found = []
    for condition in map(data.protocol.condition, conditions_of(data.protocol)):
        if condition.placement == "pop-up" and condition.show != "none":
            some = rows[rows["condition"] == condition.name]
            opens = some.groupby("participant")["popup_opens"].sum()
            totals = int((opens > 0).sum()), int(opens.sum()), int(some["cards"].sum())
            found.append(PopUps(condition.name, len(opens), *totals))
    return found


def _attrition_p(attrition: list[Attrition]) -> float | None:
    """Fisher's exact test; by seeded Monte Carlo beyond two groups."""
    table = np.array([[each.left, each.analysed - each.left] for each in attrition if each.analysed])
    if len(table) < 2 or not table.sum(axis=0).all():
        return None
    method = stats.MonteCarloMethod(rng=np.random.default_rng(0)) if len(table) > 2 else None
    return float(np.squeeze(stats.fisher_exact(table, method=method).pvalue))
