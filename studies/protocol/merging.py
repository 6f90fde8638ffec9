"""Two people's edits of one protocol, put together."""

from typing import Any

ABSENT: Any = object()


def merged(earlier: Any, mine: Any, theirs: Any, clashes: list[tuple[str, Any]], prefix: str = "") -> Any:
    """Each side's changes to `earlier`. Where both changed one value mine stands, and theirs is added to `clashes`."""
    if mine in (earlier, theirs):
        return theirs
    if theirs == earlier:
        return mine
    if isinstance(mine, dict) and isinstance(theirs, dict) and (isinstance(earlier, dict) or earlier is ABSENT):
        was = {} if earlier is ABSENT else earlier
        values = {
            key: merged(
                was.get(key, ABSENT), mine.get(key, ABSENT), theirs.get(key, ABSENT), clashes, f"{prefix}{key} › "
            )
            for key in mine | theirs
        }
        return {key: value for key, value in values.items() if value is not ABSENT}
    if all(map(_has_names, (earlier, mine, theirs))):
        was, own, other = ({part["name"]: part for part in side} for side in (earlier, mine, theirs))
        parts = merged(was, own, other, clashes, prefix)
        return [parts[name] for name in _order(list(was), list(own), list(other)) if name in parts]
    clashes.append((prefix.removesuffix(" › "), None if theirs is ABSENT else theirs))
    return mine


def _has_names(parts: Any) -> bool:
    """Whether it is a list of parts, each with a name of its own."""
    if not isinstance(parts, list):
        return False
    names = [part.get("name") if isinstance(part, dict) else None for part in parts]
    return all(isinstance(name, str) for name in names) and len(set(names)) == len(names)


def _order(earlier: list[str], mine: list[str], theirs: list[str]) -> list[str]:
    """The order of whoever changed it. A part that only the other side has stays behind its predecessor there."""
    order, other = (theirs, mine) if mine == earlier else (mine, theirs)
    for place, name in enumerate(other):
        if name not in order:
            order.insert(order.index(other[place - 1]) + 1 if place else 0, name)
    return order
