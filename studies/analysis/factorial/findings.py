"""What a factorial, pre/post, card or trial design shows: an answer to each hypothesis, and each outcome in full."""

from dataclasses import dataclass, field, replace
from itertools import product

import pandas as pd

from studies.analysis.data import StudyData
from studies.analysis.estimates import Estimate, t_estimate
from studies.analysis.factorial.card_table import card_table
from studies.analysis.factorial.cards import CardModel
from studies.analysis.factorial.design import DesignFactor, Recipe, Unit, factors_of
from studies.analysis.factorial.finishing import finishing_of
from studies.analysis.factorial.fitting import fit, mediate
from studies.analysis.factorial.indirect import Mediation
from studies.analysis.factorial.model import Cell, Difference, Mean, Model, TermTest, TooLarge
from studies.analysis.factorial.predictors import Continuous, Term
from studies.analysis.factorial.questions import (
    Question,
    Unanswerable,
    factor_terms,
    further_recipes,
    hypotheses_of,
    mediated_questions,
    moderators_of,
    needs_model,
    planned_recipes,
    question_of,
)
from studies.analysis.measures import Measure
from studies.analysis.staying import Staying
from studies.protocol import Protocol
from studies.protocol.plan import Hypothesis

MOST_FOLLOWED_UP = 3  # factors in a term


@dataclass(frozen=True)
class Variable:
    """A measure, as it is spoken of."""

    name: str
    column: str
    label: str
    noun: str
    unit: str
    definition: str


@dataclass(frozen=True)
class Effect:
    """One term, with what follows it up: the first factor's differences at each point of the rest."""

    outcome: Variable
    logistic: bool
    factors: list[str]
    moderator: Variable | None
    test: TermTest
    means: list[Mean] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    gap: Estimate | None = None  # between two simple effects, or from one SD of the moderator to the next


@dataclass(frozen=True)
class Mediated:
    outcome: Variable
    factor: str
    mediator: Variable
    paths: dict[str, Mediation]  # by level, against the control


@dataclass(frozen=True)
class Answer:
    """It has an effect or a mediation, or else the reason why not."""

    hypothesis: str
    effect: Effect | None = None
    mediated: Mediated | None = None
    reason: str = ""


@dataclass(frozen=True)
class Analysis:
    outcome: Variable
    unit: Unit
    factors: list[str]
    covariates: list[Variable]
    has_fixed_order: bool  # everyone meets the levels within people in one order
    allows_for_order: bool
    logistic: bool
    n: int
    left_out: int
    cards: int
    articles: int
    articles_are_fixed: bool
    cells: list[Cell]
    means: list[Mean]
    tests: list[TermTest]
    effects: list[Effect]
    moderations: list[Effect]
    mediations: list[Mediated]


@dataclass(frozen=True)
class Findings:
    factors: dict[str, DesignFactor]
    answers: list[Answer]
    planned: list[Analysis]
    further: list[Analysis]  # outcomes that the plan does not name; tests only
    analysed: list[str]  # the participants in the first planned outcome's analysis
    finishing: dict[str, list[Staying]]  # by factor, in a study with no reading phase


def findings_of(data: StudyData, outcomes: pd.DataFrame) -> Findings | None:
    """None for a design in which comparing each condition with the control says it all."""
    if not needs_model(data.protocol):
        return None
    return findings_in(data.protocol, outcomes, card_table(data, outcomes))


def findings_in(protocol: Protocol, outcomes: pd.DataFrame, cards: pd.DataFrame) -> Findings:
    analyst, planned = Analyst(protocol, outcomes, cards), planned_recipes(protocol)
    return Findings(
        factors={factor.name: factor for factor in factors_of(protocol)},
        answers=[analyst.answer(hypothesis) for hypothesis in hypotheses_of(protocol)],
        planned=[analyst.in_full(recipe) for recipe in planned],
        further=[found for recipe in further_recipes(protocol) if (found := analyst.tested(recipe)).n],
        analysed=analyst.model(planned[0]).participants,
        finishing=finishing_of(protocol, outcomes),
    )


class Analyst:
    """Fits each model once, however many questions it answers."""

    def __init__(self, protocol: Protocol, outcomes: pd.DataFrame, cards: pd.DataFrame) -> None:
        self.protocol, self.outcomes, self.cards = protocol, outcomes, cards
        self._models: dict[tuple[Measure, Measure | None], Model] = {}
        self._mediations: dict[tuple[Measure, str], Mediated] = {}

    def model(self, recipe: Recipe, moderator: Measure | None = None) -> Model:
        if (key := (recipe.measure, moderator)) not in self._models:
            self._models[key] = fit(recipe, self.outcomes, self.cards, moderator)
        return self._models[key]

    def answer(self, hypothesis: Hypothesis) -> Answer:
        try:
            question = question_of(self.protocol, hypothesis.term, hypothesis.outcome)
        except Unanswerable as error:
            return Answer(hypothesis.text, reason=str(error))
        if question.mediator:
            return Answer(hypothesis.text, mediated=self.mediated(question))
        factors = tuple(factor.name for factor in question.factors)
        return Answer(hypothesis.text, self.effect(question.recipe, factors, question.moderator))

    def effect(self, recipe: Recipe, factors: Term, moderator: Measure | None = None) -> Effect:
        parts = (*factors, moderator.column) if moderator else factors
        blank = Effect(
            outcome=_variable(recipe.measure, recipe.log),
            logistic=recipe.is_logistic,
            factors=list(factors),
            moderator=_variable(moderator) if moderator else None,
            test=TermTest(parts),
        )
        try:
            model = self.model(recipe, moderator)
        except TooLarge as error:
            return replace(blank, test=TermTest(parts, reason=f"It is too large to fit: {error}."))
        test, differences = model.terms[":".join(parts)], model.differences(parts[0], parts[1:])
        return replace(
            blank, test=test, means=model.means(*parts), differences=differences, gap=_gap(model, test, parts)
        )

    def mediated(self, question: Question) -> Mediated:
        recipe, factor, mediator = question.recipe, question.factors[0], question.mediator
        assert mediator
        if (key := (recipe.measure, question.term)) not in self._mediations:
            paths = mediate(recipe, self.outcomes, factor, mediator)
            outcome = _variable(recipe.measure, recipe.log)
            self._mediations[key] = Mediated(outcome, factor.name, _variable(mediator), paths)
        return self._mediations[key]

    def tested(self, recipe: Recipe) -> Analysis:
        model = self.model(recipe)
        of_cards = model if isinstance(model, CardModel) else None
        shown = [*map(set, factor_terms(recipe)), *({each.column} for each in recipe.covariates)]
        return Analysis(
            outcome=_variable(recipe.measure, recipe.log),
            unit=recipe.unit,
            factors=recipe.factor_names,
            covariates=[_variable(each) for each in recipe.covariates],
            has_fixed_order=bool(recipe.within) and not recipe.orders,
            allows_for_order=bool(recipe.orders),
            logistic=model.logistic,
            n=model.n,
            left_out=model.left_out,
            cards=of_cards.cards if of_cards else 0,
            articles=of_cards.articles if of_cards else 0,
            articles_are_fixed=bool(of_cards and of_cards.articles_are_fixed) and recipe.unit != "phases",
            cells=_every_cell(recipe, model),
            means=[],
            tests=[test for test in model.terms.values() if set(test.parts) in shown],
            effects=[],
            moderations=[],
            mediations=[],
        )

    def in_full(self, recipe: Recipe) -> Analysis:
        terms, moderators = factor_terms(recipe), moderators_of(self.protocol, recipe)
        return replace(
            self.tested(recipe),
            means=self.model(recipe).means(*recipe.factor_names),
            effects=[self.effect(recipe, term) for term in terms if len(term) <= MOST_FOLLOWED_UP],
            moderations=[self.effect(recipe, term, each) for each in moderators for term in terms if len(term) == 1],
            mediations=[self.mediated(question) for question in mediated_questions(self.protocol, recipe)],
        )


def _gap(model: Model, test: TermTest, parts: Term) -> Estimate | None:
    gap, by = test.contrast, model.predictors[parts[-1]]
    if len(parts) != 2 or not gap or gap.estimate is None or not gap.se or not gap.df:
        return None
    return t_estimate(gap.n, gap.estimate * by.sd, gap.se * by.sd, gap.df) if isinstance(by, Continuous) else gap


def _variable(measure: Measure, log: bool = False) -> Variable:
    unit = f"in log(1 + {measure.unit})" if log else measure.unit
    return Variable(measure.name, measure.column, measure.label, measure.words.noun, unit, measure.definition)


def _every_cell(recipe: Recipe, model: Model) -> list[Cell]:
    """Every cell of the design, including those that nobody has reached."""
    names, known = recipe.factor_names, {tuple(cell.levels.values()): cell for cell in model.cells}
    counted_by = len(recipe.between) if recipe.unit == "people" else len(names)
    cells = []
    for levels in product(*(factor.levels for factor in recipe.factors)):
        occurs = all(level in model.levels(name) for name, level in zip(names, levels, strict=True))
        found = known.get(levels[:counted_by]) if occurs else None
        cells.append(replace(found or Cell({}, 0), levels=dict(zip(names, levels, strict=True))))
    return cells
