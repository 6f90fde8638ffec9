"""The apostrophe that keeps a spreadsheet from running a CSV file's text as a formula."""

import re

# Apostrophes already in front of a formula get one more, so that dropping the first always gives the original.
FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)'*\s*[=+\-@]")


def guarded(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def original_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
