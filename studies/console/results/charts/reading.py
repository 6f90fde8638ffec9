"""Charts of the reading phases."""

from collections.abc import Callable, Sequence

from studies.analysis.comparison import Comparison
from studies.analysis.contrasts import conditions_of
from studies.analysis.estimates import Estimate
from studies.analysis.outcomes import Checks, Outcome
from studies.analysis.precision import Precision, Rate
from studies.analysis.results import MainResult, Results
from studies.analysis.writeup.document import label_of
from studies.analysis.writeup.experiment import analyses
from studies.analysis.writeup.precision import kind_label
from studies.console.charting import Json, figure, text
from studies.console.results.charts.figure import (
    Chart,
    around_zero,
    categories,
    condition_colours,
    error_bars,
    forest,
)
from studies.protocol import Protocol
from studies.protocol.styles import style_of

PERCENT = {"title": "Clicks ÷ cards shown", "tickformat": "~%", "rangemode": "tozero"}
GROUP_WIDTH = 0.76  # of its bars together, where groups are 1 apart
FEWEST_CARDS = 20  # a point with fewer would swamp the chart with noise; the table keeps it


def charts(main: MainResult) -> dict[str, list[Chart]]:
    protocol, outcome = main.protocol, main.primary
    if not outcome or not main.checks:
        return {}
    return {"outcome": [_means(protocol, outcome)], "checks": _checks(protocol, outcome, main.checks)}


def precision_charts(results: Results) -> dict[str, list[Chart]]:
    return _precision(results.protocol, results.precision) if results.precision else {}


def _means(protocol: Protocol, outcome: Outcome) -> Chart:
    data, colours = list[Json](), condition_colours(protocol)
    groups = [group.name for group in protocol.groups]
    for condition, colour in colours.items():
        for period in range(1, len(protocol.phases) + 1):
            cells = [cell for cell in outcome.cells if (cell.condition, cell.period) == (condition, period)]
            width = GROUP_WIDTH / len(protocol.phases)
            bars = {
                "type": "bar",
                "name": text(label_of(protocol, condition)),
                "showlegend": all(each["legendgroup"] != condition for each in data),
                "legendgroup": condition,
                "x": [groups.index(cell.group) - GROUP_WIDTH / 2 + width * (period - 0.5) for cell in cells],
                "y": [cell.mean.estimate for cell in cells],
                "width": width * 0.92,
                "error_y": error_bars([cell.mean for cell in cells]),
                "marker": {"color": colour},
                "hovertemplate": f"Period {period}: %{{y:.2f}}<extra></extra>",
            }
            if cells:
                data.append(bars)
    x = categories(groups, 16) | {"title": "Group, with its periods in order"}
    y = {"title": f"Mean ({outcome.measure.unit_of_a_mean})", "rangemode": "tozero"}
    title = f"{outcome.measure.label} by group and period, with 95% intervals"
    return Chart(title, figure(data, x=x, y=y, height=320, barmode="overlay"), "full")


def _checks(protocol: Protocol, outcome: Outcome, checks: Checks) -> list[Chart]:
    basis = outcome.comparisons[0].basis if outcome.comparisons else None
    rows = [row for row in analyses(outcome, checks) if row.comparison.difference.p is not None]
    rows = [row for row in rows if row.comparison.basis == basis]  # one axis cannot hold a ratio and a difference
    rows.sort(key=lambda row: conditions_of(protocol).index(row.comparison.treatment))
    if not rows:
        return []
    several = len(outcome.comparisons) > 1
    labels = [f"{label_of(protocol, each.treatment)}: {name.lower()}" if several else name for name, each in rows]
    colours = [condition_colours(protocol)[each.treatment] for _, each in rows]
    if basis == "lift":
        x = around_zero("Change in the mean") | {"tickformat": "+.0%", "hoverformat": "+.1%"}
    else:
        x = around_zero("Difference in log(1 + x)" if outcome.log else f"Difference ({outcome.measure.unit})")
    drawn = forest(labels, [_as_quoted(each) for _, each in rows], colours, x)
    return [Chart("Against the control, with 95% intervals", drawn, "full")]


def _as_quoted(comparison: Comparison) -> Estimate:
    lift = comparison.lift
    if comparison.basis == "lift" and lift:
        return Estimate(comparison.difference.n, lift.estimate, low=lift.low, high=lift.high)
    return comparison.difference


def _precision(protocol: Protocol, precision: Precision) -> dict[str, list[Chart]]:
    colours = condition_colours(protocol)
    conditions = [(name, label_of(protocol, name), colour) for name, colour in colours.items()]
    common = [rate for rate in precision.by_kind if rate.cards >= FEWEST_CARDS]
    kinds = [(kind, kind_label(kind), style_of(kind).colour) for kind in sorted({r.kind or "" for r in common})]
    last = max((rate.rank or 0 for rate in precision.by_rank if rate.cards >= FEWEST_CARDS), default=0)
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": text(label),
            "x": [rate.rank for rate in rates],
            "y": [rate.precision if rate.cards >= FEWEST_CARDS else None for rate in rates],
            "customdata": [rate.cards for rate in rates],
            "line": {"color": colour},
            "hovertemplate": "Rank %{x}: %{y:.1%} of %{customdata:,} cards<extra></extra>",
        }
        for name, label, colour in conditions
        if (rates := [rate for rate in precision.by_rank if rate.condition == name and (rate.rank or 0) <= last])
    ]
    by_rank = figure(lines, x={"title": "Rank in the ranker’s list", "showgrid": False, "tickformat": "d"}, y=PERCENT)
    by_group = _bars(protocol, precision.by_group, conditions, lambda rate: rate.condition)
    by_kind = _bars(protocol, common, kinds, lambda rate: rate.kind)
    enough = f"{FEWEST_CARDS} cards or more"
    return {
        "precision": [Chart("Precision in each group", by_group, "full")],
        "ranks": [Chart(f"Precision at ranks with {enough}", by_rank, "full")] if lines else [],
        "kinds": [Chart(f"Precision of kinds shown on {enough}", by_kind, "full")] if common else [],
    }


def _bars(
    protocol: Protocol, rates: list[Rate], series: Sequence[tuple[str, str, str]], key: Callable[[Rate], str | None]
) -> Json:
    groups, data = [group.name for group in protocol.groups], []
    for name, label, colour in series:
        cells = [[rate for rate in rates if rate.group == group and key(rate) == name] for group in groups]
        cards = [sum(rate.cards for rate in cell) for cell in cells]
        data.append(
            {
                "type": "bar",
                "name": text(label),
                "y": [sum(r.clicks for r in cell) / n if n else None for cell, n in zip(cells, cards, strict=True)],
                "customdata": cards,
                "marker": {"color": colour},
                "texttemplate": "%{y:.1%}",
                "textposition": "outside",
                "cliponaxis": False,
                "hovertemplate": "%{y:.1%} of %{customdata:,} cards<extra></extra>",
            }
        )
    x = categories(groups, 16) | {"title": "Group"}
    return figure(data, x=x, y=PERCENT, bargap=0.3, bargroupgap=0.06, showlegend=True)
