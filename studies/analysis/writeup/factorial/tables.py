"""The tables in a factorial design's write-up."""

from collections.abc import Iterator

from studies.analysis.estimates import Estimate
from studies.analysis.factorial.findings import Analysis, Effect, Mediated
from studies.analysis.factorial.model import TermTest
from studies.analysis.writeup.document import (
    NONE,
    ResultTable,
    decimal,
    interval,
    p_value,
    reasons,
    t_cell,
)
from studies.analysis.writeup.factorial.sentences import (
    Factors,
    as_quoted,
    mean_text,
    pair_label,
    point_labels,
    printed,
    size_text,
)


def tests_table(analysis: Analysis) -> ResultTable:
    rows = [[term_label(test, analysis), printed(test)] for test in analysis.tests]
    is_corrected = any(test.epsilon is not None for test in analysis.tests)
    note = "Degrees of freedom within people have the Greenhouse–Geisser correction." if is_corrected else ""
    note += reasons(analysis.tests)
    return ResultTable(f"Tests: {analysis.outcome.label}", ["Term", "Test"], rows, note.strip(), 2)


def means_table(analysis: Analysis, factors: Factors) -> ResultTable:
    means, rows = {tuple(mean.at.values()): mean.estimate for mean in analysis.means}, []
    for cell in analysis.cells:
        mean = means.get(tuple(cell.levels.values()), Estimate(0))
        labels = [factors[name].labels[level] for name, level in cell.levels.items()]
        people = f"{cell.participants:,} ({cell.mark})" if cell.mark else f"{cell.participants:,}"
        ends = [mean_text(end, analysis.logistic) for end in (mean.low, mean.high)]
        reach = NONE if mean.low is None else " to ".join(ends)
        rows.append([*labels, people, mean_text(mean.estimate, analysis.logistic), reach])
    unit = analysis.outcome.unit.removeprefix("in ")
    note = f"In {unit}{', at the covariates’ means' if analysis.covariates else ''}."
    header = [*analysis.factors, "People", "Estimated mean", "95% interval"]
    return ResultTable(f"Estimated means: {analysis.outcome.label}", header, rows, note, len(analysis.factors))


def difference_rows(effect: Effect, factors: Factors) -> Iterator[list[str]]:
    for each in effect.differences:
        quoted = as_quoted(each.estimate, effect.logistic)
        names = [*effect.factors[1:], *([effect.moderator.name] if effect.moderator else [])]
        points = zip(names, point_labels(effect, each.at, factors), strict=True)
        yield [
            pair_label(each, factors),
            "; ".join(f"{name}: {label}" for name, label in points) or "overall",
            size_text(effect, each.estimate),
            interval(quoted),
            t_cell(each.estimate),
            p_value(each.estimate.p_holm),
        ]


def differences_table(title: str, analysis: Analysis, rows: list[list[str]]) -> ResultTable:
    header = ["Levels", "Where", "Odds ratio" if analysis.logistic else "Difference", "Interval", "t (df)", "p (Holm)"]
    note = "Corrected within each term. An interval is 95%, or as much wider as the correction asks."
    return ResultTable(f"{title}: {analysis.outcome.label}", header, rows, note, 2)


def paths_table(mediated: Mediated, factors: Factors) -> ResultTable:
    rows = []
    for level, paths in mediated.paths.items():
        named_paths = {
            "a: to the mediator": paths.a,
            "b: from the mediator": paths.b,
            "Indirect (a × b)": paths.indirect,
            "Direct": paths.direct,
            "Total": paths.total,
        }
        label = factors[mediated.factor].labels[level]
        rows += [
            [label, name, decimal(each.estimate), interval(each), t_cell(each), p_value(each.p)]
            for name, each in named_paths.items()
        ]
    header = ["Level", "Path", "Estimate", "Interval", "t (df)", "p"]
    note = "Each level against the first. The indirect effects’ bootstrap intervals hold together at 95%."
    return ResultTable(f"Paths from {mediated.factor} through {mediated.mediator.name}", header, rows, note, 2)


def term_label(test: TermTest, analysis: Analysis) -> str:
    covariates = {each.column: f"{each.name} (covariate)" for each in analysis.covariates}
    return " × ".join(covariates.get(part, part) for part in test.parts)
