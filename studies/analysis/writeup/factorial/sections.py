"""The findings of a factorial design as a headline and sections."""

from collections.abc import Iterator

from studies.analysis.estimates import ALPHA
from studies.analysis.factorial.cards import FEWEST_SAMPLED_ARTICLES
from studies.analysis.factorial.design import CARD_UNITS
from studies.analysis.factorial.findings import Analysis, Answer, Findings
from studies.analysis.factorial.model import SMALL_CELL
from studies.analysis.writeup.document import (
    Figure,
    Headline,
    ResultTable,
    Section,
    decimal,
    interval,
    p_phrase,
    p_value,
    reasons,
    staying_cells,
)
from studies.analysis.writeup.factorial.sentences import (
    Factors,
    answer_sentence,
    as_quoted,
    claims_of,
    effect_sentence,
    mediated_sentence,
    printed,
    size_text,
)
from studies.analysis.writeup.factorial.tables import (
    difference_rows,
    differences_table,
    means_table,
    paths_table,
    term_label,
    tests_table,
)
from studies.plurals import counted

MARKS = {
    "empty": "no data",
    "small": f"fewer than {SMALL_CELL} participants",
    "separated": "the same outcome on every card, and so no finite odds",
}
UNEVEN = 1.5  # from this ratio of cell sizes on, unequal variances can mislead the F test
FIXED_ORDER = "Everyone met the levels in one order, so their effect cannot be told from practice or tiredness."


def headline(findings: Findings) -> Headline:
    first, *others = findings.answers
    factors, analysis = findings.factors, findings.planned[0]
    details = [f"Hypothesis 1 was: {_as_sentence(first.hypothesis)}"] if first.hypothesis else []
    if first.effect and first.effect.test.p is not None:
        details = [" ".join([*details, f"The test gives {printed(first.effect.test)}."])]
    details += [
        f"Hypothesis {number} was: {_as_sentence(each.hypothesis)} {answer_sentence(each, factors)}"
        for number, each in enumerate(others, 2)
    ]
    details += _unasked(findings)
    details += _cautions(analysis) if analysis.n else []
    details += _uneven_finishing(findings)
    sentence = answer_sentence(first, factors, with_test=False)
    return Headline(sentence, details, list(_figures(first, factors)), claims_of(first))


def sections(findings: Findings) -> Iterator[Section]:
    for analysis in findings.planned:
        yield _outcome_section(analysis, findings)
        if analysis.moderations:
            yield _moderation_section(analysis, findings)
        if analysis.mediations:
            yield _mediation_section(analysis, findings)
    if findings.further:
        rows = [
            [each.outcome.label, term_label(test, each), f"{each.n:,}", printed(test)]
            for each in findings.further
            for test in each.tests
        ]
        tests = [test for each in findings.further for test in each.tests]
        table = ResultTable(
            "Tests of the other outcomes", ["Outcome", "Term", "People", "Test"], rows, reasons(tests).strip(), 2
        )
        about = "The plan does not name these outcomes, and their tests are not corrected. Read them as exploratory."
        yield Section(
            "further-outcomes", "Other outcomes", [about], [table], [each.outcome.name for each in findings.further]
        )
    if findings.finishing:
        yield _finishing_section(findings)


def section_key(kind: str, analysis: Analysis) -> str:
    return f"{kind}-of-{analysis.outcome.column}"


def _unasked(findings: Findings) -> list[str]:
    """What else is clear about the first outcome."""
    answers, analysis, factors = findings.answers, findings.planned[0], findings.factors
    tested = [each.effect.test for each in answers if each.effect]
    mediated = [each.mediated for each in answers]
    effects = [each for each in (*analysis.effects, *analysis.moderations) if each.test not in tested]
    sentences = [effect_sentence(each, factors) for each in effects if each.test.significant]
    sentences += [
        mediated_sentence(each, factors)
        for each in analysis.mediations
        if each not in mediated and any(paths.is_clear for paths in each.paths.values())
    ]
    return [f"Beyond the hypotheses: {each}" if answers[0].hypothesis else each for each in sentences]


def _outcome_section(analysis: Analysis, findings: Findings) -> Section:
    factors = findings.factors
    paragraphs = [effect_sentence(effect, factors) for effect in analysis.effects]
    paragraphs = [*paragraphs, " ".join([_basis(analysis), *_cautions(analysis)])]
    tables = [tests_table(analysis), means_table(analysis, factors)]
    asked = [
        set(each.effect.factors) for each in findings.answers if each.effect and each.effect.outcome == analysis.outcome
    ]
    followed = [
        each for each in analysis.effects if each.test.significant or each.test.p is None or set(each.factors) in asked
    ]
    if rows := [row for effect in followed for row in difference_rows(effect, factors)]:
        tables.append(differences_table("Follow-up comparisons", analysis, rows))
    return Section(
        section_key("results", analysis), analysis.outcome.label, paragraphs, tables, [analysis.outcome.name]
    )


def _moderation_section(analysis: Analysis, findings: Findings) -> Section:
    effects, factors = analysis.moderations, findings.factors
    rows = [row for effect in effects for row in difference_rows(effect, factors)]
    return Section(
        section_key("moderation", analysis),
        _titled("Moderation", analysis, findings),
        [effect_sentence(effect, factors) for effect in effects],
        [differences_table("The effect at each level of the moderator", analysis, rows)],
        [analysis.outcome.name],
    )


def _mediation_section(analysis: Analysis, findings: Findings) -> Section:
    return Section(
        section_key("mediation", analysis),
        _titled("Mediation", analysis, findings),
        [mediated_sentence(each, findings.factors) for each in analysis.mediations],
        [paths_table(each, findings.factors) for each in analysis.mediations],
        [analysis.outcome.name, *(each.mediator.name for each in analysis.mediations)],
    )


def _finishing_section(findings: Findings) -> Section:
    rows = [
        [factor, findings.factors[factor].labels[each.condition], *staying_cells(each)]
        for factor, levels in findings.finishing.items()
        for each in levels
    ]
    note = "Fisher’s exact test against the factor’s first level, corrected by Holm’s method."
    table = ResultTable(
        "Finishing by level", ["Factor", "Level", "People", "Unfinished", "Finished", "p"], rows, note, 2
    )
    return Section("finishing", "Who finished", ["This counts everyone who was not screened out or excluded."], [table])


def _uneven_finishing(findings: Findings) -> Iterator[str]:
    for factor, (control, *others) in findings.finishing.items():
        labels = findings.factors[factor].labels
        for each in (each for each in others if each.p is not None and each.p < ALPHA):
            kept, lost = (control, each) if each.surplus_left > 0 else (each, control)
            yield (
                f"More people finished under “{labels[kept.condition]}” than under “{labels[lost.condition]}” "
                f"({kept.left:,} of {kept.phases:,} did not, against {lost.left:,} of {lost.phases:,}; "
                f"{p_phrase(each.p)}). If those who left would have answered differently, that biases the comparison."
            )


def _titled(kind: str, analysis: Analysis, findings: Findings) -> str:
    return kind if len(findings.planned) == 1 else f"{kind}: {analysis.outcome.label}"


def _basis(analysis: Analysis) -> str:
    basis = f"This rests on {counted(analysis.n, 'participant')}"
    if analysis.unit in CARD_UNITS:
        shown = "articles" if analysis.unit == "cards" else "stimuli"
        basis += f", {analysis.cards:,} {analysis.unit} and {analysis.articles:,} different {shown}"
    lacking = f" Another {analysis.left_out:,} lacked a value that it needs." if analysis.left_out else ""
    return f"{basis}.{lacking}"


def _cautions(analysis: Analysis) -> list[str]:
    marks = [cell.mark for cell in analysis.cells]
    cautions = [
        f"{marks.count(mark)} of the {len(marks)} cells {'has' if marks.count(mark) == 1 else 'have'} {meaning}."
        for mark, meaning in MARKS.items()
        if mark in marks
    ]
    if analysis.articles_are_fixed:
        cautions.append(f"With under {FEWEST_SAMPLED_ARTICLES} articles or stimuli, the result holds for these alone.")
    if analysis.has_fixed_order:
        cautions.append(FIXED_ORDER)
    sizes = [cell.participants for cell in analysis.cells]
    is_uneven = max(sizes) >= UNEVEN * min(sizes)
    for test in analysis.tests:
        if is_uneven and test.significant and test.p_robust is not None and test.p_robust >= ALPHA:
            cautions.append(
                f"The cells differ in size, and {term_label(test, analysis)} is not clear by a test that lets their "
                f"variances differ (HC3, {p_phrase(test.p_robust)})."
            )
    return cautions


def _figures(answer: Answer, factors: Factors) -> Iterator[Figure]:
    if answer.mediated:
        for level, paths in answer.mediated.paths.items():
            label = f"Indirect effect of {factors[answer.mediated.factor].labels[level]}"
            yield Figure(label, decimal(paths.indirect.estimate, sign="+"), interval(paths.indirect))
    if not (effect := answer.effect) or effect.test.p is None:
        return
    size = effect.differences[0].estimate if len(effect.differences) == 1 else effect.gap
    if size and size.low is not None:
        quoted, label = as_quoted(size, effect.logistic), "Odds ratio" if effect.logistic else "Difference"
        label = label if len(effect.differences) == 1 else "Interaction"
        yield Figure(label, size_text(effect, size), f"95% interval {interval(quoted)}")
    yield Figure("p", p_value(effect.test.p), printed(effect.test).partition(", p")[0])


def _as_sentence(text: str) -> str:
    return f"“{text}”" if text.endswith((".", "?", "!")) else f"“{text}”."
