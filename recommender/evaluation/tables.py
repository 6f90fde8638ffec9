"""An evaluation as tables of text, for the terminal and the report."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from recommender.evaluation.results import Comparison, Evaluation, Row
from recommender.evaluation.statistics import Estimate

HEADINGS = {
    "precision": "Prec.",
    "hit_rate": "HR",
    "mrr": "MRR",
    "ndcg": "nDCG",
    "explain_coverage": "Expl. cov.",
    "catalogue_coverage": "Cat. cov.",
}
TITLES = {"replay": "Click-by-click replay", "slices": "Sliding window"}
LEGEND = (
    "Intervals are 95%. * marks a value below the best of its column (among paths: of its strategy) in a paired "
    "one-sided t-test at 0.05, not corrected for the number of methods; p is that test for the interval's metric. "
    "Both are clustered by reader. Filled is the share of recommendations for which the method had no evidence, and "
    "which are the most read articles instead."
)
BAD_ROWS_SHOWN = 10
WIDTH = 120


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]


def heading(metric: str) -> str:
    name, _, k = metric.partition("@")
    return f"{HEADINGS[name]}@{k}"


def introduction(evaluation: Evaluation) -> list[str]:
    log, predicted, possible = evaluation.log, evaluation.predicted_clicks, evaluation.possible_clicks
    tested = f"Predicted: all {possible:,} next clicks of the tested period."
    if predicted < possible:
        tested = (
            f"Predicted: a random sample of {predicted:,} of the tested period's {possible:,} next clicks "
            f"(seed {evaluation.settings.seed}; --sample 0 takes all). Methods learn from every click."
        )
    first, last = (time[:16].replace("T", " ") for time in (log.first_click, log.last_click))
    return [
        f"{log.name}: {log.clicks:,} clicks by {log.readers:,} readers in {log.sessions:,} sessions on "
        f"{log.articles:,} articles, from {first} to {last} UTC.",
        tested,
        *evaluation.notes,
        *bad_row_lines(log.bad_rows),
    ]


def bad_row_lines(bad_rows: Sequence[str]) -> list[str]:
    lines = [f"Left out: {row}." for row in bad_rows[:BAD_ROWS_SHOWN]]
    if len(bad_rows) > BAD_ROWS_SHOWN:
        lines.append(f"Left out: {len(bad_rows) - BAD_ROWS_SHOWN:,} more bad rows. The JSON output lists them all.")
    return lines


def text_tables(comparison: Comparison, cutoffs: Sequence[int]) -> Iterator[TextTable]:
    short, long = min(cutoffs), max(cutoffs)
    main = f"hit_rate@{long}"
    metrics = [f"precision@{short}", *(f"hit_rate@{k}" for k in sorted(set(cutoffs)) if k != long)]
    metrics += [f"mrr@{long}", f"ndcg@{long}", f"explain_coverage@{long}", f"catalogue_coverage@{long}"]
    header = [heading(main), "interval", "p", *map(heading, metrics), "Filled"]

    def cells(name: str, row: Row) -> list[str]:
        lead = row.metrics[main]
        interval = "-" if lead.low is None else f"{lead.low:.3f}-{lead.high:.3f}"
        p = "-" if lead.p is None else "<0.001" if lead.p < 0.001 else f"{lead.p:.3f}"
        return [name, _value(lead), interval, p, *(_value(row.metrics[m]) for m in metrics), f"{row.filled:.0%}"]

    if comparison.methods:
        yield TextTable("Methods", ["Method", *header], [cells(row.method, row) for row in comparison.methods])
    if comparison.paths:
        rows = [cells(path_name(row), row) for rows in comparison.paths.values() for row in rows]
        yield TextTable("xPathSim by strategy and meta path", ["Paths", *header], rows)


def path_name(row: Row) -> str:
    strategy, _, path = row.method.partition(":")
    return f"{strategy}: {path or 'all paths'}"


def _value(estimate: Estimate) -> str:
    return f"{estimate.mean:.3f}{'*' if estimate.p is not None and estimate.p < 0.05 else ' '}"


def as_text(evaluation: Evaluation) -> str:
    blocks = [_wrapped(introduction(evaluation))]
    for comparison in evaluation.comparisons:
        blocks.append(_wrapped([TITLES[comparison.protocol].upper(), comparison.description, *comparison.notes]))
        blocks += [_aligned(table) for table in text_tables(comparison, evaluation.settings.cutoffs)]
    return "\n\n".join([*blocks, _wrapped([LEGEND])])


def _wrapped(paragraphs: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(text, WIDTH, break_on_hyphens=False) for text in paragraphs)


def _aligned(table: TextTable) -> str:
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in [table.header, ["-" * width for width in widths], *table.rows]
    ]
    return "\n".join([table.title, *lines])
