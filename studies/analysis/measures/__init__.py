"""The catalogue of what a protocol measures. Importing this does not import pandas."""

from dataclasses import replace

from studies.analysis.measures.asked import Asked, asked_measures
from studies.analysis.measures.base import Measure as Measure
from studies.analysis.measures.gaze import LinedUp, gaze_measures
from studies.analysis.measures.reading import reading_measures
from studies.analysis.measures.styles import OfStyle, Quantity, style_measures
from studies.protocol import Protocol

# Each gives a protocol's measures of one kind. Where two have one name, a plan means the earlier.
SOURCES = (reading_measures, asked_measures, style_measures, gaze_measures)
SHORT_CLOCKS = ("minutes", "active-minutes")
FIXED_COLUMNS = ("participant", "group", "period", "step", "condition", "phase_state", "analysed", "cohort")


def catalogue(protocol: Protocol) -> list[Measure]:
    """Everything that a plan could name, each with a column of its own."""
    taken = {*FIXED_COLUMNS, *(factor.name for factor in protocol.factors)}
    measures: list[Measure] = []
    for source in SOURCES:
        for measure in source(protocol):
            column = measure.name.replace("-", "_")
            while column in taken:
                column += "_measured"
            taken.add(column)
            measures.append(replace(measure, column=column))
    return measures


def measure_named(protocol: Protocol, name: str) -> Measure | None:
    return _named(catalogue(protocol), name)


def primary_measure(protocol: Protocol) -> Measure | None:
    """None when the headline is about a rating task or single cards, or the protocol does not ask what it names."""
    plan, measures = protocol.analysis, catalogue(protocol)
    if plan.outcome == "scale":  # a scale called “diversity” is meant, not the built-in measure of that name
        measures.sort(key=lambda measure: not isinstance(measure, Asked))
    return _named(measures, plan.primary)


def before_column(protocol: Protocol, name: str) -> str | None:
    """Of a scale or question as asked before the manipulation, by its own name or with -before."""
    measure = _pretest(catalogue(protocol), name)
    return measure.column if measure else None


def measures_of(protocol: Protocol) -> list[Measure]:
    """Those of the outcomes table: what the design records, and whatever else the plan names."""
    plan, measures = protocol.analysis, catalogue(protocol)
    planned = [_named(measures, name) for name in (*plan.outcomes, *plan.mediators)]
    planned += [_pretest(measures, name) for name in (*plan.covariates, *plan.moderators)]
    planned.append(primary_measure(protocol))
    return [each for each in measures if each in planned or (each.exported and is_recorded(protocol, each))]


def is_recorded(protocol: Protocol, measure: Measure) -> bool:
    return measure.baseline or bool(measure.periods(protocol))


def secondary_measures(protocol: Protocol) -> list[Measure]:
    """The planned ones first, and then the others that the design records and does not fix."""
    measures, primary = measures_of(protocol), primary_measure(protocol)
    planned = [measure for name in protocol.analysis.outcomes[1:] if (measure := _named(measures, name))]
    others = [each for each in measures if each.routine and each not in planned and not each.obstacle(protocol)]
    return [measure for measure in (*planned, *others) if measure != primary and measure.periods(protocol)]


def pace_measure(protocol: Protocol, measure: Measure) -> Measure | None:
    """The time for each article, if this measure trades off with it in this design."""
    time = measure_named(protocol, "reading-time") if measure.paced and is_under_a_clock(protocol) else None
    return time if time and time.periods(protocol) else None


def is_under_a_clock(protocol: Protocol) -> bool:
    return any(phase.ends_by in SHORT_CLOCKS for phase in protocol.phases)


def lining_up_checks(protocol: Protocol) -> list[LinedUp]:
    """The measures that say whether an eye tracker's clock and screen were checked in a phase."""
    return [each for each in catalogue(protocol) if isinstance(each, LinedUp)]


def style_columns(protocol: Protocol, step: str, quantity: Quantity) -> dict[str, str]:
    """A rating task's columns, by style."""
    measures = (each for each in catalogue(protocol) if isinstance(each, OfStyle))
    return {each.style: each.column for each in measures if (each.step, each.quantity) == (step, quantity)}


def _named(measures: list[Measure], name: str) -> Measure | None:
    return next((measure for measure in measures if measure.name == name), None)


def _pretest(measures: list[Measure], name: str) -> Measure | None:
    pretests = [measure for measure in measures if measure.baseline]
    spellings = (name, f"{name}-before", name.removesuffix("-before"))
    return next(filter(None, (_named(pretests, spelling) for spelling in spellings)), None)
