"""Reading an export back, as its zip or its unpacked folder."""

import json
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

from studies.analysis.data import CARD_TRAITS, COLUMNS, StudyData
from studies.protocol import load_protocol

TYPES = {"string": "str", "datetime": "str", "integer": "Int64", "number": "float64", "boolean": "bool"}


class NotAnExport(ValueError):
    """Its message is meant for the researcher."""


def read_export(path: str | Path) -> StudyData:
    try:
        root: Any = Path(path) if Path(path).is_dir() else zipfile.Path(path)
        package = json.loads((root / "datapackage.json").read_bytes())
        fields = {each["name"]: each["schema"]["fields"] for each in package["resources"] if "schema" in each}
        tables = {name: _table(root / f"{name}.csv", fields[name], columns) for name, columns in COLUMNS.items()}
        cards = _table(root / "exposures.csv", fields["exposures"], ["exposure", *CARD_TRAITS])
        in_time = tables["clicks"].loc[~tables["clicks"]["late"], "exposure"]
        cards = cards.assign(cards=1, clicks=cards["exposure"].isin(in_time).astype(int))
        return StudyData(load_protocol((root / "protocol.yaml").read_bytes()), cards=cards, **tables)
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise NotAnExport(f"{path} cannot be read as a whole export of a study: {error}") from None


def _table(file: Any, fields: list[dict[str, str]], columns: list[str]) -> pd.DataFrame:
    types = {field["name"]: field["type"] for field in fields if field["name"] in columns}
    missing = {name: [""] for name, kind in types.items() if kind != "string"}
    with file.open("rb") as stream:
        dtype: Any = {name: TYPES[kind] for name, kind in types.items()}
        table: pd.DataFrame = pd.read_csv(
            stream, usecols=columns, dtype=dtype, keep_default_na=False, na_values=missing
        )
    times = [name for name, kind in types.items() if kind == "datetime"]
    return table.assign(**{name: pd.to_datetime(table[name], format="ISO8601", utc=True) for name in times})
