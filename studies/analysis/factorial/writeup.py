"""The findings of a factorial design as a headline, sections and a methods text."""

from collections.abc import Iterator

from studies.analysis.estimates import ALPHA, Estimate
from studies.analysis.factorial.cards import FEWEST_SAMPLED_ARTICLES
from studies.analysis.factorial.findings import Analysis, Answer, Effect, Findings, Mediated
from studies.analysis.factorial.indirect import DRAWS
from studies.analysis.factorial.model import SMALL_CELL, TermTest
from studies.analysis.factorial.sentences import (
    NOT_RANDOMISED,
    Factors,
    answer_sentence,
    as_quoted,
    claims_of,
    effect_sentence,
    mean_text,
    mediated_sentence,
    named,
    pair_label,
    point_labels,
    printed,
)
from studies.analysis.writeup.document import (
    NONE,
    Figure,
    Headline,
    ResultTable,
    Section,
    decimal,
    interval,
    listed,
    p_phrase,
    p_value,
    percent,
    t_cell,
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
            [each.outcome.label, _term(test, each), f"{each.n:,}", printed(test)]
            for each in findings.further
            for test in each.tests
        ]
        tests = [test for each in findings.further for test in each.tests]
        table = ResultTable("Tests of the other outcomes", ["Outcome", "Term", "People", "Test"], rows, _why(tests), 2)
        about = "The plan does not name these outcomes, and their tests are not corrected. Read them as exploratory."
        yield Section(
            "further-outcomes", "Other outcomes", [about], [table], [each.outcome.name for each in findings.further]
        )
    if findings.finishing:
        yield _finishing_section(findings)


def section_key(kind: str, analysis: Analysis) -> str:
    return f"{kind}-of-{analysis.outcome.column}"


def methods(findings: Findings) -> str:
    first, *others = findings.planned
    texts = [f"The outcome was {first.outcome.definition}.", _model(first, findings.factors)]
    for each in others:
        is_alike = (each.unit, each.factors, each.logistic) == (first.unit, first.factors, first.logistic)
        model = "It was analysed likewise." if is_alike else _model(each, findings.factors)
        texts.append(f"A further planned outcome was {each.outcome.definition}. {model}")
    texts.append(
        f"Each term was tested at α = {ALPHA}. Follow-up comparisons of estimated means were corrected within each "
        "term by Holm’s method, with intervals widened to match."
    )
    if any(each.moderations for each in findings.planned):
        texts.append("Each moderator had a model of its own, in which it interacted with the factors.")
    if any(each.mediations for each in findings.planned):
        texts.append(
            "Each mediator had two least-squares regressions of its own on participants’ means, and its indirect "
            f"effect a percentile bootstrap of {DRAWS:,} seeded resamples. {NOT_RANDOMISED}"
        )
    if findings.finishing:
        texts.append("The share who finished was compared between levels by Fisher’s exact test.")
    return " ".join(texts)


def _unasked(findings: Findings) -> list[str]:
    """What else is clear about the first outcome."""
    answers, analysis, factors = findings.answers, findings.planned[0], findings.factors
    tested, mediated = [each.effect.test for each in answers if each.effect], [each.mediated for each in answers]
    effects = [each for each in (*analysis.effects, *analysis.moderations) if each.test not in tested]
    sentences = [effect_sentence(each, factors) for each in effects if each.test.significant]
    sentences += [
        mediated_sentence(each, factors)
        for each in analysis.mediations
        if each not in mediated and any(paths.is_clear for paths in each.paths.values())
    ]
    return [f"Beyond the hypotheses: {each}" if answers[0].hypothesis else each for each in sentences]


def _model(analysis: Analysis, factors: Factors) -> str:
    where = {"between": "between participants", "within": "within participants", "card": "by card"}
    terms = [f"{named(name)} ({where.get(factors[name].varies, 'by stimulus')})" for name in analysis.factors]
    crossing = f"{listed(terms)}{', fully crossed' if len(terms) > 1 else ''}"
    adjusted = [f"“{each.name}”" for each in analysis.covariates]
    adjusted += ["position"] if analysis.unit in ("cards", "trials") else []
    adjusted += ["the order of the phases"] if analysis.allows_for_order else []
    adjustment = f", adjusted for {listed(adjusted)}" if adjusted else ""
    if analysis.unit == "people":
        corrected = any(test.epsilon is not None for test in analysis.tests)
        return (
            f"An analysis of variance had {crossing}{adjustment}. Tests were Type III, with sum-to-zero contrasts"
            f"{' and the Greenhouse–Geisser correction' if corrected else ''}."
        )
    errors = "clustered by participant (HC1)"
    if analysis.articles_are_fixed:
        errors += f", and the {analysis.articles} stimuli were fixed effects"
    elif analysis.unit != "phases":
        errors = "the largest of those clustered by participant, by stimulus and by both (HC1)"
        errors += ", with degrees of freedom from the fewer of the participants and the effective number of stimuli"
    kind = "logistic regression, whose effects are population averages," if analysis.logistic else "linear regression"
    return f"A {kind} on single {analysis.unit} had {crossing}{adjustment}. The errors of its Wald tests were {errors}."


def _outcome_section(analysis: Analysis, findings: Findings) -> Section:
    factors = findings.factors
    paragraphs = [effect_sentence(effect, factors) for effect in analysis.effects]
    paragraphs = [*paragraphs, " ".join([_basis(analysis), *_cautions(analysis)])]
    tables = [_tests_table(analysis), _means_table(analysis, factors)]
    asked = [
        set(each.effect.factors) for each in findings.answers if each.effect and each.effect.outcome == analysis.outcome
    ]
    followed = [
        each for each in analysis.effects if each.test.significant or each.test.p is None or set(each.factors) in asked
    ]
    if rows := [row for effect in followed for row in _difference_rows(effect, factors)]:
        tables.append(_differences_table("Follow-up comparisons", analysis, rows))
    return Section(
        section_key("results", analysis), analysis.outcome.label, paragraphs, tables, [analysis.outcome.name]
    )


def _moderation_section(analysis: Analysis, findings: Findings) -> Section:
    effects, factors = analysis.moderations, findings.factors
    rows = [row for effect in effects for row in _difference_rows(effect, factors)]
    return Section(
        section_key("moderation", analysis),
        _titled("Moderation", analysis, findings),
        [effect_sentence(effect, factors) for effect in effects],
        [_differences_table("The effect at each level of the moderator", analysis, rows)],
        [analysis.outcome.name],
    )


def _mediation_section(analysis: Analysis, findings: Findings) -> Section:
    return Section(
        section_key("mediation", analysis),
        _titled("Mediation", analysis, findings),
        [mediated_sentence(each, findings.factors) for each in analysis.mediations],
        [_paths_table(each, findings.factors) for each in analysis.mediations],
        [analysis.outcome.name, *(each.mediator.name for each in analysis.mediations)],
    )


def _finishing_section(findings: Findings) -> Section:
    rows = [
        [
            factor,
            findings.factors[factor].labels[each.condition],
            f"{each.phases:,}",
            f"{each.left:,}",
            percent(1 - each.left / each.phases) if each.phases else NONE,
            p_value(each.p),
        ]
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
    if analysis.unit in ("cards", "trials"):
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
    for test in analysis.tests if max(sizes) >= UNEVEN * min(sizes) else ():
        if test.significant and test.p_robust is not None and test.p_robust >= ALPHA:
            cautions.append(
                f"The cells differ in size, and {_term(test, analysis)} is not clear by a test that lets their "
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
        value = decimal(quoted.estimate, sign="" if effect.logistic else "+")
        yield Figure(label, value, f"95% interval {interval(quoted)}")
    yield Figure("p", p_value(effect.test.p), printed(effect.test).partition(", p")[0])


def _tests_table(analysis: Analysis) -> ResultTable:
    rows = [[_term(test, analysis), printed(test)] for test in analysis.tests]
    is_corrected = any(test.epsilon is not None for test in analysis.tests)
    note = "Degrees of freedom within people have the Greenhouse–Geisser correction. " if is_corrected else ""
    return ResultTable(
        f"Tests: {analysis.outcome.label}", ["Term", "Test"], rows, f"{note}{_why(analysis.tests)}".strip(), 2
    )


def _means_table(analysis: Analysis, factors: Factors) -> ResultTable:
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


def _difference_rows(effect: Effect, factors: Factors) -> Iterator[list[str]]:
    for each in effect.differences:
        quoted = as_quoted(each.estimate, effect.logistic)
        names = [*effect.factors[1:], *([effect.moderator.name] if effect.moderator else [])]
        points = zip(names, point_labels(effect, each.at, factors), strict=True)
        yield [
            pair_label(each, factors),
            "; ".join(f"{name}: {label}" for name, label in points) or "overall",
            decimal(quoted.estimate, sign="" if effect.logistic else "+"),
            interval(quoted),
            t_cell(each.estimate),
            p_value(each.estimate.p_holm),
        ]


def _differences_table(title: str, analysis: Analysis, rows: list[list[str]]) -> ResultTable:
    header = ["Levels", "Where", "Odds ratio" if analysis.logistic else "Difference", "Interval", "t (df)", "p (Holm)"]
    note = "Corrected within each term. An interval is 95%, or as much wider as the correction asks."
    return ResultTable(f"{title}: {analysis.outcome.label}", header, rows, note, 2)


def _paths_table(mediated: Mediated, factors: Factors) -> ResultTable:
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


def _term(test: TermTest, analysis: Analysis) -> str:
    covariates = {each.column: f"{each.name} (covariate)" for each in analysis.covariates}
    return " × ".join(covariates.get(part, part) for part in test.parts)


def _why(tests: list[TermTest]) -> str:
    reasons = dict.fromkeys(test.reason for test in tests if test.reason)
    return f"Where a test is missing: {' '.join(reasons)}" if reasons else ""


def _as_sentence(text: str) -> str:
    return f"“{text}”" if text.endswith((".", "?", "!")) else f"“{text}”."
