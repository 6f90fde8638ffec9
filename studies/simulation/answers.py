"""How a simulated reader answers questions."""

import math
from collections.abc import Sequence

from studies.analysis.factorial.variables import answer_range
from studies.analysis.measures.asked import OptionChosen, OptionRank
from studies.participation.turn import Screen
from studies.protocol.fields import field_name
from studies.protocol.questions import SCORED, Item
from studies.protocol.steps import Step
from studies.simulation.reader import Acts, Levels, Reader

FAILED_CHECK_SHARE, SKIPPED_SHARE = 0.04, 0.3


def answer_questions(reader: Reader, step: Step, screen: Screen) -> Acts[None]:
    items = screen.context["form"].items
    yield from reader.pause(reader.seconds(6 * len(items)))
    reader.send(**screen.context["place"], **answers_to(reader, items))


def past_daily_questions(reader: Reader, screen: Screen) -> Screen:
    """Answers any that stand before a reading phase's list."""
    while "daily" in screen.context.get("place", ()):
        reader.send(**screen.context["place"], **answers_to(reader, screen.context["form"].items))
        screen = reader.look()
    return screen


def answers_to(
    reader: Reader, items: Sequence[Item], levels: Levels | None = None, opinion: float | None = None
) -> dict[str, object]:
    """The form's fields. Questions about a card or a stimulus take its `levels`, and the reader's `opinion` of it."""
    asked = (item for item in items if item.required or item.check or reader.rng.random() > SKIPPED_SHARE)
    return {f"q-{item.name}": _answer(reader, item, levels, opinion) for item in asked}


def _answer(reader: Reader, item: Item, levels: Levels | None, opinion: float | None) -> object:
    if item.kind == "text":
        return "A simulated answer."
    if item.check and reader.rng.random() > FAILED_CHECK_SHARE:
        return _accepted(reader, item)
    if item.kind in SCORED:
        number = _scored(reader, item, levels, opinion)
    elif item.kind == "number":
        low, high = answer_range(item)
        place = reader.push(item, levels).placed(reader.rng.random(), high - low)
        number = min(max(round(low + place), low), high) if high - low > 1 else low + place
    elif item.kind == "single":
        number = _options(reader, item, levels)[0]
        reader.first_choices.setdefault(field_name(item.name), item.options[int(number) - 1])
    else:
        return _options(reader, item, levels)
    if not reader.period:
        reader.planting.remember(reader.number, item, number)
    return _typed(number)


def _accepted(reader: Reader, item: Item) -> object:
    if not item.is_numeric:
        accepted = [int(number) for number in item.accept]
        return accepted if item.kind == "multiple" else reader.rng.choice(accepted)
    least = -math.inf if item.minimum is None else item.minimum
    most = math.inf if item.maximum is None else item.maximum
    low, high = (min(max(number, least), most) for number in item.accept)
    return _typed(min(max(round(reader.rng.uniform(low, high)), low), high))


def _scored(reader: Reader, item: Item, levels: Levels | None, opinion: float | None) -> float:
    low, high = item.ends
    step = item.increment if item.kind == "slider" else 1
    score: float | None = None
    if reader.period and reader.planting.mediator:
        score = reader.planting.mediator_rating(reader.number, item, reader.levels(levels))
    if score is None:
        about = item.scale or item.name
        attitude = 0.8 * reader.trait("attitude", about) + 0.4 * reader.trait("mood", about, reader.period)
        liking = reader.liking(attitude if opinion is None else attitude / 2 + opinion, noise=0.5)
        steps = reader.push(item, levels).placed(liking, high - low) / step
        score = low + step * math.floor(steps + reader.rng.random())  # rounding at random keeps the mean
    return min(max(low + high - score if item.reverse else score, low), high)


def _options(reader: Reader, item: Item, levels: Levels | None) -> list[int]:
    """Those chosen or ranked, by number. A planted effect steers its own option in or out, up or down."""
    rng, measure = reader.rng, reader.planting.measure_of(item)
    order = rng.sample(range(1, len(item.options) + 1), len(item.options))
    count = {"single": 1, "multiple": rng.randint(1, min(2, len(order) - 1))}.get(item.kind, len(order))
    if direction := reader.push(item, levels).steers(rng):
        option = measure.option if isinstance(measure, OptionChosen | OptionRank) else len(order)
        # A rank rises when its option moves down the order, and a share when its option moves up.
        comes_first = direction < 0 if isinstance(measure, OptionRank) else direction > 0
        order.remove(option)
        order.insert(0 if comes_first else len(order), option)
    return order[:count]


def _typed(number: float) -> str:
    """With more decimals than could pass for thousands."""
    return str(int(number)) if number == int(number) else f"{number:.10f}"
