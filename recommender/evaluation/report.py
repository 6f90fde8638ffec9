"""One HTML file that needs no network, so its style and Plotly are written into it."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import Any

from recommender.evaluation.results import Comparison, Evaluation, Row
from recommender.evaluation.tables import LEGEND, TITLES, TextTable, heading, introduction, path_name, text_tables

COLOURS = ["#14394d", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#857f72"]
Figure = dict[str, Any]


def as_html(evaluation: Evaluation) -> str:
    from plotly.offline import get_plotlyjs

    title = escape(f"Rankers compared on {evaluation.log.name}")
    style = files("recommender.evaluation").joinpath("report.css").read_text(encoding="utf-8")
    sections = "".join(_section(comparison, evaluation.settings.cutoffs) for comparison in evaluation.comparisons)
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{style}</style><script>{get_plotlyjs()}</script></head>"
        f"<body><main><h1>{title}</h1>{_paragraphs([*introduction(evaluation), LEGEND])}{sections}</main></body></html>"
    )


def _section(comparison: Comparison, cutoffs: Sequence[int]) -> str:
    from plotly.io import to_html

    title, config = TITLES[comparison.protocol], {"displayModeBar": False, "responsive": True}
    tables = "".join(_table(table, title) for table in text_tables(comparison, cutoffs))
    charts = "".join(
        f"<figure><figcaption>{escape(caption)}</figcaption>"
        f"{to_html(figure, config, include_plotlyjs=False, full_html=False, div_id=f'{comparison.protocol}-{number}')}"
        "</figure>"
        for number, (caption, figure) in enumerate(_figures(comparison, max(cutoffs)))
    )
    about = _paragraphs([comparison.description, *comparison.notes])
    return f'<section><h2>{title}</h2>{about}<div class="charts">{charts}</div>{tables}</section>'


def _paragraphs(texts: Sequence[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def _table(table: TextTable, section: str) -> str:
    header = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in table.header)
    rows = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(f"<td>{escape(cell)}</td>" for cell in cells)}</tr>'
        for name, *cells in table.rows
    )
    return (
        f'<div class="scroll" role="region" tabindex="0" aria-label="{section}: {table.title}"><table>'
        f"<caption>{table.title}</caption><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _figures(comparison: Comparison, k: int) -> Iterator[tuple[str, Figure]]:
    methods, metric = comparison.methods, f"hit_rate@{k}"
    if not methods:
        return
    names = [row.method for row in methods]
    yield f"How often the next click is in the top {k}", _bars(methods, names, metric)
    yield "How much of the reader's evidence the explanations cite", _bars(methods, names, f"explain_coverage@{k}")
    if paths := [row for rows in comparison.paths.values() for row in rows]:
        yield "xPathSim's meta paths, alone and together", _bars(paths, list(map(path_name, paths)), metric)
    if len(methods[0].hit_rate_by_slice) > 1:
        yield "The leading methods over time", _lines(methods[: len(COLOURS)], metric)


def _bars(rows: Sequence[Row], names: Sequence[str], metric: str) -> Figure:
    estimates = [row.metrics[metric] for row in rows]
    intervals = {
        "array": [0 if e.high is None else e.high - e.mean for e in estimates],
        "arrayminus": [0 if e.low is None else e.mean - e.low for e in estimates],
        "color": "#1c1b19",
        "thickness": 1,
    }
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [e.mean for e in estimates],
        "y": [escape(name) for name in names],
        "error_x": intervals,
        "marker": {"color": "#7fa9bf"},
        "hovertemplate": "%{y}: %{x:.3f}<extra></extra>",
    }
    across = {"title": {"text": heading(metric)}}
    return _figure(
        [bars], 90 + 24 * len(rows), across, {"autorange": "reversed", "type": "category", "ticksuffix": " "}
    )


def _lines(rows: Sequence[Row], metric: str) -> Figure:
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": escape(row.method),
            "x": list(row.hit_rate_by_slice),
            "y": list(row.hit_rate_by_slice.values()),
            "line": {"color": COLOURS[number]},
            "marker": {"symbol": number, "size": 8},
        }
        for number, row in enumerate(rows)
    ]
    across = {"title": {"text": "Slice"}, "type": "category"}
    return _figure(lines, 340, across, {"title": {"text": heading(metric)}, "rangemode": "tozero"})


def _figure(data: list[Figure], height: int, across: Figure, up: Figure) -> Figure:
    axis = {"automargin": True, "fixedrange": True, "gridcolor": "#e8e4da"}
    layout = {
        "template": "none",
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "font": {"family": "system-ui, sans-serif", "size": 13},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "xaxis": axis | across,
        "yaxis": axis | up,
    }
    return {"data": data, "layout": layout}
