"""Stata 14 and later, with variable and value labels."""

from pathlib import Path

import pyreadstat

from studies.exports.formats import Content
from studies.exports.formats.labelled import Dialect, labelled

DIALECT = Dialect(
    name=32,
    text=2_000,
    file_label=80,
    column_label=80,
    value_label=32_000,
    whole_number_display="%12.0g",
    time_display="%tc",
    epoch="1960-01-01",
    ticks_a_second=1000,
)
NAME_BYTES = 129  # of each slot in the file's <varnames>
NAMES_START = b"</variable_types><varnames>"


def write(path: Path, content: Content) -> None:
    """Writes the variables under short names, and then puts their real names into the file.

    pyreadstat names each set of value labels after its variable, which can make it too long or the same as another.
    """
    arguments = labelled(content, DIALECT)
    short = {name: f"v{number}_" for number, name in enumerate(arguments["df"].columns)}
    arguments["df"].columns = list(short.values())
    for by_name in ("column_labels", "variable_value_labels", "variable_format"):
        arguments[by_name] = {short[name]: value for name, value in arguments[by_name].items()}
    pyreadstat.write_dta(dst_path=path, version=14, **arguments)
    with path.open("r+b") as file:
        file.seek(file.read(2**17).index(NAMES_START + b"v0_\0") + len(NAMES_START))
        file.writelines(name.encode().ljust(NAME_BYTES, b"\0") for name in short)
