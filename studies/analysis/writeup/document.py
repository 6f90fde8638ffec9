"""The parts of a write-up, all plain text, and how numbers are written in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from studies.analysis.comparison import Lift
from studies.analysis.estimates import Estimate
from studies.analysis.factorial.model import TermTest
from studies.analysis.staying import Staying
from studies.plurals import counted
from studies.protocol import Protocol

NONE = "–"
SESSION_PAPER = (
    "Symeonidis, Kirjackaja and Zanker, “Session-based Recommendation along with the Session Style of Explanation”"
)


@dataclass(frozen=True)
class ResultTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    text_columns: int = 1  # the rest hold numbers
    charted: bool = False  # a chart says the same, so a page may fold it away


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    paragraphs: list[str]
    tables: list[ResultTable]
    measures: Sequence[str] = ()  # the names of those that it reports on


class Figure(NamedTuple):
    label: str
    value: str
    detail: str = ""


class Claim(NamedTuple):
    """Something that a headline asserts, in a form that a benchmark can hold against the truth."""

    subject: str
    direction: int  # 1 is higher and -1 lower; 0 says only that there is a difference


@dataclass(frozen=True)
class Headline:
    sentence: str
    details: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    title: str
    label: str  # says so when the data is simulated, a pilot's or interim
    headline: Headline
    sections: list[Section]
    methods: str


def decimal(value: float | None, places: int = 2, sign: str = "") -> str:
    return NONE if value is None else f"{value:{sign}z,.{places}f}".replace("-", "−")


def percent(value: float | None, places: int = 0, sign: str = "") -> str:
    return NONE if value is None else f"{decimal(100 * value, places, sign)}%"


def interval(estimate: Estimate, places: int = 2, times: float = 1) -> str:
    if estimate.low is None or estimate.high is None:
        return NONE
    return f"{decimal(estimate.low * times, places)} to {decimal(estimate.high * times, places)}"


def lift_interval(lift: Lift) -> str:
    """An end near 0 gets a decimal, so that its side of 0 shows."""
    ends = (percent(end, 1 if abs(end or 0) < 0.01 else 0, sign="+") for end in (lift.low, lift.high))
    return " to ".join(ends)


def p_value(p: float | None) -> str:
    if p is None:
        return NONE
    if p < 0.001:
        return "< 0.001"
    if 0.0495 <= p < 0.05:  # rounding must not carry it across the threshold
        return f"{min(p, 0.0499):.4f}"
    return f"{p:.3f}"


def p_phrase(p: float | None) -> str:
    return f"p {p_value(p)}" if p is not None and p < 0.001 else f"p = {p_value(p)}"


def freedom(df: float | None, places: int = 1) -> str:
    """Whole degrees of freedom have no decimals."""
    return NONE if df is None else f"{df:.{places}f}".removesuffix("." + "0" * places)


def t_cell(estimate: Estimate) -> str:
    return NONE if estimate.t is None else f"{decimal(estimate.t)} ({freedom(estimate.df)})"


def t_phrase(estimate: Estimate) -> str:
    return f"t({freedom(estimate.df)}) = {decimal(estimate.t)}, {p_phrase(estimate.p)}"


def reasons(tests: Sequence[Estimate | TermTest]) -> str:
    """Why a table has dashes."""
    given = dict.fromkeys(test.reason for test in tests if test.reason)
    return f" Where a test is missing: {' '.join(given)}" if given else ""


def staying_cells(staying: Staying) -> list[str]:
    """How many were there, how many left, the share who stayed, and its p."""
    share = percent(1 - staying.left / staying.phases) if staying.phases else NONE
    return [f"{staying.phases:,}", f"{staying.left:,}", share, p_value(staying.p)]


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sign(value: float | None) -> int:
    return 1 if (value or 0) > 0 else -1


def shortfall(people: int) -> str:
    return f" For lack of evidence, {counted(people, 'participant')} had fewer trials than planned." if people else ""


def label_of(protocol: Protocol, condition: str, *, by_order: bool = False) -> str:
    """`by_order` is for people who have met several conditions, and this one last."""
    if not condition:
        return "Everyone"
    label = protocol.condition(condition).label or condition
    return f"Order ending with “{label}”" if by_order else label


def quoted(protocol: Protocol, condition: str) -> str:
    return f"“{label_of(protocol, condition)}”"
