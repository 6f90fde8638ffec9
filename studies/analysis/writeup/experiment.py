"""The sections on the primary outcome, the checks on it, staying and the secondary outcomes."""

from collections.abc import Iterator
from typing import NamedTuple

from studies.analysis.abba import Crossover
from studies.analysis.comparison import Comparison
from studies.analysis.outcomes import Checks, Outcome
from studies.analysis.results import Results
from studies.analysis.writeup.document import (
    ResultTable,
    Section,
    decimal,
    interval,
    label_of,
    p_phrase,
    p_value,
    quoted,
    reasons,
    staying_cells,
    t_cell,
)
from studies.analysis.writeup.headline import ORDERS, TRADE_OFF, sentences, size_of, span_of
from studies.protocol import Protocol

COMPARISON_HEADER = ["n", "Mean", "Control", "Effect", "95% interval", "t (df)", "p"]
METHODS = {"between": "between groups", "fixed-order": "in a fixed order"}
BASES = {
    "lift": "A percentage is the ratio of the means, less 1.",
    "log": "Counts and times are compared as log(1 + x), as planned; the means are plain.",
    "difference": "",
}


class Row(NamedTuple):
    name: str
    comparison: Comparison


def primary_sections(protocol: Protocol, outcome: Outcome, checks: Checks) -> Iterator[Section]:
    yield _primary(protocol, outcome, checks)
    if outcome.comparisons:
        yield _checks(protocol, outcome, checks)


def analyses(outcome: Outcome, checks: Checks) -> list[Row]:
    named = {"Everyone": outcome.comparisons, "Completers": checks.completers, "First period": checks.first_period}
    return [Row(name, comparison) for name, comparisons in named.items() for comparison in comparisons]


def _cells(comparison: Comparison) -> list[str]:
    difference = comparison.difference
    means = [decimal(comparison.treatment_mean), decimal(comparison.control_mean)]
    test = [t_cell(difference), p_value(difference.p_holm)]
    return [f"{difference.n:,}", *means, size_of(comparison), span_of(comparison), *test]


def _comparison_table(protocol: Protocol, title: str, first: str, rows: list[Row], note: str = "") -> ResultTable:
    comparisons = [row.comparison for row in rows]
    control = quoted(protocol, comparisons[0].control)
    if len({each.treatment for each in comparisons}) > 1:
        header = [first, "Condition"]
        labels = [[name, label_of(protocol, each.treatment)] for name, each in rows]
        notes = [f"Each condition against {control}. Holm’s correction covers the conditions, in p and in intervals."]
    else:
        header = [first]
        labels = [[row.name] for row in rows]
        notes = [f"{quoted(protocol, comparisons[0].treatment)} against {control}."]
    notes += [*dict.fromkeys(BASES[each.basis] for each in comparisons), note]
    cells = [[*names, *_cells(each)] for names, each in zip(labels, comparisons, strict=True)]
    whole_note = " ".join(filter(None, notes)) + reasons([each.difference for each in comparisons])
    return ResultTable(title, [*header, *COMPARISON_HEADER], cells, whole_note, len(header))


def _primary(protocol: Protocol, outcome: Outcome, checks: Checks) -> Section:
    measure = outcome.measure
    paragraphs = [f"The outcome is {measure.definition}. {measure.caution}".strip()]
    if outcome.pace:
        paragraphs.append(f"Read it beside the time for each article: {TRADE_OFF}.")
    rows = [
        [
            cell.group,
            label_of(protocol, cell.condition),
            str(cell.period),
            f"{cell.mean.n:,}",
            *map(decimal, (cell.mean.estimate, cell.sd, cell.median)),
        ]
        for cell in outcome.cells
    ]
    header = ["Group", "Condition", "Period", "n", "Mean", "SD", "Median"]
    note = ORDERS if any(each.compares_orders for each in outcome.comparisons) else ""
    tables = [ResultTable(f"{measure.label} by group and period", header, rows, note, text_columns=2, charted=True)]
    if checks.crossover:
        tables.append(_crossover(outcome, checks.crossover))
    return Section("outcome", measure.label, paragraphs, tables, [measure.name])


def _crossover(outcome: Outcome, swap: Crossover) -> ResultTable:
    [headline] = outcome.comparisons
    test = headline.difference
    rows = [["Treatment", size_of(headline), span_of(headline), t_cell(test), p_value(test.p)]]
    for name, each in (("Period (2 − 1)", swap.period), ("Sequence", swap.sequence)):
        rows.append([name, decimal(each.estimate, sign="+"), interval(each), t_cell(each), p_value(each.p)])
    note = (
        f"Period and sequence are in {'log(1 + x)' if outcome.log else outcome.measure.unit}. Sequence is those who "
        "had the treatment first minus the others. It would show carry-over, but it is a weak test."
        f"{reasons([test, swap.period, swap.sequence])}"
    )
    return ResultTable("Crossover analysis", ["Effect", "Estimate", "95% interval", "t (df)", "p"], rows, note)


def _checks(protocol: Protocol, outcome: Outcome, checks: Checks) -> Section:
    paragraph = (
        "A condition can itself drive people away. The headline covers every phase whose first list was shown, however "
        "little was done in it. Completers came to the end of every phase."
    )
    if checks.first_period:
        paragraph += " The first period alone cannot suffer carry-over, but it compares groups and so is less precise."
    permuted = [each.permutation_p for each in outcome.comparisons if each.permutation_p is not None]
    if len(permuted) == len(outcome.comparisons) == 1:
        paragraph += f" Dealing people into the groups anew gives {p_phrase(permuted[0])} for the difference of means."
    table = _comparison_table(protocol, "The headline and its checks", "Who", analyses(outcome, checks))
    return Section("checks", "Does it hold up?", [paragraph], [table], [outcome.measure.name])


def staying_sections(results: Results) -> Iterator[Section]:
    if len(results.staying) < 2:
        return
    rows = [[label_of(results.protocol, each.condition), *staying_cells(each)] for each in results.staying]
    paragraph = (
        "Someone left under the condition of the last phase that they were shown, unless that was the final phase and "
        "they came to its end and answered any questionnaire on it."
    )
    note = "An exact test against the control within each period (Mantel–Haenszel), corrected by Holm’s method."
    table = ResultTable("Staying by condition", ["Condition", "Phases shown", "Left", "Stayed", "p"], rows, note)
    yield Section("staying", "Who stayed", [paragraph], [table])


def secondary_sections(results: Results) -> Iterator[Section]:
    protocol, tables = results.protocol, []
    outcomes = [outcome for outcome in results.secondary if outcome.comparisons]
    rows = [Row(_name(outcome, each), each) for outcome in outcomes for each in outcome.comparisons]
    if of_conditions := [row for row in rows if not row.comparison.compares_orders]:
        tables.append(_comparison_table(protocol, "Secondary outcomes", "Outcome", of_conditions))
    if of_orders := [row for row in rows if row.comparison.compares_orders]:
        tables.append(_orders_table(protocol, of_orders))
    if results.popups:
        tables.append(_popups_table(results))
    paragraphs = ["These are not the primary outcome, and their p values are not corrected for one another."]
    for outcome in outcomes:
        if outcome.pace and outcome.measure.loggable:
            paragraphs.append(" ".join(sentences(protocol, outcome)))
    paragraphs += dict.fromkeys(outcome.measure.caution for outcome in outcomes if outcome.measure.caution)
    if tables:
        yield Section("secondary", "Other outcomes", paragraphs, tables, [each.measure.name for each in outcomes])


def _orders_table(protocol: Protocol, rows: list[Row]) -> ResultTable:
    cells = [[name, label_of(protocol, each.treatment, by_order=True), *_cells(each)] for name, each in rows]
    header = ["Outcome", "Order", *("Other order" if name == "Control" else name for name in COMPARISON_HEADER)]
    note = f"{ORDERS} The other order ended with {quoted(protocol, rows[0].comparison.control)}."
    note += reasons([row.comparison.difference for row in rows])
    return ResultTable("Asked only at the end: a comparison of orders", header, cells, note, 2)


def _popups_table(results: Results) -> ResultTable:
    rows = [
        [
            label_of(results.protocol, each.condition),
            *(f"{n:,}" for n in (each.participants, each.openers, each.opens, each.cards)),
        ]
        for each in results.popups
    ]
    header = ["Condition", "Participants", "Opened any", "Pop-ups opened", "Cards"]
    return ResultTable("Pop-ups", header, rows, "Opens are counted only in browsers that run JavaScript.")


def _name(outcome: Outcome, comparison: Comparison) -> str:
    remarks = [outcome.measure.unit_of_a_mean]
    if outcome.pace:
        remarks.append("trades off with reading time")
    if comparison.method in METHODS and not comparison.compares_orders:
        remarks.append(METHODS[comparison.method])
    return f"{outcome.measure.label} ({'; '.join(remarks)})"
