"""A factorial design's models, in the words of a methods paragraph."""

from studies.analysis.estimates import ALPHA
from studies.analysis.factorial.design import CARD_UNITS
from studies.analysis.factorial.findings import Analysis, Findings
from studies.analysis.factorial.indirect import DRAWS
from studies.analysis.writeup.document import (
    listed,
)
from studies.analysis.writeup.factorial.sentences import (
    NOT_RANDOMISED,
    Factors,
    named,
)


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


def _model(analysis: Analysis, factors: Factors) -> str:
    where = {"between": "between participants", "within": "within participants", "card": "by card"}
    terms = [f"{named(name)} ({where.get(factors[name].varies, 'by stimulus')})" for name in analysis.factors]
    crossing = f"{listed(terms)}{', fully crossed' if len(terms) > 1 else ''}"
    adjusted = [f"“{each.name}”" for each in analysis.covariates]
    adjusted += ["position"] if analysis.unit in CARD_UNITS else []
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
