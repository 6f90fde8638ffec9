"""Whether each condition's list can be made: its rules name known fields, and leave enough articles."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from recommender.records import Mask
from studies.lifecycle.preflight.finding import Finding, fault, page_of, warning
from studies.lifecycle.preflight.texts import known_at, values_of
from studies.models import Collection
from studies.participation.fields import design_fields
from studies.participation.lists.catalogue import Catalogue, catalogue_of
from studies.participation.lists.filters import meeting
from studies.plurals import counted
from studies.protocol import Condition, Protocol
from studies.protocol.fields import Values, as_text, field_name
from studies.protocol.lists import is_rule
from studies.protocol.questions import Item
from studies.protocol.rules import as_number, fields_of, parse
from studies.protocol.steps import Reading

MOST_PERSONS = 200


def check(protocol: Protocol, collection: Collection, pool: Sequence[int]) -> Iterator[Finding]:
    composed = [
        each for each in protocol.conditions if each.article_rules or each.articles or each.variety or each.controls
    ]
    if not composed:
        return
    catalogue = catalogue_of(collection, protocol.evidence.similarity)
    with catalogue.lock:
        offered = catalogue.mask_of(pool)
        findings = [finding for each in composed for finding in _condition(protocol, each, catalogue, offered)]
    yield from dict.fromkeys(findings)


def required_reads(step: Reading) -> int:
    return max(math.ceil(step.amount or 0) if step.ends_by == "articles" else 0, step.min_articles)


def articles_needed(steps: Sequence[Reading], *, fixed: bool = False) -> int:
    """For one person to open what these phases ask for, with a full list to the end."""
    needed = opened = met = 0
    for step in steps:
        reads = required_reads(step)
        a_list_each = step.task == "choose" and (step.fresh or fixed)
        shown = max(reads, 1) * step.cards if a_list_each else reads + step.cards
        needed = max(needed, (met if step.fresh else opened) + shown)
        opened, met = opened + reads, met + shown
    return needed


def _condition(protocol: Protocol, condition: Condition, catalogue: Catalogue, offered: Mask) -> Iterator[Finding]:
    page, met = page_of(condition), _meetings(protocol, condition)
    if not met:
        return
    group, first = met[0]
    steps = [step for name, index in met if name == group and isinstance(step := protocol.steps[index], Reading)]
    if faults := [*_unknown_fields(protocol, condition, catalogue, first), *_missing(condition, catalogue, offered)]:
        yield from faults
        return
    if condition.articles:
        offered = offered & catalogue.where("id", condition.articles.__contains__)
        yield from _fixed_list(condition, steps)
    if "topics" in condition.controls and len(set(catalogue.articles.categories.first()[offered]) - {0}) < 2:
        yield fault("Topic sliders need articles in at least two categories.", "Give the articles categories.", page)
    if (last := max(condition.pinned, default=0)) > (cards := min(step.cards for step in steps)):
        yield fault(f"Slot {last} is pinned, and a list has {cards} cards.", "Pin an earlier slot.", page)
    for person, whom in _persons(protocol, condition, group, first):
        if findings := list(_shortages(condition, steps, catalogue, offered, person, whom)):
            yield from findings
            return  # one example is enough


def _meetings(protocol: Protocol, condition: Condition) -> list[tuple[str, int]]:
    """The group and step of each phase under it, the earliest first."""
    return [
        (group.name, index)
        for index, step in enumerate(protocol.steps)
        for group in protocol.groups
        if isinstance(step, Reading) and protocol.period_and_condition(group.name, index)[1] == condition.name
    ]


def _unknown_fields(protocol: Protocol, condition: Condition, catalogue: Catalogue, index: int) -> Iterator[Finding]:
    of_person, page = known_at(protocol, index), page_of(condition)
    of_articles = sorted({name for columns in catalogue.articles.columns for name in columns})
    choose = f"The articles' fields are: {', '.join(of_articles[:30])}."
    for rule in condition.article_rules:
        comparison, proviso = parse(rule)
        if comparison.field not in of_articles:
            yield fault(f"The rule “{rule}” is about “{comparison.field}”, which no article has.", choose, page)
        personal = [*comparison.others, *(proviso.others if proviso else ())]
        personal += [proviso.field] if proviso and proviso.field not in of_articles else []
        for name in (name for name in personal if name not in of_person):
            problem = f"The rule “{rule}” uses “{name}”, which is not known when its list is first shown."
            yield fault(problem, "Ask it in a questionnaire before that phase.", page)
    if condition.variety and field_name(condition.variety_by) not in (*of_articles, "words"):
        yield fault(f"Variety is sought in “{condition.variety_by}”, which no article has.", choose, page)


def _missing(condition: Condition, catalogue: Catalogue, offered: Mask) -> Iterator[Finding]:
    by_id = catalogue.by_value("id")
    if absent := [key for key in condition.articles if key not in by_id]:
        problem = f"The fixed list names {counted(len(absent), 'article')} that the collection lacks: "
        mend = f"Use the ids from the articles' file, such as “{next(iter(by_id))}”."
        yield fault(f"{problem}{', '.join(absent[:5])}.", mend, page_of(condition))
    elif withheld := [key for key in condition.articles if not offered[by_id[key]].any()]:
        problem = f"The fixed list names articles that are hidden or outside the pool: {', '.join(withheld[:5])}."
        yield fault(problem, "Show them, widen the pool, or name others.", page_of(condition))


def _fixed_list(condition: Condition, steps: Sequence[Reading]) -> Iterator[Finding]:
    size = len(condition.articles)
    reads = sum(map(required_reads, steps))
    choices = [step.model_copy(update={"cards": min(step.cards, size)}) for step in steps if step.task == "choose"]
    if size < reads:
        problem = f"The fixed list has {counted(size, 'article')}, and people are asked to open or choose {reads}."
        yield fault(problem, "Name more articles, or ask for fewer.", page_of(condition))
    elif size < (needed := articles_needed(choices, fixed=True)):
        problem = f"The fixed list has {size} articles, and a new set for each choice takes {needed}."
        yield warning(problem, "Name more, or later lists will repeat those that were not chosen.", page_of(condition))


def _persons(protocol: Protocol, condition: Condition, group: str, index: int) -> Iterator[tuple[Values, str]]:
    """One for each way to answer the questions that the rules use, with the words for them."""
    given = design_fields(protocol, group, index, condition.name)
    known = known_at(protocol, index) - given.keys()
    personal = [name for rule in condition.article_rules for name in _personal_fields(rule) if name in known]
    answers = {name: _answers(protocol, name, condition.article_rules) for name in dict.fromkeys(personal)}
    for values in islice(product(*answers.values()), MOST_PERSONS):
        person = dict(zip(answers, values, strict=True))
        whom = " and ".join(f"“{name}” is {as_text(value) or 'left empty'}" for name, value in person.items())
        yield given | person, whom and f" for someone whose {whom}"


def _personal_fields(rule: str) -> list[str]:
    comparison, proviso = parse(rule)
    return [*comparison.others, *(fields_of([str(proviso)]) if proviso else ())]


def _answers(protocol: Protocol, name: str, rules: Sequence[str]) -> list[object]:
    """None at all if it can be anything, so that nothing is judged by a guess."""
    items = [item for item in protocol.questions if name in item.fields_given]
    values: list[object] = [*values_of(protocol, name)]
    if not values and items:
        values = [*_quantities(items[0], name, rules)]
    return [*values, None] if values and any(item.when or not item.required for item in items) else values


def _quantities(item: Item, name: str, rules: Sequence[str]) -> list[float]:
    """Some over the question's range, and one on and to each side of every number that a rule compares it with."""
    if item.kind == "text":
        return []
    low, high = (item.minimum, item.maximum) if item.kind == "number" else item.ends
    spread = [] if low is None or high is None else np.linspace(low, high, num=5).tolist()
    if item.kind == "number":
        spread = [each for each in map(round, spread) if spread[0] <= each <= spread[-1]]
    texts = [text for rule in rules for each in parse(rule).comparisons if each.field == name for text in each.texts]
    limits = [number for number in map(as_number, texts) if number is not None]
    near = [limit + step for limit in limits for step in (-1, 0, 1)]
    possible = [each for each in near if (low is None or each >= low) and (high is None or each <= high)]
    return sorted({*spread, *possible})


def _shortages(
    condition: Condition, steps: Sequence[Reading], catalogue: Catalogue, offered: Mask, person: Values, whom: str
) -> Iterator[Finding]:
    page, mend = page_of(condition), "Check the rule's spelling against the articles, loosen it, or import more."
    for rule in condition.only:
        offered = offered & meeting(catalogue, rule, person)
    needed = 1 if condition.articles else articles_needed(steps, fixed=condition.is_fixed)
    if condition.only and (left := int(offered.sum())) < needed:
        rules = "; ".join(condition.only)
        problem = f"“{rules}” leaves {counted(left, 'article')}{whom}, and each person needs {needed}."
        yield fault(problem, mend, page)
        return
    shares = dict.fromkeys(condition.pinned.values(), 0.0) | condition.mix
    for rule in filter(is_rule, shares):
        found, wanted = int((offered & meeting(catalogue, rule, person)).sum()), math.ceil(shares[rule] * needed)
        if found < wanted or (not found and rule in condition.pinned.values()):
            problem = f"“{rule}” is met by {counted(found, 'article')}{whom}, and its slots need {max(wanted, 1)}."
            yield fault(problem, mend, page)
