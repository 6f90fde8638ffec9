"""From factors to the conditions and groups that they make."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from pydantic import ValidationError

from studies.protocol.base import Misfit, require_unique
from studies.protocol.conditions import EVERYONE, Condition, Group
from studies.protocol.factors import Factor, Level, Settings
from studies.protocol.fields import field_name
from studies.protocol.orders import counterbalanced

Cell = Mapping[str, Level]
"""One level of each of some factors, by the factor's name."""

MOST_CONDITIONS, MOST_GROUPS, MOST_CELLS = 64, 256, 256
LONGEST_NAME = 40
ADDED_UP = ("only", "controls")  # two factors can each add to these lists
# The columns by which exported tables are joined and analysed, which a factor's own column must not replace.
RESERVED = (
    *("cohort", "participant", "group", "condition", "period", "step", "analysed", "phase_state", "time"),
    *("exposure", "article", "slot", "rank", "shown", "seen_at", "clicked"),
    *("explanation_kind", "available", "probability"),
)


def cells(factors: Sequence[Factor]) -> list[Cell]:
    names = [factor.name for factor in factors]
    return [dict(zip(names, levels, strict=True)) for levels in product(*(factor.levels for factor in factors))]


def with_levels(condition: Condition, cell: Cell) -> Condition:
    if not cell:
        return condition
    values = dict(condition)
    for level in cell.values():
        for name, value in level.settings.items():
            if isinstance(value, dict):
                value = values[name] | value
            elif name in ADDED_UP:
                value = list(dict.fromkeys([*values[name], *value]))
            values[name] = value
    return _condition(values | {"levels": condition.levels | _level_names(cell)})


def crossed(
    factors: Sequence[Factor],
    common: Settings,
    conditions: Sequence[Condition],
    groups: Sequence[Group],
    run_ins: Collection[str | None],
    phases: int,
) -> tuple[list[Condition], list[Group]]:
    """The conditions that the factors make and those written by hand, with the groups for them.

    Groups are made only if none was written by hand. `run_ins` are the conditions that reading steps name, and
    `phases` is the number of reading steps that follow the groups' orders.
    """
    _check(factors)
    written = [condition for condition in conditions if not condition.crossed]
    written_groups = [group for group in groups if not group.crossed and group != EVERYONE]
    of_people = [factor for factor in factors if factor.varies != "card"]
    compares_written = any(condition.name not in run_ins for condition in written) or bool(written and written_groups)
    made: list[Condition] = []
    if of_people or ((factors or common.settings) and not compares_written):
        made = _conditions(of_people, common)
    elif common.settings:
        raise Misfit("common", "common settings are for conditions that factors make; give them in each condition")
    of_cards = [factor for factor in factors if factor.varies == "card"]
    for condition, cell in product([*made, *written], cells(of_cards)):
        with_levels(condition, cell)  # so that a card that cannot be made is refused now
    if written_groups or not made:
        return [*made, *written], [group for group in groups if not group.crossed] or [EVERYONE]
    return [*made, *written], _groups(of_people, made, phases)


def _check(factors: Sequence[Factor]) -> None:
    require_unique((field_name(factor.name) for factor in factors), "factors")
    for factor in factors:
        if field_name(factor.name) in RESERVED:
            raise Misfit("name", f"exports already have a column “{factor.name}”; give the factor another name")
    of_people = prod(len(factor.levels) for factor in factors if factor.varies != "card")
    if of_people > MOST_CONDITIONS or prod(len(factor.levels) for factor in factors) > MOST_CELLS:
        raise Misfit(
            "levels", f"the factors can make {MOST_CONDITIONS} conditions and {MOST_CELLS} kinds of card at most"
        )
    setters: dict[str, str] = {}
    for factor in factors:
        for name in {name for level in factor.levels for name in _exclusive_settings(level)}:
            if setters.setdefault(name, factor.name) != factor.name:
                raise Misfit(
                    name.partition(" ")[0],
                    f"the factors “{setters[name]}” and “{factor.name}” both set {name}, so one would undo the other; "
                    "let one of them draw a {field} that the other's text uses",
                )


def _exclusive_settings(level: Level) -> list[str]:
    names = []
    for name, value in level.settings.items():
        if isinstance(value, dict):
            names += [f"{name} › {key}" for key in value]
        elif name not in ADDED_UP:
            names.append(name)
    return names


def _conditions(factors: Sequence[Factor], common: Settings) -> list[Condition]:
    every_cell = cells(factors)
    names = _names([[level.name for level in cell.values()] for cell in every_cell], "cell")
    conditions = []
    for name, cell in zip(names, every_cell, strict=True):
        label = ", ".join(level.label or level.name for level in cell.values())[:500]
        emptied = {name for level in cell.values() for name, value in level.settings.items() if value in ([], {})}
        inherited = {name: value for name, value in common.settings.items() if name not in emptied}
        # Unchecked until its levels are in, since a common bar may need the ranker that they name.
        start = Condition.model_construct(name=name, label=label, crossed=True, **inherited)
        conditions.append(with_levels(start, cell) if cell else _condition(dict(start)))
    return conditions


def _groups(factors: Sequence[Factor], conditions: Sequence[Condition], phases: int) -> list[Group]:
    """Each combination of levels between people, in each order of a balanced Latin square over those within."""
    parts, groups = [], []
    for cell in cells([factor for factor in factors if factor.varies == "between"]):
        levels = _level_names(cell)
        met = [condition.name for condition in conditions if levels.items() <= condition.levels.items()]
        for order in counterbalanced(met, phases):
            parts.append([*levels.values(), order.name] if len(met) > 1 else list(levels.values()))
            groups.append(order.model_copy(update={"levels": levels, "crossed": True}))
    return [group.model_copy(update={"name": name}) for group, name in zip(groups, _names(parts, "group"), strict=True)]


def _names(parts: Sequence[Sequence[str]], stem: str) -> list[str]:
    names = ["-".join(each) or EVERYONE.name for each in parts]
    if len(set(names)) < len(names) or max(map(len, names)) > LONGEST_NAME:
        return [f"{stem}-{number}" for number in range(1, len(names) + 1)]
    return names


def _level_names(cell: Cell) -> dict[str, str]:
    return {factor: level.name for factor, level in cell.items()}


def _condition(values: dict[str, Any]) -> Condition:
    try:
        return Condition.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error", fault["msg"])
        levels = " and ".join(f"{factor} “{level}”" for factor, level in values["levels"].items())
        setting = cause.setting if isinstance(cause, Misfit) else str(next(iter(fault["loc"]), ""))
        raise Misfit(setting, f"with {levels or 'the common settings'}, {cause}") from None
