"""What may still change once a study has opened."""

from collections.abc import Iterator

from pydantic.fields import FieldInfo

from studies.protocol.base import Part


def is_marked(field: FieldInfo, mark: str) -> bool:
    return isinstance(field.json_schema_extra, dict) and bool(field.json_schema_extra.get(mark))


def frozen_changes(old: Part, new: Part, trail: str = "") -> Iterator[str]:
    """Where `new` differs from `old` in more than wording, cap, dates and codes."""
    if type(old) is not type(new):
        yield f"{trail}kind"
        return
    for name, field in type(old).model_fields.items():
        before, after = getattr(old, name), getattr(new, name)
        if before == after:
            continue
        if isinstance(before, Part):
            yield from frozen_changes(before, after, f"{trail}{name} › ")
        elif isinstance(before, list) and len(before) != len(after):
            yield f"{trail}{name}"
        elif isinstance(before, list) and isinstance(before[0], Part):
            for number, (was, now) in enumerate(zip(before, after, strict=True), 1):
                yield from frozen_changes(was, now, f"{trail}{name} › {getattr(was, 'name', number)} › ")
        elif not is_marked(field, "amendable") or (name == "question" and not (before and after)):
            yield f"{trail}{name}"
