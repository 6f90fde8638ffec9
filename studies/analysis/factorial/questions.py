"""From a hypothesis's words to the test that answers it."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from studies.analysis.factorial.design import (
    CHOSEN,
    CONDITION,
    DesignFactor,
    Recipe,
    factors_of,
    outcome_named,
    recipe_for,
)
from studies.analysis.factorial.variables import pretest_named, pretests
from studies.analysis.measures import Measure, measure_named, secondary_measures
from studies.analysis.measures.styles import RATING_TASKS
from studies.protocol import Protocol
from studies.protocol.fields import field_name
from studies.protocol.plan import Hypothesis


class Unanswerable(ValueError):
    """Its message is meant for the researcher."""


@dataclass(frozen=True)
class Question:
    """A main effect, an interaction, a moderated effect or a mediated one."""

    recipe: Recipe
    factors: list[DesignFactor]
    moderator: Measure | None = None
    mediator: Measure | None = None

    @property
    def term(self) -> str:
        third = self.moderator or self.mediator
        return ":".join([*(factor.name for factor in self.factors), *([third.name] if third else [])])

    @property
    def predictors(self) -> tuple[str, ...]:
        """The term, as the model names it."""
        factors = tuple(factor.name for factor in self.factors)
        return (*factors, self.moderator.column) if self.moderator else factors

    @property
    def phrase(self) -> str:
        names = " × ".join(f"“{factor.name}”" for factor in self.factors)
        effect = f"the effect of {names}" if len(self.factors) == 1 else f"the interaction {names}"
        if self.moderator:
            return f"how “{self.moderator.name}” changes {effect}"
        return f"{effect} through “{self.mediator.name}”" if self.mediator else effect


def question_of(protocol: Protocol, term: str = "", outcome: str | None = None) -> Question:
    """With no factor in the term, the first that bears on the outcome is meant."""
    plan, known = protocol.analysis, {field_name(factor.name): factor for factor in factors_of(protocol)}
    parts = Hypothesis.parts_of(term)
    factors = [known[field_name(part)] for part in parts if field_name(part) in known]
    others = [part for part in parts if field_name(part) not in known]
    measure = outcome_named(protocol, outcome, [factor.name for factor in factors])
    if measure is None:
        raise Unanswerable(f"No step measures the outcome “{outcome or plan.primary}”.")
    recipe = recipe_for(protocol, measure)
    if recipe is None:
        raise Unanswerable(f"This design does not compare “{measure.name}” between conditions or levels.")
    factors = factors or (recipe.by_card or recipe.factors)[:1]
    for factor in factors:
        if factor not in recipe.factors:
            raise Unanswerable(f"“{measure.name}” is not measured for each level of “{factor.name}”.")
    if recipe.one_is_chosen and all(factor.is_of_people for factor in factors):
        raise Unanswerable("Everyone chooses one card from each list, so only a factor of the cards can change which.")
    names = ", ".join(factor.name for factor in known.values())
    if len(others) > 1:
        raise Unanswerable(
            f"“{others[0]}” is not a factor ({names}), and a term can have only one moderator or mediator."
        )
    if not others:
        return Question(recipe, factors)
    if others[0] in plan.mediators and (mediator := measure_named(protocol, others[0])):
        if len(factors) > 1 or factors[0] not in recipe.between or not can_mediate(protocol, mediator, measure):
            raise Unanswerable(
                "Mediation needs one factor that varies between people, and a mediator and an outcome "
                "that are measured for each person after the manipulation."
            )
        return Question(recipe, factors, mediator=mediator)
    if moderator := pretest_named(protocol, others[0]):
        return Question(recipe, factors, moderator=moderator)
    raise Unanswerable(
        f"“{others[0]}” is not a factor ({names}), a mediator of the plan, or a question asked before the manipulation."
    )


def can_mediate(protocol: Protocol, mediator: Measure, outcome: Measure) -> bool:
    return outcome not in (CHOSEN, mediator) and bool(mediator.periods(protocol))


def hypotheses_of(protocol: Protocol) -> list[Hypothesis]:
    """A plan with none asks about the first factor, and the first outcome on which the factors bear."""
    plan = protocol.analysis
    if plan.hypotheses:
        return plan.hypotheses
    names = [] if plan.outcome in RATING_TASKS else [*plan.outcomes, CHOSEN.name]
    compared = (name for name in names if (measure := outcome_named(protocol, name)) and recipe_for(protocol, measure))
    return [Hypothesis.model_construct(text="", term="", outcome=next(compared, None))]


def planned_questions(protocol: Protocol) -> list[Question]:
    """The hypotheses that can be answered."""
    questions = []
    for hypothesis in hypotheses_of(protocol):
        with suppress(Unanswerable):
            questions.append(question_of(protocol, hypothesis.term, hypothesis.outcome))
    return questions


def questions_on_offer(protocol: Protocol) -> list[Question]:
    """What a dry run can plant and Power can plan for. The hypotheses' own come first."""
    plan, names = protocol.analysis, [factor.name for factor in factors_of(protocol)]
    pairs = [":".join(pair) for pair in combinations(names, 2)]
    thirds = [f"{name}:{third}" for third in (*plan.moderators, *plan.mediators) for name in names]
    questions = planned_questions(protocol)
    for term in (*names, *pairs, *thirds):
        for outcome in (*plan.outcomes, CHOSEN.name):
            with suppress(Unanswerable):
                questions.append(question_of(protocol, term, outcome))
                break
    return list({(each.term, each.recipe.measure.name): each for each in questions}.values())


def needs_model(protocol: Protocol) -> bool:
    """Whether the design calls for more than comparing each condition with the control."""
    plan, factors = protocol.analysis, factors_of(protocol)
    if plan.outcome in RATING_TASKS or not (questions := planned_questions(protocol)):
        return False
    if plan.covariates or plan.moderators or plan.mediators or len(factors) > 1 or not protocol.phases:
        return True
    if any(each.moderator or each.recipe.is_by_card for each in questions):
        return True
    # A count or a time is decided by its ratio of means, however many levels its one factor has.
    return factors[0].name != CONDITION and len(factors[0].levels) > 2 and not questions[0].recipe.measure.loggable


def headline_question(protocol: Protocol) -> Question | None:
    return planned_questions(protocol)[0] if needs_model(protocol) else None


def planned_recipes(protocol: Protocol) -> list[Recipe]:
    """Of the outcomes that the plan names, the first hypothesis's first."""
    named = (outcome_named(protocol, name) for name in protocol.analysis.outcomes)
    recipes = [question.recipe for question in planned_questions(protocol)]
    recipes += filter(None, (recipe_for(protocol, measure) for measure in named if measure))
    return list({recipe.measure.column: recipe for recipe in recipes}.values())


def further_recipes(protocol: Protocol) -> list[Recipe]:
    """Of the other outcomes that the design records."""
    planned = [recipe.measure for recipe in planned_recipes(protocol)]
    others = [measure for measure in (CHOSEN, *secondary_measures(protocol)) if measure not in planned]
    return list(filter(None, (recipe_for(protocol, measure) for measure in others)))


def card_recipes(protocol: Protocol) -> list[Recipe]:
    """Of the outcomes that each card or trial has."""
    recipes = (*planned_recipes(protocol), *further_recipes(protocol))
    return [recipe for recipe in recipes if recipe.is_by_card]


def factor_terms(recipe: Recipe) -> list[tuple[str, ...]]:
    """The main effects and interactions. Where one card of each list is chosen, only those with a card factor."""
    names, of_cards = recipe.factor_names, {factor.name for factor in recipe.by_card}
    terms = [term for size in range(1, len(names) + 1) for term in combinations(names, size)]
    return [term for term in terms if not recipe.one_is_chosen or of_cards & set(term)]


def moderators_of(protocol: Protocol, recipe: Recipe) -> list[Measure]:
    named = [each.moderator.name for each in planned_questions(protocol) if each.moderator and each.recipe == recipe]
    return pretests(protocol, [*named, *protocol.analysis.moderators])


def mediated_questions(protocol: Protocol, recipe: Recipe) -> list[Question]:
    """Each of the plan's mediators with each factor between people."""
    mediators = filter(None, (measure_named(protocol, name) for name in protocol.analysis.mediators))
    return [
        Question(recipe, [factor], mediator=mediator)
        for mediator in mediators
        if can_mediate(protocol, mediator, recipe.measure)
        for factor in recipe.between
    ]
