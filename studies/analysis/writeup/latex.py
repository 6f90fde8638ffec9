"""A write-up's tables as LaTeX that compiles with any text, under any engine, and fits the page."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from studies.analysis.writeup.document import Document, ResultTable

SYMBOLS = {character: f"\\{character}" for character in "&%$#_{}"}
SYMBOLS |= {character: f"{{{character}}}" for character in "[]*"}  # each could be read as part of a \\ before it
SYMBOLS |= {"–": "--", "—": "---", "“": "``", "”": "''", '"': "''", "„": ",,", "‘": "`", "’": "'", "‚": ","}
COMMANDS = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "|": "textbar", "<": "textless"}
COMMANDS |= {">": "textgreater", "…": "ldots", "€": "texteuro", "£": "pounds", "°": "textdegree", "§": "S", "ß": "ss"}
COMMANDS |= {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i"}
SYMBOLS |= {character: f"\\{name}{{}}" for character, name in COMMANDS.items()}
MATHS = {"±": "pm", "÷": "div", "×": "times", "·": "cdot", "≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx"}
MATHS |= {"→": "to", "←": "gets", "«": "ll", "»": "gg", "Δ": "Delta"}
MATHS |= {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστφχψω"} | {"λ": "lambda"}
SYMBOLS |= {character: f"$\\{name}$" for character, name in MATHS.items()} | {"−": "$-$", "²": "$^2$"}
# By combining mark: those that LaTeX's default font encoding can set.
ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": "`",
    "\N{COMBINING ACUTE ACCENT}": "'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "^",
    "\N{COMBINING TILDE}": "~",
    "\N{COMBINING MACRON}": "=",
    "\N{COMBINING BREVE}": "u",
    "\N{COMBINING DOT ABOVE}": ".",
    "\N{COMBINING DIAERESIS}": '"',
    "\N{COMBINING RING ABOVE}": "r",
    "\N{COMBINING DOUBLE ACUTE ACCENT}": "H",
    "\N{COMBINING CARON}": "v",
    "\N{COMBINING CEDILLA}": "c",
}

OPENING = (
    r"Needs \usepackage{booktabs, graphicx}. pdfLaTeX prints [?] for scripts that it has no font for; XeLaTeX and "
    "LuaLaTeX print them if your font has them."
)
FIT_WIDTH = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
FIT_HEIGHT = r"\resizebox*{!}{\ifdim\totalheight>.6\textheight.6\textheight\else\totalheight\fi}{%"
LONG_CELL, LONG_HEADING, LONG_WORD = 32, 16, 24  # in characters
MOST_LINES, MOST_NUMBER_COLUMNS = 26, 8  # in one part of a table
MOST_WAITING = 15  # LaTeX fails when too many floats wait for a page


def as_latex(document: Document) -> str:
    tables = [part for section in document.sections for table in section.tables for part in _parts(table)]
    blocks = [_comment(document.title, document.label, OPENING)]
    for number, table in enumerate(tables, 1):
        blocks.append("\n".join(_float(table, document.label)))
        if number % MOST_WAITING == 0:
            blocks.append(r"\clearpage")
    return "\n\n".join([*blocks, _comment("Methods", document.methods)]) + "\n"


def escape_latex(text: str) -> str:
    words = unicodedata.normalize("NFC", _printable(text)).split()
    # A word too long for a column may break anywhere.
    pieces = (re.findall(".{1,8}", word) if len(word) > LONG_WORD else [word] for word in words)
    return " ".join(r"\allowbreak{}".join(map(_escaped, word)) for word in pieces)


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def _escaped(word: str) -> str:
    runs = []
    for is_foreign, characters in groupby(word, lambda character: _spelling(character) is None):
        if is_foreign:
            runs.append(rf"\ifdefined\Uchar{{{''.join(characters)}}}\else{{[?]}}\fi{{}}")
        else:
            runs += [_spelling(character) or "" for character in characters]
    return "".join(runs)


def _spelling(character: str) -> str | None:
    if character in SYMBOLS or character.isascii():
        return SYMBOLS.get(character, character)
    decomposed = unicodedata.normalize("NFD", character)
    letter, mark = decomposed[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and mark in ACCENTS:
        return f"\\{ACCENTS[mark]}{{{letter}}}"
    return None


def _comment(*paragraphs: str) -> str:
    return "\n".join(f"% {line}" for text in paragraphs for line in textwrap.wrap(_printable(text), 110))


def _parts(table: ResultTable) -> Iterator[ResultTable]:
    """Pieces of a page at most, each with the headings and the text columns."""
    labels, title = table.text_columns, table.title
    for start in range(labels, max(len(table.header), labels + 1), MOST_NUMBER_COLUMNS):
        kept = [*range(labels), *range(start, min(start + MOST_NUMBER_COLUMNS, len(table.header)))]
        for page in _pages([[row[index] for index in kept] for row in table.rows]):
            yield replace(table, title=title, header=[table.header[index] for index in kept], rows=page)
            title = f"{table.title} (continued)"


def _pages(rows: list[list[str]]) -> list[list[list[str]]]:
    pages: list[list[list[str]]] = [[]]
    used = 0
    for row in rows:
        lines = max(math.ceil(max(map(len, row)) / LONG_CELL), 1)
        if pages[-1] and used + lines > MOST_LINES:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def _float(table: ResultTable, label: str) -> Iterator[str]:
    """The label is in every caption, since a table is copied alone."""
    title = table.title if table.title.endswith((".", "?", "!")) else f"{table.title}."
    columns = "".join(_column(table, index) for index in range(len(table.header)))
    headings = [_heading(text, is_text=index < table.text_columns) for index, text in enumerate(table.header)]
    yield from [r"\begin{table}[htbp]", r"\centering\sloppy"]
    yield rf"\caption{{{escape_latex(f'{title} {label} {table.note}')}}}"
    yield from [FIT_HEIGHT, FIT_WIDTH, rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    yield from [" & ".join(headings) + r" \\", r"\midrule"]
    yield from (" & ".join(map(escape_latex, row)) + r" \\" for row in table.rows)
    yield from [r"\bottomrule", r"\end{tabular}}}", r"\end{table}"]


def _column(table: ResultTable, index: int) -> str:
    if any(len(row[index]) > LONG_CELL for row in table.rows):
        return "p{6cm}"
    return "l" if index < table.text_columns else "r"


def _heading(text: str, *, is_text: bool) -> str:
    lines = [escape_latex(line) for line in textwrap.wrap(text, LONG_HEADING)]
    if len(lines) < 2:
        return "".join(lines)
    stacked = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{'l' if is_text else 'r'}@{{}}}}{stacked}\end{{tabular}}"
