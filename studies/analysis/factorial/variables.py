"""What the protocol says about a measure: its pretest, its questions and the range of its values."""

from collections.abc import Sequence

from studies.analysis.measures import Measure, before_column, catalogue
from studies.analysis.measures.asked import Asked, Occurrence
from studies.analysis.measures.base import PERCENTAGE_POINTS
from studies.protocol import Protocol
from studies.protocol.questions import Item
from studies.protocol.steps import Asking


def pretest_named(protocol: Protocol, name: str) -> Measure | None:
    column = before_column(protocol, name)
    return next((measure for measure in catalogue(protocol) if measure.column == column), None)


def pretests(protocol: Protocol, names: Sequence[str]) -> list[Measure]:
    """A name that is no pretest's is passed over, since preflight refuses it."""
    found = (pretest_named(protocol, name) for name in names)
    return list({measure.column: measure for measure in found if measure}.values())


def item_asked(protocol: Protocol, asking: Occurrence) -> Item:
    step = next(each for each in protocol.steps_of(Asking) if each.name == asking.step)
    return next(item for item in step.items if item.name == asking.item)


def option_labels(measure: Measure) -> dict[int, str]:
    """A single choice is a factor, not an amount."""
    options = measure.options if isinstance(measure, Asked) else ()
    return {number: option or str(number) for number, option in enumerate(options, 1)}


def items_of(protocol: Protocol, measure: Measure) -> list[Item]:
    askings = measure.askings if isinstance(measure, Asked) else ()
    return list({asking.item: item_asked(protocol, asking) for asking in askings}.values())


def answer_range(item: Item) -> tuple[float, float]:
    """A number with no limits is taken to run over 100."""
    if item.kind != "number":
        return item.ends
    if item.maximum is None:
        low = item.minimum or 0
        return low, low + 100
    low = min(0, item.maximum - 100) if item.minimum is None else item.minimum
    return low, item.maximum


def answer_span(protocol: Protocol, measure: Measure) -> float | None:
    """From its lowest value to its highest, on the shortest of its questions. None for a count or a time."""
    if measure.unit == PERCENTAGE_POINTS:
        return 100
    if measure.name == "article-rating" and not isinstance(measure, Asked):
        return min((len(phase.labels) - 1 for phase in protocol.phases if phase.question), default=None)
    return min((high - low for low, high in map(answer_range, items_of(protocol, measure))), default=None)
