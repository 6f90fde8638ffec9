"""Whether everyone meets what is compared, and whether that differs in one thing at a time."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from studies.analysis.factorial.design import outcome_named, series_of
from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.plurals import counted
from studies.protocol import Condition, Factor, Protocol
from studies.protocol.factors import SETTINGS
from studies.protocol.fields import field_name, mentioned
from studies.protocol.lists import ListSettings
from studies.protocol.mentions import fields_used
from studies.protocol.rules import fields_of
from studies.protocol.steps import Reading, TrialSeries

EXPLANATION, PLACE = "the explanation", "where the explanation stands"
# What a participant would call one difference. Any other setting of the list is about which articles it holds.
ASPECTS = {
    "placement": PLACE,
    "badge": "the badge",
    "badge_when": "the badge",
    "byline": "the byline",
    "parts": "the card's parts",
    "layout": "the layout",
    "controls": "the reader's controls",
}


def check(protocol: Protocol) -> Iterator[Finding]:
    compared = list(dict.fromkeys(name for group in protocol.groups for name in group.order))
    yield from _who_meets_them(protocol, compared)
    used = fields_used(protocol.model_dump(include={"steps"}))
    for factor in protocol.factors:
        yield from _factor(protocol, factor, told_apart=bool(_ways_to_name(factor.name, *factor.constants) & used))
    yield from _on_tables(protocol)
    if not protocol.person_factors:
        written = {name: protocol.condition(name) for name in compared}
        told_apart = bool({"group", *_ways_to_name("condition")} & used)
        yield from _differences(written, "conditions/{}", told_apart)


def _who_meets_them(protocol: Protocol, compared: Sequence[str]) -> Iterator[Finding]:
    series = protocol.steps_of(TrialSeries)
    met = {*compared, *(step.condition for step in protocol.steps if isinstance(step, Reading | TrialSeries))}
    if len(protocol.phases) < protocol.phases_needed:
        problem = f"The factors that vary by phase need {counted(protocol.phases_needed, 'reading phase')}."
        mend = f"There are {len(protocol.phases)}; duplicate one, or vary a factor between people."
        if series and not protocol.phases:
            mend = "To vary a factor within people from trial to trial, let it vary by card."
        yield fault(problem, mend)
        return
    if protocol.card_factors and not (protocol.phases or series):
        problem = f"“{protocol.card_factors[0].name}” varies by card, but no step shows such cards."
        yield fault(problem, "Add a reading phase or a trial series.")
    for condition in protocol.conditions:
        if condition.name not in met and (protocol.phases or not (condition.crossed or series)):
            problem = f"No group meets the condition “{condition.name}”."
            yield fault(problem, "Put it into a group's order, or remove it.", "groups")
    control = protocol.analysis.control
    if control and compared and control not in compared:
        problem = f"The control, “{control}”, is in no group's order."
        yield fault(problem, f"Choose one of: {', '.join(compared)}.", "analysis")
    if len(compared) == 1 and not protocol.factors:
        problem = f"Everyone reads under “{compared[0]}”, so there is nothing to compare."
        yield warning(problem, "Add a condition and put it into the groups' orders.", "groups")


def _factor(protocol: Protocol, factor: Factor, told_apart: bool) -> Iterator[Finding]:
    """Each level is judged in every condition that has it, since another factor may hide what it changes."""
    cells = [cell for cell in protocol.all_card_conditions if factor.name in cell.levels]
    if not cells:
        return
    start = max(cells, key=lambda cell: (cell.show != "none", bool(cell.badge)))
    others = {name: level for name, level in start.levels.items() if name != factor.name}
    alike = {cell.levels[factor.name]: cell for cell in reversed(cells) if others.items() <= cell.levels.items()}
    levels = {level.name: alike[level.name] for level in factor.levels}
    on_cards = field_name(factor.name) in mentioned(" ".join(start.own_texts.values()))
    yield from _differences(levels, f"factors/{factor.name}/levels/{{}}", told_apart or on_cards)


def _on_tables(protocol: Protocol) -> Iterator[Finding]:
    """A table's stimulus has no picture to leave out and no reason to compute, so only words can differ on it."""
    outcome = outcome_named(protocol, None)
    for step in series_of(protocol, outcome) if outcome else ():
        used = fields_used(step.model_dump())
        for factor in protocol.card_factors if step.source == "table" else ():
            others: dict[tuple[str, ...], set[str]] = {}
            for card in protocol.all_card_conditions:
                rest = card.name, *(level for name, level in card.levels.items() if name != factor.name)
                others.setdefault(rest, set()).add(_own_words(card, factor, used))
            if all(len(looks) == 1 for looks in others.values()):
                problem = f"“{factor.name}” changes nothing on the table of “{step.name}”, where the outcome is asked."
                yield warning(problem, "Give its levels a sentence, badge or byline, or use recommended cards.", step)


def _own_words(card: Condition, factor: Factor, used: set[str]) -> str:
    """All that decides which words come with a stimulus, where the step itself uses these fields."""
    texts = {setting: text for setting, text in card.own_texts.items() if setting != "says" or card.show != "none"}
    rules = [*card.show_when, *card.badge_when]
    used = used.union(fields_of(rules), *map(mentioned, texts.values()))
    fields = card.draw | {factor.name: [card.levels[factor.name]]}
    return repr((texts, rules, {name: values for name, values in fields.items() if field_name(name) in used}))


def _differences(versions: Mapping[str, Condition], page: str, told_apart: bool) -> Iterator[Finding]:
    """`told_apart` is whether a rule or a text makes them differ in what is asked or said."""
    aspects = {(a, b): _aspects(versions[a], versions[b]) for a, b in combinations(versions, 2)}
    for (first, second), differing in aspects.items():
        if not (differing or told_apart):
            problem = f"Participants see no difference between “{first}” and “{second}”."
            yield warning(problem, "Change one, unless that is the point.", page.format(second))
    for name in list(versions)[1:]:
        pair = min((pair for pair in aspects if name in pair), key=lambda pair: len(aspects[pair]))
        if len(aspects[pair]) > 1:
            problem = f"“{pair[0]}” and “{pair[1]}” differ in {' and in '.join(aspects[pair])}."
            mend = "An effect could come from either; make them alike in all but one, or cross two factors."
            yield warning(problem, mend, page.format(name))


def _aspects(first: Condition, second: Condition) -> list[str]:
    differing = [name for name in SETTINGS if getattr(first, name) != getattr(second, name)]
    aspects = {ASPECTS.get(name) or _aspect_of(name) for name in differing if name != "draw"}
    for aspect, setting in ((EXPLANATION, "says"), (ASPECTS["badge"], "badge"), (ASPECTS["byline"], "byline")):
        if _draws_of(first, setting) != _draws_of(second, setting):
            aspects.add(aspect)
    if "none" in (first.show, second.show):
        aspects.discard(PLACE)
    if first.show == second.show == "none":
        aspects.discard(EXPLANATION)
    return sorted(aspects)


def _aspect_of(setting: str) -> str:
    return "the list's articles" if setting in ListSettings.model_fields else EXPLANATION


def _draws_of(condition: Condition, setting: str) -> dict[str, object]:
    used = mentioned(getattr(condition, setting))
    return {name: draw for name, draw in condition.draw.items() if field_name(name) in used}


def _ways_to_name(*fields: str) -> set[str]:
    return {prefix + field_name(name) for name in fields for prefix in ("", "next_")}
