"""The Python and R scripts that recompute an export's quoted figures from its tables."""

import json
import pprint
from importlib.resources import files
from typing import Any

from studies.analysis.scripts.settings import templates_and_settings
from studies.protocol import Protocol


def scripts_for(protocol: Protocol) -> dict[str, str]:
    """By file name. Only names, levels and numbers are written into them, and always as literals."""
    templates, settings = templates_and_settings(protocol)
    assignments = {
        "py": [f"{name} = {pprint.pformat(value, width=110, sort_dicts=False)}" for name, value in settings.items()],
        "R": [f"{name} <- {_in_r(value)}" for name, value in settings.items()],
    }
    scripts = {}
    for language, lines in assignments.items():
        parts = [files(__name__).joinpath(f"{name}.{language}.txt").read_text("utf-8") for name in templates]
        scripts[f"headline.{language}"] = "\n".join(parts).replace("$SETTINGS", "\n".join(lines))
    return scripts


def _in_r(value: Any, indent: str = "") -> str:
    inner = f"{indent}  "
    if isinstance(value, dict):
        entries = [f"{json.dumps(name)} = {_in_r(each, inner)}" for name, each in value.items()]
    elif isinstance(value, list) and any(isinstance(each, list | dict) for each in value):
        entries = [_in_r(each, inner) for each in value]
    elif isinstance(value, list):
        return f"c({', '.join(map(_in_r, value))})"
    else:
        return str(value).upper() if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
    return "list({})".format(",".join(f"\n{inner}{entry}" for entry in entries))
