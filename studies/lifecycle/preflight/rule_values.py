"""Whether a rule about articles names values that occur. One that is misspelt holds for all of them, or for none."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.lifecycle.preflight.texts import values_of
from studies.protocol import Protocol
from studies.protocol.fields import as_text
from studies.protocol.rules import Comparison, parse

MOST_NAMED = 12


def check(
    protocol: Protocol,
    rules: Sequence[str],
    rows: Sequence[Mapping[str, Any]],
    page: str,
    own: Collection[str] = (),
    *,
    of_list: bool = False,
) -> Iterator[Finding]:
    """`rows` are the fields of all that can be shown. `own` are the card's draws and levels, which come before them."""
    equalities = [(rule, each) for rule in rules for each in parse(rule).comparisons if each.verb in ("is", "is not")]
    for rule, comparison in equalities:
        name, is_proviso = comparison.field, comparison is parse(rule).proviso
        of_person = values_of(protocol, name)
        is_theirs = name in own or (of_list and is_proviso and bool(of_person))
        of_rows = [] if is_theirs else _column(rows, name)
        values = of_rows or of_person
        if not values:
            continue
        # A feed may yet bring a value, and a list that is too short is refused with the other lists.
        report = warning if of_rows and (of_list or len(comparison.texts) > 1) else fault
        choose = f"“{name}” can be: {_listed(values)}."
        for text in comparison.texts:
            if text and not _is_among([text], values):
                yield report(f"The rule “{rule}” compares “{name}” with “{text}”, which it never is.", choose, page)
        for other in comparison.others:
            if (answers := values_of(protocol, other)) and not _is_among(answers, values):
                problem = f"In the rule “{rule}”, “{name}” never equals {{{other}}}, which is {_listed(answers)}."
                yield fault(problem, f"{choose} Word them alike, or write a rule with “if” for each.", page)


def _column(rows: Sequence[Mapping[str, Any]], name: str) -> list[str]:
    if name == "date":
        return []  # which a card has in words
    cells = (row[name] if isinstance(row[name], list) else [row[name]] for row in rows if row.get(name))
    return list(dict.fromkeys(as_text(value) for cell in cells for value in cell))


def _is_among(wanted: Sequence[str], values: Sequence[str]) -> bool:
    return Comparison("value", "is", (), ("wanted",)).holds({"value": values, "wanted": wanted})


def _listed(values: Sequence[str]) -> str:
    return ", ".join(value[:40] for value in values[:MOST_NAMED]) + (" …" if len(values) > MOST_NAMED else "")
