"""What reading a table gives, and how it reports trouble."""

from collections.abc import Iterator
from dataclasses import dataclass, field


class TableError(ValueError):
    """The file as a whole cannot be used. The message names the cause and is meant for the user."""


@dataclass(frozen=True, order=True)
class Problem:
    """What is wrong with one row."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.message}"


@dataclass
class Table:
    """The wanted columns that a file has, as stripped text, with the line on which each row starts."""

    file: str
    lines: list[int]
    columns: dict[str, list[str]]
    problems: list[Problem] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    headed: dict[str, str] = field(default_factory=dict)
    """For each column found, the header that it has in the file."""

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, *cells in zip(self.lines, *self.columns.values(), strict=True):
            yield line, dict(zip(self.columns, cells, strict=True))
