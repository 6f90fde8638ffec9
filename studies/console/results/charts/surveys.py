"""Likert items as diverging stacked bars."""

from itertools import groupby

from studies.analysis.questionnaires import ItemResult
from studies.analysis.results import Results
from studies.analysis.writeup.document import label_of
from studies.analysis.writeup.surveys import item_text
from studies.console.charting import INK, Json, figure, text
from studies.console.results.charts.figure import Chart
from studies.protocol import Protocol

LOW, MIDDLE, HIGH = (184, 84, 20), (214, 210, 200), (11, 90, 130)
ROW_PIXELS, NAME_PIXELS = 22, 124
WRAP, NAME_LENGTH = 50, 20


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


def _share_below_middle(shares: list[float]) -> float:
    """A middle option lies half on each side."""
    half, has_middle = divmod(len(shares), 2)
    return sum(shares[:half]) + (shares[half] / 2 if has_middle else 0)


def _diverging(protocol: Protocol, items: list[ItemResult]) -> Json:
    """Each item's words stand above its bars, which leaves a phone's width to the bars."""
    options, row = items[0].options, 0.0
    rows, labels, shares, headings = [], [], [], []
    indent = NAME_PIXELS if any(tally.condition for item in items for tally in item.tallies) else 2
    for item in items:
        words = text(item_text(item), WRAP)
        row += 0.45 + 0.75 * (words.count("<br>") + 1)
        place = {
            "xref": "paper",
            "x": 0,
            "y": row - 0.45,
            "xanchor": "left",
            "yanchor": "bottom",
            "align": "left",
            "xshift": -indent,
        }
        headings.append(
            place | {"text": words, "showarrow": False, "font": {"size": 12}, "bgcolor": "white", "borderpad": 0}
        )
        for tally in item.tallies:
            rows.append(row)
            name = label_of(protocol, tally.condition) if tally.condition else ""
            name = name if len(name) <= NAME_LENGTH else tally.condition
            if item.compares_orders:
                name = f"Order: {tally.condition[: NAME_LENGTH - 12]} last"
            labels.append(text(name[:NAME_LENGTH]))
            shares.append([n / tally.answered for n in tally.counts])
            row += 1
    starts = [-_share_below_middle(each) for each in shares]
    data = [
        {
            "type": "bar",
            "orientation": "h",
            "name": text(option or str(index + 1)),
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
    reach = max(0.5, *(max(-start, 1 + start) for start in starts)) + 0.02
    ticks = {"tickvals": [-1, -0.5, 0, 0.5, 1], "ticktext": ["100%", "50%", "0", "50%", "100%"]}
    x = ticks | {"range": [-reach, reach], "zeroline": True, "zerolinecolor": INK, "showgrid": False}
    y = {"range": [row, -0.3], "tickvals": rows, "ticktext": labels, "showgrid": False, "automargin": False}
    y["tickfont"] = {"size": 11, "color": INK}
    margin = {"l": indent, "r": 12, "t": 8, "b": 8}
    height = round(100 + ROW_PIXELS * row)
    return figure(data, x=x, y=y, height=height, barmode="overlay", annotations=headings, margin=margin)
