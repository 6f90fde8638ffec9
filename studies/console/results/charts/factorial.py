"""Estimated means, interaction and moderation plots, and a mediation's paths."""

from collections.abc import Iterator
from typing import Any

from studies.analysis.estimates import Estimate
from studies.analysis.factorial.findings import Effect, Findings, Mediated
from studies.analysis.factorial.indirect import Mediation
from studies.analysis.writeup.document import decimal, interval, p_phrase
from studies.analysis.writeup.factorial.sections import section_key
from studies.analysis.writeup.factorial.sentences import Factors, point_labels
from studies.console.charting import INK, WASH, Json, figure, text
from studies.console.results.charts.figure import TREATMENT_COLOURS, Chart, categories, error_bars
from studies.protocol.styles import BLUE, GREY

DODGE = 0.07  # so that neighbouring intervals do not cover each other
SYMBOLS = ("circle", "square", "diamond", "triangle-up")


def charts(findings: Findings) -> dict[str, list[Chart]]:
    found, factors = {}, findings.factors
    for analysis in findings.planned:
        # An interaction plot already shows both of its main effects.
        paired = [each for each in analysis.effects if len(each.factors) == 2 and each.means]
        plotted = paired or [each for each in analysis.effects if len(each.factors) == 1]
        found[section_key("results", analysis)] = list(_plots(plotted, factors))
        found[section_key("moderation", analysis)] = list(_plots(analysis.moderations, factors))
        found[section_key("mediation", analysis)] = [
            _paths(each, level, paths, factors)
            for each in analysis.mediations
            for level, paths in each.paths.items()
            if paths.indirect.estimate is not None
        ]
    return found


def _plots(effects: list[Effect], factors: Factors) -> Iterator[Chart]:
    """The last of a term's parts runs along the axis. If it has two, the first has a line for each level."""
    effects = [each for each in effects if any(mean.estimate.estimate is not None for mean in each.means)]
    for effect in effects:
        lines: dict[str, dict[str, Estimate]] = {}
        for mean in effect.means:
            *line, place = point_labels(effect, mean.at, factors)
            lines.setdefault("".join(line), {})[place] = mean.estimate
        colours = [GREY, *TREATMENT_COLOURS] if len(lines) > 1 else [BLUE]
        traces, middle = [], (len(lines) - 1) / 2
        for number, (name, means) in enumerate(lines.items()):
            colour, symbol = colours[number % len(colours)], SYMBOLS[number % len(SYMBOLS)]
            traces.append(_line(name, list(means.values()), (number - middle) * DODGE, colour, symbol, effect.logistic))
        names = [*effect.factors, *([effect.moderator.name] if effect.moderator else [])]
        x = categories(list(next(iter(lines.values()))), 14) | {"title": text(names[-1])}
        y = {"title": text(f"{effect.outcome.label} ({effect.outcome.unit.removeprefix('in ')})", 36)}
        y |= {"tickformat": ".0%"} if effect.logistic else {}
        title = f"Estimated means by {' and '.join(names)}, with 95% intervals"
        yield Chart(title, figure(traces, x=x, y=y), "full" if len(effects) == 1 else "half")


def _line(name: str, means: list[Estimate], shift: float, colour: str, symbol: str, is_share: bool) -> Json:
    return {
        "type": "scatter",
        "mode": "lines+markers" if name else "markers",
        "name": text(name),
        "x": [place + shift for place in range(len(means))],
        "y": [each.estimate for each in means],
        "error_y": error_bars(means, colour) | {"thickness": 2},
        "marker": {"color": colour, "size": 11, "symbol": symbol},
        "line": {"color": colour, "width": 2},
        "hovertemplate": f"%{{y:{'.1%' if is_share else '.2f'}}}<extra></extra>",
    }


def _paths(mediated: Mediated, level: str, paths: Mediation, factors: Factors) -> Chart:
    """A triangle. A path that is not clear is drawn thin and grey."""
    labels = factors[mediated.factor].labels
    boxes = [(0.15, 0.16, labels[level]), (0.5, 0.88, mediated.mediator.name), (0.85, 0.16, mediated.outcome.name)]
    notes = [_note(x, y, text(label[:60], 14), bgcolor=WASH, bordercolor=INK, borderpad=5) for x, y, label in boxes]
    arrows = [
        ("a", paths.a, (0.2, 0.36), (0.41, 0.74), (0.15, 0.6)),
        ("b", paths.b, (0.59, 0.74), (0.8, 0.36), (0.85, 0.6)),
        ("direct", paths.direct, (0.34, 0.16), (0.66, 0.16), (0.5, 0.28)),
    ]
    for name, path, (from_x, from_y), (x, y), place in arrows:
        weight = {"arrowcolor": BLUE, "arrowwidth": 2.5} if path.significant else {"arrowcolor": GREY, "arrowwidth": 1}
        notes.append(_note(x, y, "", showarrow=True, arrowhead=2, ax=from_x, ay=from_y, axref="x", ayref="y", **weight))
        notes.append(_note(*place, f"{name} = {decimal(path.estimate)}<br>{text(p_phrase(path.p))}"))
    hidden = {"visible": False, "range": [0, 1]}
    indirect = f"{decimal(paths.indirect.estimate, sign='+')} ({interval(paths.indirect)})"
    title = f"“{labels[level]}” against “{next(iter(labels.values()))}”: indirect effect {indirect}"
    return Chart(title, figure([], x=hidden, y=hidden, height=260, annotations=notes))


def _note(x: float, y: float, words: str, **style: Any) -> Json:
    return {"x": x, "y": y, "text": words, "showarrow": False, "font": {"size": 12}} | style
