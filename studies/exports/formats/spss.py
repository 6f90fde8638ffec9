"""SPSS, with variable and value labels."""

from pathlib import Path

import pyreadstat

from studies.exports.formats import Content
from studies.exports.formats.labelled import Limits, labelled, whole_numbers

LIMITS = Limits(text=32_000, file_label=64, column_label=255, value_label=120)


def write(path: Path, content: Content) -> None:
    displays = dict.fromkeys(whole_numbers(content), "F10.0")
    pyreadstat.write_sav(dst_path=path, row_compress=True, variable_format=displays, **labelled(content, LIMITS))
