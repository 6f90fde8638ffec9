"""Changes to a design's structure. Each adjusts whatever refers to the changed part, so the result stays valid."""

from collections.abc import Collection, Sequence
from itertools import count, takewhile
from typing import Any, TypeVar

from studies.protocol import Condition, Protocol, ProtocolError, validate
from studies.protocol.conditions import EVERYONE
from studies.protocol.mentions import parts_about, rename_value
from studies.protocol.orders import between_subjects, counterbalanced
from studies.protocol.steps import (
    Asking,
    BaseStep,
    Consent,
    DailyQuestions,
    Debrief,
    Finish,
    Interests,
    Questionnaire,
    Reading,
)

T = TypeVar("T")

FIRST_CONDITION = "explained"
PINNED: dict[type[BaseStep], int] = {Consent: -1, Debrief: 1, Finish: 2}  # all other steps sort as 0


def changed(protocol: Protocol, **parts: Any) -> Protocol:
    return validate(dict(protocol) | parts)


def free_name(stem: str, taken: Collection[str], *, numbered: bool = False, joint: str = "-") -> str:
    """“phase-1” and then “phase-2” if `numbered`; otherwise “page” and then “page-2”."""
    if not numbered and stem not in taken:
        return stem
    stem = stem.rstrip("0123456789").rstrip("-_")[:35] or "n"
    return next(name for number in count(1 if numbered else 2) if (name := f"{stem}{joint}{number}") not in taken)


def moved(parts: Sequence[T], index: int, by: int) -> list[T]:
    rest = [*parts[:index], *parts[index + 1 :]]
    rest.insert(max(index + by, 0), parts[index])
    return rest


def is_pinned(step: BaseStep) -> bool:
    return type(step) in PINNED


def with_steps(protocol: Protocol, steps: Sequence[BaseStep], renamed: dict[str, str] | None = None) -> Protocol:
    """Each phase keeps its conditions wherever it moves. `renamed` gives new names by old."""
    steps = sorted(steps, key=lambda step: PINNED.get(type(step), 0))
    for index, step in enumerate(steps):
        if isinstance(step, Interests) and not (index == 1 and isinstance(steps[0], Consent)):
            steps[index] = step.model_copy(update={"with_consent": False})
    if any(group.crossed for group in protocol.groups) or (protocol.card_factors and not protocol.conditions):
        return changed(protocol, steps=steps)
    phases = [step.name for step in steps if isinstance(step, Reading) and step.condition is None]
    conditions = protocol.conditions or ([Condition(name=FIRST_CONDITION)] if phases else [])
    offered = comparable(protocol) or [condition.name for condition in conditions]
    old_phases = [(renamed or {}).get(phase.name, phase.name) for phase in protocol.phases]
    is_between = len(protocol.groups) > 1 and all(len(set(group.order)) == 1 for group in protocol.groups)
    groups = []
    for number, group in enumerate(protocol.groups):
        kept = {phase: name for phase, name in zip(old_phases, group.order, strict=True) if phase in phases}
        for phase in phases:
            if phase not in kept:  # it gets the condition that the group has met least, and groups break ties in turn
                start = number % len(offered)
                in_turn = group.order if is_between else offered[start:] + offered[:start]
                kept[phase] = min(in_turn, key=list(kept.values()).count)
        groups.append({"name": group.name, "order": [kept[phase] for phase in phases]})
    return changed(protocol, steps=steps, groups=groups, conditions=conditions)


def add_step(protocol: Protocol, step: BaseStep, index: int | None = None) -> Protocol:
    """By default as late as it can be, which is before the debrief."""
    at = len(protocol.steps) if index is None else index
    return with_steps(protocol, [*protocol.steps[:at], step, *protocol.steps[at:]])


def replace_step(protocol: Protocol, old: BaseStep, new: BaseStep) -> Protocol:
    steps = [new if step == old else step for step in protocol.steps]
    for index, step in enumerate(steps):
        if isinstance(step, DailyQuestions):
            during = [new.name if name == old.name else name for name in step.during]
            steps[index] = step.model_copy(update={"during": during})
    return with_steps(protocol, steps, {old.name: new.name})


def remove_step(protocol: Protocol, old: BaseStep) -> Protocol:
    return with_steps(protocol, [step for step in protocol.steps if step != old])


def copy_of(protocol: Protocol, step: BaseStep) -> BaseStep:
    return step.model_copy(update={"name": free_name(step.name, [each.name for each in protocol.steps])})


def changed_step(protocol: Protocol, step: BaseStep, **parts: Any) -> Protocol:
    return changed(protocol, steps=[dict(step, **parts) if each == step else each for each in protocol.steps])


def with_items(protocol: Protocol, step: Asking, items: Sequence[Any]) -> Protocol:
    return changed_step(protocol, step, items=items)


def comparable(protocol: Protocol) -> list[str]:
    """The conditions that belong in groups' orders: all but those that serve only as a run-in."""
    ordered = {name for group in protocol.groups for name in group.order}
    if protocol.person_factors:
        return [condition.name for condition in protocol.conditions if condition.crossed or condition.name in ordered]
    run_ins = {step.condition for step in protocol.steps_of(Reading)} - ordered
    return [condition.name for condition in protocol.conditions if condition.name not in run_ins]


def apply_scheme(protocol: Protocol, scheme: str) -> Protocol:
    if protocol.person_factors:
        return changed(protocol, groups=[EVERYONE])
    conditions = comparable(protocol)
    if not conditions:
        raise ProtocolError("add the conditions first")
    protocol = with_phases(protocol, 1 if scheme == "between" else len(conditions))
    arrange = between_subjects if scheme == "between" else counterbalanced
    return changed(protocol, groups=arrange(conditions, len(protocol.phases)))


def with_phases(protocol: Protocol, needed: int) -> Protocol:
    """Until there are enough, repeats the last phase with the questionnaire or washout that goes with it."""
    while len(protocol.phases) < needed:
        if protocol.phases:
            places = [protocol.steps.index(phase) for phase in protocol.phases]
            last = places[-1]
            if len(places) > 1:
                stretch = protocol.steps[places[-2] + 1 : last + 1]
            else:
                # Its scales would otherwise be asked after the new phase alone.
                stretch = [*takewhile(_has_scale, protocol.steps[last + 1 :]), protocol.steps[last]]
            for index, step in enumerate(stretch, last + 1):
                protocol = add_step(protocol, copy_of(protocol, step), index)
        else:
            name = free_name("phase", [step.name for step in protocol.steps], numbered=True)
            protocol = add_step(protocol, Reading(name=name, amount=5))
    return protocol


def _has_scale(step: BaseStep) -> bool:
    return isinstance(step, Questionnaire) and any(item.scale for item in step.items)


def replace_condition(protocol: Protocol, old: Condition, new: Condition) -> Protocol:
    data = protocol.model_dump()
    data["conditions"][protocol.conditions.index(old)] = new
    for group in data["groups"]:
        group["order"] = [new.name if name == old.name else name for name in group["order"]]
    rename_value(data, "condition", old.name, new.name)
    _redirect(data, old.name, run_in=new.name, control=new.name)
    return validate(data)


def remove_condition(protocol: Protocol, old: Condition) -> Protocol:
    """Groups that had only this condition go with it. The others get one that they have met least."""
    data = protocol.model_dump()
    del data["conditions"][protocol.conditions.index(old)]
    others = [name for name in comparable(protocol) if name != old.name] or [c["name"] for c in data["conditions"]]
    if not others and protocol.steps_of(Reading):
        raise ProtocolError("the reading phases need a condition; add another before you remove this one")
    if limited := next(parts_about(data, "condition", old.name), None):
        raise ProtocolError(f"“{limited}” has a rule about this condition; change or remove it first")
    if protocol.person_factors and any(step.condition == old.name for step in protocol.steps_of(Reading)):
        raise ProtocolError("a reading step uses this condition; change or remove that step first")
    data["groups"] = [group for group in data["groups"] if set(group["order"]) != {old.name}] or data["groups"][:1]
    for order in (group["order"] for group in data["groups"]):
        while old.name in order:
            order[order.index(old.name)] = min(others, key=order.count)
    _redirect(data, old.name, run_in=next(iter(others), None), control=None)
    return validate(data)


def _redirect(data: dict[str, Any], name: str, *, run_in: str | None, control: str | None) -> None:
    for step in data["steps"]:
        if step.get("condition") == name:
            step["condition"] = run_in
    if data["analysis"]["control"] == name:
        data["analysis"]["control"] = control
