"""Where a protocol's rules, texts and plan name a factor, a level or a condition."""

from collections.abc import Callable, Iterator
from typing import Any

from studies.protocol.fields import MENTION, field_name, mentioned
from studies.protocol.lists import is_rule
from studies.protocol.plan import Hypothesis
from studies.protocol.rules import Comparison, Rule, fields_of, parse, rewritten

RULES = ("when", "badge_when", "show_when")
TEXTS = ("title", "text", "says", "badge", "byline", "question", "address", "preference", "grid", "share_value")
NOT_PARTS = ("draw", "options", "wording", "columns", "pinned", "mix", "translation")


def fields_used(data: dict[str, Any]) -> set[str]:
    used: set[str] = set()
    for part in _parts(data):
        used.update(name for key in RULES for name in fields_of(part.get(key) or ()))
        texts = [*(part.get(key) or "" for key in TEXTS), *_options(part)]
        used.update(name for text in texts for name in mentioned(text))
    return used


def parts_about(data: dict[str, Any], field: str, value: str) -> Iterator[str]:
    """The names of the steps and questions whose rules compare the field with this value."""
    for part in _parts(data["steps"]):
        comparisons = [each for line in part.get("when") or () for each in parse(line).comparisons]
        if any(each.field == field and value.lower() in map(str.lower, each.texts) for each in comparisons):
            yield part["name"]


def rename_field(data: dict[str, Any], old: str, new: str) -> None:
    if old == new:
        return

    def renamed(name: str) -> str:
        spellings = {field_name(old): new, f"next_{field_name(old)}": f"next_{new}"}
        return spellings.get(field_name(name), name)

    def in_text(text: str) -> str:
        return MENTION.sub(lambda mention: f"{{{renamed(mention[1])}}}", text)

    _rewrite_rules(data, lambda each: each._replace(field=renamed(each.field), others=tuple(map(renamed, each.others))))
    for part in _parts(data):
        part.update({key: in_text(part[key]) for key in TEXTS if isinstance(part.get(key), str)})
        if _options(part):
            part["options"] = list(map(in_text, part["options"]))
    for hypothesis in data["analysis"]["hypotheses"]:
        hypothesis["term"] = ":".join(map(renamed, Hypothesis.parts_of(hypothesis["term"])))


def rename_value(data: dict[str, Any], field: str, old: str, new: str) -> None:
    def renamed(comparison: Comparison) -> Comparison:
        if comparison.field.removeprefix("next_") != field_name(field):
            return comparison
        return comparison._replace(texts=tuple(new if t.lower() == old.lower() else t for t in comparison.texts))

    if old != new:
        _rewrite_rules(data, renamed)


def _rewrite_rules(data: dict[str, Any], change: Callable[[Comparison], Comparison]) -> None:
    def of_list(rule: str) -> str:
        """Its left side is the article's, even where a factor has the same name."""
        comparison, proviso = parse(rule)
        changed = Rule(comparison._replace(others=change(comparison).others), proviso and change(proviso))
        return rule if changed == (comparison, proviso) else str(changed)

    for part in _parts(data):
        part.update({key: rewritten(part[key], change) for key in RULES if part.get(key)})
        if part.get("only"):
            part["only"] = list(map(of_list, part["only"]))
        if part.get("pinned"):
            part["pinned"] = {slot: of_list(rule) for slot, rule in part["pinned"].items()}
        if part.get("mix"):
            part["mix"] = {of_list(key) if is_rule(key) else key: share for key, share in part["mix"].items()}


def _options(part: dict[str, Any]) -> list[str]:
    """A question's. A ranker's are a mapping."""
    options = part.get("options")
    return options if isinstance(options, list) else []


def _parts(value: Any) -> Iterator[dict[str, Any]]:
    """Every part of a dumped protocol, at any depth."""
    if isinstance(value, dict):
        yield value
        value = [each for key, each in value.items() if key not in NOT_PARTS]
    if isinstance(value, list):
        for each in value:
            yield from _parts(each)
