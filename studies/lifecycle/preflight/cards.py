"""Whether the fields in a researcher's own texts and rules for cards exist, and everything shown has them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import recommender
from studies.lifecycle.preflight import rule_values
from studies.lifecycle.preflight.finding import Finding, fault, page_of, warning
from studies.lifecycle.preflight.texts import asks_about_articles, known_at
from studies.models import Article
from studies.participation.cards.card_fields import COMPUTED, OF_EVERY_ARTICLE
from studies.participation.cards.wording import FACTS
from studies.participation.cohorts import offered_articles, pool_ids
from studies.plurals import counted
from studies.protocol import Condition, Protocol
from studies.protocol.fields import field_name, mentioned
from studies.protocol.rules import fields_of, holds, parse
from studies.protocol.steps import Asking, Reading, TrialSeries

WHERE = {
    "says": "Your sentence",
    "badge": "The badge",
    "byline": "The byline",
    "show_when": "A rule for the explanation",
    "badge_when": "A rule for the badge",
}
RULE_FOR = {"says": "show_when", "badge": "badge_when"}
Fields = dict[str, Any]


@dataclass
class Material:
    """What cards are made of: the pool's articles, or the stimuli of the trial series' tables."""

    noun: str
    rows: list[Fields]

    @cached_property
    def columns(self) -> set[str]:
        return {name for row in self.rows for name in row}


def check(protocol: Protocol, now: datetime) -> Iterator[Finding]:
    cards = protocol.all_card_conditions
    asking = [step for step in protocol.steps_of(Asking) if any(item.fields_used for item in step.items)]
    asking = [step for step in asking if asks_about_articles(step)]
    if not (asking or any(_fields_used(card) or card.article_rules for card in cards)):
        return
    series = protocol.steps_of(TrialSeries)
    stimuli = [stimulus.fields for step in series for stimulus in step.stimuli]
    shows_articles = not stimuli or protocol.steps_of(Reading) or any(step.source == "cards" for step in series)
    articles = _pool(protocol, now) if shows_articles else []
    if shows_articles and not articles:
        return  # which is reported with the other material
    shown = [Material(noun, rows) for noun, rows in (("article", articles), ("trial item", stimuli)) if rows]
    findings = [finding for card in cards for finding in _card(protocol, card, shown)]
    findings += [finding for step in asking for finding in _questions(protocol, step, cards, shown[0].columns)]
    yield from {finding.problem: finding for finding in findings}.values()  # many cards share a setting


def _fields_used(card: Condition) -> dict[str, list[str]]:
    used = {setting: mentioned(text) for setting, text in card.own_texts.items()}
    used |= {setting: fields_of(getattr(card, setting)) for setting in RULE_FOR.values()}
    return {setting: names for setting, names in used.items() if names}


def _pool(protocol: Protocol, now: datetime) -> list[Fields]:
    """Each article's fields, as far as it matters whether they are empty."""
    pool, found = set(pool_ids(protocol, now)), []
    named = {key for condition in protocol.conditions for key in condition.articles}
    visible = Article.objects.filter(collection__name=protocol.collection, state=Article.State.VISIBLE)
    rows = (visible if named else offered_articles(protocol, now)).order_by("id")
    for row in rows.values("id", "key", "title", "summary", "category", "source", "locations", "published", "columns"):
        if row["id"] in pool or row["key"] in named:
            own = {name: row[name] for name in ("title", "summary", "category", "source")}
            dated = {"date": row["published"], "year": row["published"] and row["published"].year}
            found.append(own | dated | {"id": row["key"], "place": row["locations"]} | row["columns"])
    return found


def _card(protocol: Protocol, card: Condition, shown: list[Material]) -> Iterator[Finding]:
    of_card = set(map(field_name, [*card.draw, *card.levels]))
    of_reader = known_at(protocol, _first_shown(protocol, card))
    on_a_list = {"slot", *_reason_facts(card)} if shown[0].noun == "article" else set()
    known = of_card.union(of_reader, on_a_list, *(each.columns for each in shown))
    for setting, names in _fields_used(card).items():
        page = _page(protocol, card, setting)
        for name in names:
            if name not in known:
                yield fault(f"{WHERE[setting]} uses “{name}”, which is no field.", _suggestion(name, known), page)
            elif setting in card.own_texts and name not in of_card:
                for each in (each for each in shown if name in each.columns):
                    yield from _gaps(card, setting, name, each, each.columns - of_card, name in of_reader, page)
    rows = [row for each in shown for row in each.rows]
    for setting in RULE_FOR.values():
        page = _page(protocol, card, setting)
        yield from rule_values.check(protocol, getattr(card, setting), rows, page, own=of_card)
    for setting, rules in card.rules_by_setting.items():
        yield from rule_values.check(protocol, rules, shown[0].rows, _page(protocol, card, setting), of_list=True)


def _gaps(
    card: Condition, setting: str, name: str, among: Material, columns: set[str], is_answer: bool, page: str
) -> Iterator[Finding]:
    """A badge from a column may be meant for some articles only. A sentence that some lack confounds the condition."""
    if setting == "says" and card.show == "none":
        return
    rules = [*card.only, *(getattr(card, RULE_FOR[setting]) if setting in RULE_FOR else ())]
    about_articles = [rule for rule in rules if _about_articles_alone(rule, columns)]
    listed = [each for each in among.rows if not card.articles or "id" not in each or each["id"] in card.articles]
    shown = [each for each in listed if holds(about_articles, each)]
    if not (lacking := [each["title"] or each["stimulus"] for each in shown if not each.get(name)]):
        return
    problem = (
        f"{WHERE[setting]} uses “{name}”, which is empty for {len(lacking):,} of {counted(len(shown), among.noun)}, "
        f"such as “{lacking[0][:60]}”. Their cards would go without it."
    )
    if is_answer:
        yield fault(problem, "A question has that name too, and its answer would stand in: rename the question.", page)
    elif setting == "says" or len(lacking) == len(shown):
        yield fault(problem, f"Fill the column in, or give every condition the filter “{name} is not empty”.", page)
    else:
        yield warning(problem, "Fill the column in, unless that is the point.", page)


def _about_articles_alone(rule: str, columns: set[str]) -> bool:
    return all(each.field in columns and not each.others for each in parse(rule).comparisons)


def _questions(protocol: Protocol, step: Asking, cards: list[Condition], columns: set[str]) -> Iterator[Finding]:
    of_cards = {field_name(name) for card in cards for name in (*card.draw, *card.levels)}
    known = of_cards | columns | known_at(protocol, [each.name for each in protocol.steps].index(step.name))
    known |= {"stimulus"} if isinstance(step, TrialSeries) else set()
    for item in step.items:
        for name in sorted(item.fields_used - known):
            yield fault(f"The question “{item.name}” uses “{name}”, which is no field.", _suggestion(name, known), step)


def _first_shown(protocol: Protocol, card: Condition) -> int:
    """The index of the first step at which anyone can meet the condition."""
    for index, step in enumerate(protocol.steps):
        met = {protocol.period_and_condition(group.name, index)[1] for group in protocol.groups}
        if card.name in met or (isinstance(step, TrialSeries) and step.condition in (None, card.name)):
            return index
    return len(protocol.steps) - 1


def _reason_facts(card: Condition) -> set[str]:
    methods = [*map(recommender.rankers().get, card.rankers), recommender.explainers().get(card.explainer)]
    kinds = [kind for method in methods if method for kind in method.reason_kinds]
    return {COMPUTED, *FACTS, *OF_EVERY_ARTICLE, *(name for kind in kinds for name in mentioned(kind.sentence))}


def _page(protocol: Protocol, card: Condition, setting: str) -> str:
    for factor in reversed(protocol.factors):
        if factor.name in card.levels and setting in factor.level(card.levels[factor.name]).settings:
            return f"factors/{factor.name}/levels/{card.levels[factor.name]}"
    return page_of(card)


def _suggestion(name: str, known: set[str]) -> str:
    close = get_close_matches(name, known, n=1)
    return f"Did you mean “{close[0]}”?" if close else f"The fields are: {', '.join(sorted(known)[:40])}."
