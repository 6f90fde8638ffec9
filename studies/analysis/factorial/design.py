"""Which model a design calls for, for each outcome. It rests on the protocol alone, and imports no pandas."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Literal

from studies.analysis.contrasts import conditions_of
from studies.analysis.factorial.variables import pretests
from studies.analysis.measures import Measure, measure_named, primary_measure
from studies.analysis.measures.asked import Asked
from studies.analysis.measures.base import Words
from studies.analysis.measures.gaze import OfGaze
from studies.analysis.timeline import met_several, period_of
from studies.protocol import Protocol
from studies.protocol.fields import field_name
from studies.protocol.steps import TrialSeries

CONDITION = "condition"  # the factor whose levels are the conditions that were written by hand
ORDER = "order of phases"  # the spaces keep it apart from every factor's and measure's column
MOST_LEVELS = 12
CHOSEN = Measure(
    name="chosen",
    column="card_chosen",
    label="Share of cards chosen",
    unit="percent",
    definition="whether a card was opened or chosen",
    words=Words("the chance that a card is chosen", "The chance that a card is chosen was"),
)
OF_EACH_CARD = ("article-rating", "reading-time")
COUNTS_OF_CHOSEN = ("articles-opened", "click-rate")

Unit = Literal["people", "phases", "cards", "trials"]
CARD_UNITS = ("cards", "trials")


@dataclass(frozen=True)
class DesignFactor:
    """A factor, as the analysis sees it."""

    name: str
    varies: Literal["between", "within", "card", "stimulus"]
    labels: dict[str, str]  # by level, the control first

    @property
    def levels(self) -> list[str]:
        return list(self.labels)

    @property
    def is_of_people(self) -> bool:
        return self.varies in ("between", "within")


@dataclass(frozen=True)
class Recipe:
    """The model of one outcome.

    People get an analysis of variance. The other units get a regression with clustered errors.
    Phases are the unit when nobody meets every combination of the factors within people.
    """

    measure: Measure
    unit: Unit
    between: list[DesignFactor]
    within: list[DesignFactor]
    by_card: list[DesignFactor]
    covariates: list[Measure]
    periods: list[int]
    orders: dict[str, str]  # by group; empty unless the order within people is counterbalanced
    log: bool
    one_is_chosen: bool  # from each list or pair, which fixes the share chosen in every group of people

    @property
    def factors(self) -> list[DesignFactor]:
        return [*self.between, *self.within, *self.by_card]

    @property
    def factor_names(self) -> list[str]:
        return [factor.name for factor in self.factors]

    @property
    def is_by_card(self) -> bool:
        """Whether each card or trial is a row of the model."""
        return self.unit in CARD_UNITS

    @property
    def is_logistic(self) -> bool:
        return self.measure == CHOSEN

    @property
    def nuisances(self) -> list[str]:
        """What is adjusted for although no plan names it."""
        if self.unit == "people":
            return [ORDER] if self.orders else []
        slot = ["slot"] if self.is_by_card else []
        return [*slot, "period"] if self.orders else slot


def factors_of(protocol: Protocol) -> list[DesignFactor]:
    conditions = conditions_of(protocol)
    control = protocol.condition(conditions[0]).levels if conditions else {}
    found = []
    for factor in protocol.factors:
        levels = sorted(factor.levels, key=lambda level: level.name != control.get(factor.name))
        found.append(
            DesignFactor(factor.name, factor.varies, {level.name: level.label or level.name for level in levels})
        )
    if len(conditions) > 1 and not any(factor.is_of_people for factor in found):
        labels = {name: protocol.condition(name).label or name for name in conditions}
        is_within = met_several(protocol, len(protocol.phases))
        found.insert(0, DesignFactor(CONDITION, "within" if is_within else "between", labels))
    return [*found, *_stimulus_columns(protocol, [factor.name for factor in found])]


def levels_in(protocol: Protocol, group: str, period: int) -> dict[str, str]:
    """A group's level of each factor of people, in that period."""
    order = next(each.order for each in protocol.groups if each.name == group)
    if not order:
        return protocol.levels_of(group)
    return {CONDITION: order[period - 1], **protocol.condition(order[period - 1]).levels}


def outcome_named(protocol: Protocol, name: str | None, factors: Sequence[str] = ()) -> Measure | None:
    """The primary one, by default. For a factor that varies by card, opening more means being chosen more often."""
    name = name or protocol.analysis.primary
    of_people = [each.is_of_people for each in factors_of(protocol) if each.name in factors or not factors]
    # A term is about cards if any of its factors is. With no term, the whole design must be.
    by_card = not all(of_people) if factors else bool(of_people) and not any(of_people)
    is_primary = name == protocol.analysis.primary
    measure = primary_measure(protocol) if is_primary else measure_named(protocol, name)
    if (name == CHOSEN.name and measure is None) or (name in COUNTS_OF_CHOSEN and by_card):
        return CHOSEN
    return measure


def series_of(protocol: Protocol, measure: Measure) -> list[TrialSeries]:
    """The trial series that measure it for each stimulus. A question under two is about neither alone."""
    series = [step for step in protocol.steps_of(TrialSeries) if period_of(protocol, step)]
    if measure == CHOSEN:
        return [step for step in series if step.preference]
    asked_in = {asking.step for asking in measure.askings} if isinstance(measure, Asked) else set()
    return [step for step in series if step.name in asked_in and step.shows == "one"]


def recipe_for(protocol: Protocol, measure: Measure) -> Recipe | None:
    """None where nothing that the study varies bears on this outcome."""
    factors, series = factors_of(protocol), series_of(protocol, measure)
    periods = sorted({period_of(protocol, step) or 1 for step in series}) or measure.periods(protocol)
    if not periods:
        return None
    by_card = [each for each in factors if each.varies == "card" or (series and each.varies == "stimulus")]
    met = {group.name: [levels_in(protocol, group.name, period) for period in periods] for group in protocol.groups}
    between, within = [], []
    for factor in (each for each in factors if each.is_of_people):
        if any(len({levels.get(factor.name) for levels in sequence}) > 1 for sequence in met.values()):
            within.append(factor)
        elif factor.varies == "between" or not met_several(protocol, periods[0]):
            between.append(factor)  # otherwise it was asked only after several levels, and would compare orders
    sequences = {
        group: tuple(" ".join(levels.get(factor.name, "") for factor in within) for levels in sequence)
        for group, sequence in met.items()
    }
    cells = prod(len(factor.levels) for factor in within)
    unit: Unit = "people"
    if series:
        unit = "trials"
    elif by_card and _is_of_cards(protocol, measure):
        unit = "cards"
    elif any(len(set(sequence)) < cells for sequence in sequences.values()):
        unit = "phases"
    is_counterbalanced = len(set(sequences.values())) > 1
    chooses = bool(series) or all(phase.task == "choose" for phase in protocol.phases)
    recipe = Recipe(
        measure=measure,
        unit=unit,
        between=between,
        within=within,
        by_card=by_card if unit in CARD_UNITS else [],
        covariates=pretests(protocol, protocol.analysis.covariates),
        periods=periods,
        orders={group: ", ".join(sequence) for group, sequence in sequences.items()} if is_counterbalanced else {},
        log=measure.is_logged(protocol),
        one_is_chosen=measure == CHOSEN and chooses,
    )
    bearing_on_it = recipe.by_card if measure == CHOSEN else recipe.factors
    return recipe if bearing_on_it else None


def stimulus_levels(series: Sequence[TrialSeries], column: str) -> Mapping[str, str]:
    """By the stimulus's name."""
    return {each.name: each.columns.get(column, "") for step in series for each in step.stimuli}


def _is_of_cards(protocol: Protocol, measure: Measure) -> bool:
    if isinstance(measure, Asked):
        return {asking.step for asking in measure.askings} <= {phase.name for phase in protocol.phases}
    return measure == CHOSEN or measure.name in OF_EACH_CARD or isinstance(measure, OfGaze)


def _stimulus_columns(protocol: Protocol, taken: Sequence[str]) -> Iterator[DesignFactor]:
    """A column of a trial series' table is a factor once a hypothesis names it."""
    named = (field_name(part) for hypothesis in protocol.analysis.hypotheses for part in hypothesis.parts)
    for column in dict.fromkeys(name for name in named if name not in map(field_name, taken)):
        levels = {level: level for level in stimulus_levels(protocol.steps_of(TrialSeries), column).values() if level}
        if 1 < len(levels) <= MOST_LEVELS:
            yield DesignFactor(column, "stimulus", levels)
