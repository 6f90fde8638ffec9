"""Ready-made ways of giving conditions to groups."""

from collections.abc import Sequence
from itertools import cycle, islice
from string import ascii_uppercase

from studies.protocol.conditions import Group


def between_subjects(conditions: Sequence[str], phases: int) -> list[Group]:
    """One group for each condition, which it keeps throughout."""
    return [Group(name=name, order=[name] * phases) for name in conditions]


def counterbalanced(conditions: Sequence[str], phases: int) -> list[Group]:
    """Everyone meets every condition: AB/BA for two, a balanced Latin square for more. Spare phases start over."""
    rows = balanced_latin_square(len(conditions))
    names = ascii_uppercase if len(rows) <= len(ascii_uppercase) else [f"G{n}" for n in range(1, len(rows) + 1)]
    return [
        Group(name=name, order=[conditions[index] for index in islice(cycle(row), phases)])
        for name, row in zip(names, rows, strict=False)
    ]


def balanced_latin_square(size: int) -> list[list[int]]:
    """Williams's design: each number is in each column, and directly after each other number, equally often.

    No single square of an odd size does that, so there the mirrored rows are added.
    """
    first = [(place + 1) // 2 if place % 2 else -(place // 2) % size for place in range(size)]  # 0, 1, n-1, 2, n-2, …
    rows = [[(number + shift) % size for number in first] for shift in range(size)]
    if size % 2 and size > 1:
        rows += [row[::-1] for row in rows]
    return rows
