"""Changes to a design's factors. Each carries along whatever names a factor, a level or a crossed condition."""

from collections.abc import Mapping, Sequence
from typing import Any

from studies.console.builder import edits
from studies.protocol import Condition, Factor, Level, Protocol, ProtocolError, validate
from studies.protocol.conditions import EVERYONE
from studies.protocol.factors import SETTINGS
from studies.protocol.mentions import rename_field, rename_value

OF_CONDITIONS = "version"  # the factor that conditions written by hand become


def add_factor(protocol: Protocol, factor: Factor) -> Protocol:
    data = protocol.model_dump()
    data["factors"].append(factor.model_dump())
    return _recrossed(protocol, data)


def remove_factor(protocol: Protocol, old: Factor) -> Protocol:
    data = protocol.model_dump()
    del data["factors"][protocol.factors.index(old)]
    return _recrossed(protocol, data)


def replace_factor(protocol: Protocol, old: Factor, new: Factor) -> Protocol:
    data = protocol.model_dump()
    data["factors"][protocol.factors.index(old)] = new.model_dump()
    rename_field(data, old.name, new.name)
    return _recrossed(protocol, data)


def with_level(protocol: Protocol, factor: Factor, old: Level | None, new: Level | None) -> Protocol:
    """Adds, replaces or removes one."""
    data = protocol.model_dump()
    levels = data["factors"][protocol.factors.index(factor)]["levels"]
    if old and new:
        levels[factor.levels.index(old)] = new.model_dump()
        rename_value(data, factor.name, old.name, new.name)
        return _recrossed(protocol, data, {old.name: new.name})
    if new:
        levels.append(new.model_dump())
    elif old and len(levels) > 2:
        del levels[factor.levels.index(old)]
    else:
        raise ProtocolError("a factor needs two levels; add another first, or remove the whole factor")
    return _recrossed(protocol, data)


def by_hand(protocol: Protocol) -> Protocol:
    """The one condition that card factors or common settings make, as one that others can stand beside."""
    if protocol.person_factors or not any(condition.crossed for condition in protocol.conditions):
        return protocol
    conditions = [dict(condition, crossed=False) for condition in protocol.conditions]
    groups = [dict(group, crossed=False) for group in protocol.groups]
    return edits.changed(protocol, conditions=conditions, groups=groups, common={})


def _recrossed(protocol: Protocol, data: dict[str, Any], renamed: Mapping[str, str] = {}) -> Protocol:
    crosses_people = any(factor["varies"] != "card" for factor in data["factors"])
    if not (crosses_people or protocol.person_factors):
        return validate(data)
    if not protocol.person_factors:
        _fold_conditions(protocol, data)
    if crosses_people:
        made = validate(data | {"conditions": [], "groups": [EVERYONE], "steps": [], "analysis": {}}).conditions
        if [each.name for each in made] != [each.name for each in protocol.conditions if each.crossed]:
            data["groups"] = [EVERYONE]
    else:
        made = [_unfold_common(protocol, data)]
    written = [condition["name"] for condition in data["conditions"] if not condition["crossed"]]
    for part, key in [(data["analysis"], "control"), *((step, "condition") for step in data["steps"])]:
        if part.get(key) and part[key] not in written:
            part[key] = _successor(protocol.condition(part[key]), made, renamed).name
    result = validate(data)
    return edits.with_phases(result, result.phases_needed)


def _successor(old: Condition, conditions: Sequence[Condition], renamed: Mapping[str, str]) -> Condition:
    """The first that keeps most of the old one's levels."""
    levels = {renamed.get(level, level) for level in old.levels.values()} or {old.name}
    return max(conditions, key=lambda condition: len(levels & set(condition.levels.values())))


def _fold_conditions(protocol: Protocol, data: dict[str, Any]) -> None:
    """What the compared conditions share becomes common, and several of them become the levels of a factor."""
    names = edits.comparable(protocol)
    data["conditions"] = [condition for condition in data["conditions"] if condition["name"] not in names]
    compared = [protocol.condition(name).model_dump() for name in names]
    if not compared:
        return
    first, standard = compared[0], Condition(name="standard").model_dump()
    differing = [name for name in SETTINGS if any(condition[name] != first[name] for condition in compared)]
    data["common"] = {name: first[name] for name in SETTINGS if name not in differing and first[name] != standard[name]}
    if len(compared) > 1:
        name = edits.free_name(OF_CONDITIONS, [factor["name"] for factor in data["factors"]])
        varies = "within" if any(len(set(group.order)) > 1 for group in protocol.groups) else "between"
        levels = [{key: condition[key] for key in ("name", "label", *differing)} for condition in compared]
        data["factors"].insert(0, {"name": name, "varies": varies, "levels": levels})
        rename_field(data, "condition", name)


def _unfold_common(protocol: Protocol, data: dict[str, Any]) -> Condition:
    """With no factor left to cross, the common settings are the one condition."""
    written = [condition for condition in data["conditions"] if not condition["crossed"]]
    name = edits.free_name(edits.FIRST_CONDITION, [condition["name"] for condition in written])
    only = Condition.model_construct(name=name, **protocol.common.settings)
    groups = [{"name": EVERYONE.name, "order": [name] * len(protocol.phases)}]
    data.update(conditions=[only.model_dump(), *written], groups=groups, common={})
    return only
