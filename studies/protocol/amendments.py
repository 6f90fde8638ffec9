"""How two protocols differ, and which differences are allowed once a study has opened."""

from collections.abc import Iterator

from pydantic.fields import FieldInfo

from studies.protocol.base import Part
from studies.protocol.factors import SETTINGS
from studies.protocol.fields import mentioned


def is_marked(field: FieldInfo, mark: str) -> bool:
    return isinstance(field.json_schema_extra, dict) and bool(field.json_schema_extra.get(mark))


def changes(old: Part, new: Part) -> Iterator[str]:
    """Every place where `new` differs from `old`, as in “steps › consent › text”."""
    return (place for place, _ in _differences(old, new, ""))


def frozen_changes(old: Part, new: Part) -> Iterator[str]:
    """Where `new` differs from `old` in more than wording, cap, dates and codes."""
    return (place for place, amendable in _differences(old, new, "") if not amendable)


def _differences(old: Part, new: Part, prefix: str) -> Iterator[tuple[str, bool]]:
    if type(old) is not type(new):
        yield f"{prefix}kind", False
        return
    for name, field in type(old).model_fields.items():
        before, after = getattr(old, name), getattr(new, name)
        if before == after:
            continue
        if isinstance(before, Part) and isinstance(after, Part):
            yield from _differences(before, after, f"{prefix}{name} › ")
        elif isinstance(before, list) and (after is None or len(before) != len(after)):
            yield f"{prefix}{name}", False
        elif isinstance(before, list) and isinstance(before[0], Part):
            for number, (was, now) in enumerate(zip(before, after, strict=True), 1):
                if getattr(was, "crossed", False) and now.crossed:
                    continue  # it follows from the factors, whose own differences are listed
                yield from _differences(was, now, f"{prefix}{name} › {getattr(was, 'name', number)} › ")
        else:
            yield f"{prefix}{name}", is_marked(field, "amendable") and _keeps_meaning(name, before, after)


def _keeps_meaning(name: str, before: object, after: object) -> bool:
    """Answers are stored as positions, so an option can be reworded but not moved. Nor can a stimulus come or go."""
    if type(before) is not type(after) and name in SETTINGS:
        return False  # a level's setting that is given or left out
    if isinstance(before, list) and isinstance(after, list):
        return not any(now and now != was and now in before for was, now in zip(before, after, strict=True))
    if name in ("question", "says", "badge", "byline"):
        return bool(before and after) and set(mentioned(str(before))) == set(mentioned(str(after)))
    return True
