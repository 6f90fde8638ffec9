"""Reading an export back, as its zip or its unpacked folder."""

import json
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

from studies.analysis.data import (
    CITATIONS,
    COLUMNS,
    GAZE_TABLES,
    PHASE_STATES,
    StudyData,
    card_traits,
    citing_steps,
    further_tables,
    level_columns,
)
from studies.analysis.export_root import export_root
from studies.formula_guard import original_text
from studies.protocol import load_protocol

TYPES = {"string": "str", "datetime": "str", "integer": "Int64", "number": "float64", "boolean": "boolean"}
NOT_IN_FORMAT_1 = {"looks", "columns", "opened_hash", "documented_hash", "amendments"}


class NotAnExport(ValueError):
    """Its message is meant for the researcher."""


def read_export(path: str | Path) -> StudyData:
    """The tables that `analyze` and `outcome_table` take.

    Args:
        path: An export's zip, or the folder that it was unpacked into.

    Raises:
        NotAnExport: A file is missing or cannot be read.
    """
    try:
        return _study_data(_Export(export_root(Path(path))))
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise NotAnExport(f"{path} cannot be read as a whole export of a study: {error}") from None


class _Export:
    def __init__(self, root: Path | zipfile.Path) -> None:
        self.root = root
        resources = json.loads((root / "datapackage.json").read_bytes())["resources"]
        self.types = {
            each["name"]: {field["name"]: field["type"] for field in each["schema"]["fields"]}
            for each in resources
            if "schema" in each
        }

    def fixed(self, name: str, columns: list[str]) -> pd.DataFrame:
        """Columns that every study has, although a factor may have taken the name of one."""
        known = self.types[name]
        renamed = {column: f"{column}_recorded" for column in columns if f"{column}_recorded" in known}
        stored = {renamed.get(column, column): column for column in columns}
        lacking = [column for column in stored if column not in known and column in NOT_IN_FORMAT_1]
        table = self.read(name, [column for column in stored if column not in lacking])
        return table.rename(columns=stored).assign(**dict.fromkeys(lacking))

    def read(self, name: str, columns: list[str]) -> pd.DataFrame:
        types = {column: self.types[name][column] for column in columns}
        missing = {column: [""] for column, kind in types.items() if kind != "string"}
        dtype: Any = {column: TYPES[kind] for column, kind in types.items()}
        with (self.root / f"{name}.csv").open("rb") as stream:
            table: pd.DataFrame = pd.read_csv(
                stream, usecols=columns, dtype=dtype, keep_default_na=False, na_values=missing
            )
        for column, kind in types.items():
            if kind == "datetime":
                table[column] = pd.to_datetime(table[column], format="ISO8601", utc=True)
            elif kind == "boolean" and not table[column].hasnans:
                table[column] = table[column].astype(bool)
            elif kind == "string" and (is_guarded := table[column].str.startswith("'")).any():
                table.loc[is_guarded, column] = table.loc[is_guarded, column].map(original_text)
        return table


def _study_data(export: _Export) -> StudyData:
    protocol = load_protocol((export.root / "protocol.yaml").read_bytes(), unstated_format=1)
    wanted = COLUMNS | further_tables(protocol)
    if "gaze" not in export.types:  # format 1 had none
        wanted = {name: columns for name, columns in wanted.items() if name not in GAZE_TABLES}
    tables = {name: export.fixed(name, columns) for name, columns in wanted.items()}
    for name, table in tables.items():
        if levels := level_columns(protocol, name):
            table[levels] = export.read(name, levels)[levels]
    if citing := citing_steps(protocol):
        trials = export.fixed("exposures", ["step", *CITATIONS])
        tables["citations"] = trials.loc[trials["step"].isin(citing), CITATIONS]
    cards = export.fixed("exposures", ["exposure", *card_traits(protocol)])
    in_time = tables["clicks"].loc[~tables["clicks"]["late"], "exposure"]
    cards = cards[card_traits(protocol)].assign(cards=1, clicks=cards["exposure"].isin(in_time).astype(int))
    return StudyData(protocol, cards=cards, phases=export.fixed("phases", PHASE_STATES), **tables)
