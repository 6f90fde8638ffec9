"""Every text of a protocol that participants read, to list or to replace."""

from collections.abc import Callable
from typing import Any, NamedTuple

from studies.protocol.amendments import is_marked
from studies.protocol.base import Part
from studies.protocol.fields import mentioned
from studies.protocol.mentions import rename_value
from studies.protocol.questions import Item
from studies.protocol.steps import TrialSeries
from studies.protocol.study import Protocol

ALSO_READ = ("contact", "wording", "draw")  # besides prose


class OwnText(NamedTuple):
    place: str  # as in “steps › consent › text”
    text: str
    value_of: str  # the field that takes it as a value, which rules may compare


def own_texts(protocol: Protocol) -> list[OwnText]:
    found: list[OwnText] = []

    def collect(own: OwnText) -> str:
        found.append(own)
        return own.text

    _mapped(protocol, "", collect, [])
    return found


def originals(protocol: Protocol) -> dict[str, str]:
    """By place, what each text was translated from. One that was typed or edited since is left out."""
    translation = protocol.translation
    sources = {text: source for source, text in sorted(translation.own.items())}
    found = {}
    for place, text, _ in own_texts(protocol):
        noted = translation.originals.get(place, "")
        if text in sources:
            found[place] = noted if translation.own.get(noted) == text else sources[text]
    return found


def with_texts(protocol: Protocol, change: Callable[[OwnText], str]) -> dict[str, Any]:
    """The protocol's data with each text changed. A rule that names an option goes on naming that option."""
    renamed: dict[tuple[str, str], str] = {}

    def changed(own: OwnText) -> str:
        text = change(own)
        if own.value_of and text != own.text:
            renamed[own.value_of, own.text] = text
        return text

    data: dict[str, Any] = _mapped(protocol, "", changed, [])
    # By way of a stand-in, since one option's new label can be another's old one.
    for number, (field, old) in enumerate(renamed):
        rename_value(data, field, old, f"renamed-{number}")
    for number, ((field, _), new) in enumerate(renamed.items()):
        rename_value(data, field, f"renamed-{number}", new)
    return data


def _mapped(part: Part, prefix: str, change: Callable[[OwnText], str], shown_columns: list[str]) -> Any:
    if getattr(part, "crossed", False):
        return part.model_dump()  # made afresh from the factors
    if isinstance(part, TrialSeries):
        texts = [part.title, part.text, part.preference, *(f"{row.title}\n{row.text}" for row in part.stimuli)]
        texts += [text for item in part.items for text in (item.text, item.grid, *item.options)]
        shown_columns = mentioned("\n".join(texts))

    def value(held: Any, place: str, is_read: bool, field: str) -> Any:
        if isinstance(held, Part):
            return _mapped(held, f"{place} › ", change, shown_columns)
        if isinstance(held, list):
            names = (getattr(each, "name", number) for number, each in enumerate(held, 1))
            return [value(each, f"{place} › {name}", is_read, field) for name, each in zip(names, held, strict=True)]
        if isinstance(held, dict):
            is_table = place.endswith("› columns")
            return {
                key: value(each, f"{place} › {key}", is_read or (is_table and key in shown_columns), key)
                for key, each in held.items()
            }
        return change(OwnText(place, held, field)) if is_read and held and isinstance(held, str) else held

    data = {}
    for name, field in type(part).model_fields.items():
        answer = part.name if isinstance(part, Item) and name == "options" else ""
        data[name] = value(getattr(part, name), prefix + name, is_marked(field, "prose") or name in ALSO_READ, answer)
    return data
