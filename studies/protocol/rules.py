"""The one way to say “only when”, for steps, questions and articles alike: `stance is for or neutral`."""

import operator
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from studies.protocol.base import Line, one_or_many
from studies.protocol.fields import MENTION, Chosen, Values, as_text, field_name

ORDERINGS = {"is at least": operator.ge, "is at most": operator.le, "is above": operator.gt, "is below": operator.lt}
SYMBOLS = {">=": "is at least", "<=": "is at most", "!=": "is not", "==": "is"}
SYMBOLS |= {">": "is above", "<": "is below", "=": "is"}
WORDS = (*ORDERINGS, "is not", "is", "contains", "does not contain")
NEGATIONS = ("is not", "does not contain")
COMPARISON = re.compile(rf"(.+?)(?: ({'|'.join(WORDS)}) | ?({'|'.join(SYMBOLS)}) ?)(.+)", re.IGNORECASE)
QUOTED = '["“„][^"“”]*["“”]'
EXAMPLES = "“reason is placebo or real”, “age is at least 18” or “stance is not {side}”"


class Comparison(NamedTuple):
    field: str
    verb: str
    texts: tuple[str, ...]
    others: tuple[str, ...]
    """Fields whose values it is compared with, besides the texts."""

    def holds(self, values: Values) -> bool:
        wanted = [*self.texts, *(each for name in self.others for each in _listed(values.get(name)))]
        found = any(self._matches(value, each) for value in _listed(values.get(self.field)) for each in wanted)
        return found != (self.verb in NEGATIONS)

    def __str__(self) -> str:
        plain = [text if re.fullmatch(r"[\w.-]+", text) and text != "empty" else f'"{text}"' for text in self.texts]
        return f"{self.field} {self.verb} {' or '.join([*plain, *(f'{{{name}}}' for name in self.others)])}"

    def _matches(self, value: object, wanted: object) -> bool:
        number, wanted_number = as_number(value), as_number(wanted)
        if self.verb in ORDERINGS:
            return number is not None and wanted_number is not None and ORDERINGS[self.verb](number, wanted_number)
        text, wanted_text = as_text(value).strip().casefold(), as_text(wanted).strip().casefold()
        if "contain" in self.verb:
            return bool(wanted_text) and wanted_text in text
        if isinstance(value, Chosen) and isinstance(wanted, Chosen):
            return text == wanted_text  # the second option of one question is not the second of another
        return text == wanted_text or (number is not None and number == wanted_number)


class Rule(NamedTuple):
    """A comparison. With a proviso, as in “stance is for if attitude is above 3”, it binds only where that holds."""

    comparison: Comparison
    proviso: Comparison | None

    def holds(self, values: Values) -> bool:
        return (self.proviso is not None and not self.proviso.holds(values)) or self.comparison.holds(values)

    def __str__(self) -> str:
        return " if ".join(map(str, self.comparisons))

    @property
    def comparisons(self) -> list[Comparison]:
        return [self.comparison, self.proviso] if self.proviso else [self.comparison]


@lru_cache(maxsize=4096)
def parse(line: str) -> Rule:
    comparison, *provisos = _split(" ".join(line.split()), "if")
    if len(provisos) > 1:
        raise ValueError(f"“{line}” has more than one “if”; put quotes around a text with that word")
    return Rule(_comparison(comparison), _comparison(provisos[0]) if provisos else None)


def holds(rules: Iterable[str], values: Values) -> bool:
    """Whether all of them do. A field that has no value is empty."""
    return all(parse(line).holds(values) for line in rules)


def fields_of(rules: Iterable[str]) -> list[str]:
    comparisons = [comparison for line in rules for comparison in parse(line).comparisons]
    return list(dict.fromkeys(name for each in comparisons for name in (each.field, *each.others)))


def rewritten(rules: Iterable[str], change: Callable[[Comparison], Comparison]) -> list[str]:
    """A rule that the change leaves alone stays as it was typed."""
    lines = []
    for line in rules:
        comparisons = parse(line).comparisons
        changed = [change(each) for each in comparisons]
        lines.append(line if changed == comparisons else " if ".join(map(str, changed)))
    return lines


def as_number(value: object) -> float | None:
    """A label that is a number counts as that, since “is at least 3” about the options 0 to 10 means the label."""
    if isinstance(value, int):
        return value
    text = as_text(value).strip().replace("−", "-")
    if re.fullmatch(r"[+-]?\d+([.,]\d+)?", text):
        return float(text.replace(",", "."))
    return value.number if isinstance(value, Chosen) else None


def _listed(value: object) -> list[object]:
    return (list(value) or [""]) if isinstance(value, list | tuple) else [value]


def _split(text: str, word: str) -> list[str]:
    """At each use of the word outside quotes."""
    parts, start = [], 0
    for match in re.finditer(f"{QUOTED}|( {word} | {word.upper()} )", text):
        if match[1]:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def _comparison(text: str) -> Comparison:
    match = COMPARISON.fullmatch(text)
    if not (match and field_name(match[1])):
        raise ValueError(f"“{text}” is no rule; write it like {EXAMPLES}")
    verb = match[2].lower() if match[2] else SYMBOLS[match[3]]
    texts, others = [], []
    for value in _split(match[4], "or"):
        if mention := MENTION.fullmatch(value):
            others.append(field_name(mention[1]))
        elif re.fullmatch(QUOTED, value):
            texts.append(value[1:-1])
        elif COMPARISON.fullmatch(value):
            raise ValueError(f"“{text}” compares twice; give each rule its own line, or put quotes around the text")
        else:
            texts.append("" if value == "empty" else value)
    if verb in ORDERINGS and any(as_number(each) is None for each in texts):
        raise ValueError(f"“{text}” needs a number after “{verb}”")
    return Comparison(field_name(match[1]), verb, tuple(texts), tuple(others))


def readable(line: str) -> str:
    """The line as it was typed, if it is a rule."""
    parse(line)
    return line


Rules = Annotated[list[Annotated[Line, AfterValidator(readable)]], Field(max_length=20), BeforeValidator(one_or_many)]
