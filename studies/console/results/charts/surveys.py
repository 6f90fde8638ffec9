"""Likert items as diverging stacked bars."""

from itertools import groupby

from studies.analysis.questionnaires import ItemResult
from studies.analysis.results import Results
from studies.analysis.writeup.document import label_of
from studies.analysis.writeup.people import item_text
from studies.console.results.charts.figure import INK, Chart, Json, figure, text
from studies.protocol import Protocol

LOW, MIDDLE, HIGH = (184, 84, 20), (214, 210, 200), (11, 90, 130)
ROW_PIXELS, WRAP = 22, 48


def charts(results: Results) -> dict[str, list[Chart]]:
    found = {}
    for survey in results.surveys:
        items = [item for item in survey.items if item.kind == "likert" and item.tallies]
        blocks = [list(block) for _, block in groupby(items, lambda item: item.options)]
        found[f"survey-{survey.step}"] = [
            Chart("Share of answers, around the scale’s middle", _diverging(results.protocol, block), "full")
            for block in blocks
        ]
    return found


def _colour(option: int, options: int) -> str:
    towards = 2 * option / (options - 1) - 1
    end = HIGH if towards > 0 else LOW
    return f"rgb{tuple(round(a + (b - a) * abs(towards)) for a, b in zip(MIDDLE, end, strict=True))}"


def _diverging(protocol: Protocol, items: list[ItemResult]) -> Json:
    """Each item's words stand above its bars, which leaves a phone's width to the bars."""
    options, row = items[0].options, 0.0
    rows, labels, shares, headings = [], [], [], []
    for item in items:
        words = text(item_text(item), WRAP)
        row += 0.45 + 0.75 * (words.count("<br>") + 1)
        place = {"xref": "paper", "x": 0, "y": row - 0.45, "xanchor": "left", "yanchor": "bottom", "align": "left"}
        headings.append(
            place | {"text": words, "showarrow": False, "font": {"size": 12}, "bgcolor": "white", "borderpad": 0}
        )
        for tally in item.tallies:
            rows.append(row)
            labels.append(text(label_of(protocol, tally.condition)) if tally.condition else "")
            shares.append([n / tally.answered for n in tally.counts])
            row += 1
    half = len(options) // 2
    starts = [-sum(each[:half]) - each[half] / 2 * (len(options) % 2) for each in shares]
    data = [
        {
            "type": "bar",
            "orientation": "h",
            "name": text(option),
            "y": rows,
            "x": [each[index] for each in shares],
            "base": [start + sum(each[:index]) for start, each in zip(starts, shares, strict=True)],
            "customdata": [each[index] for each in shares],
            "width": 0.8,
            "marker": {"color": _colour(index, len(options))},
            "hovertemplate": "%{customdata:.0%}<extra>%{fullData.name}</extra>",
        }
        for index, option in enumerate(options)
    ]
    names = [
        {"x": -1.02, "xanchor": "left", "y": y, "text": label}
        | {"showarrow": False, "font": {"size": 11, "color": INK}, "bgcolor": "rgba(255,255,255,.8)", "borderpad": 0}
        for y, label in zip(rows, labels, strict=True)
        if label
    ]
    ticks = {"tickvals": [-1, -0.5, 0, 0.5, 1], "ticktext": ["100%", "50%", "0", "50%", "100%"]}
    x = ticks | {"range": [-1.02, 1.02], "zeroline": True, "zerolinecolor": INK, "showgrid": False}
    y = {"range": [row, 0], "visible": False}
    return figure(data, x=x, y=y, height=round(90 + ROW_PIXELS * row), barmode="overlay", annotations=headings + names)
