"""Stata 14 and later, with variable and value labels."""

from pathlib import Path

import pyreadstat

from studies.exports.formats import Content
from studies.exports.formats.labelled import Limits, labelled, whole_numbers

LIMITS = Limits(text=2_000, file_label=80, column_label=80, value_label=32_000)


def write(path: Path, content: Content) -> None:
    displays = dict.fromkeys(whole_numbers(content), "%12.0g")
    pyreadstat.write_dta(dst_path=path, version=14, variable_format=displays, **labelled(content, LIMITS))
