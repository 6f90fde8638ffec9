"""From data to a protocol, with errors that say where and what."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from studies.protocol.base import Misfit
from studies.protocol.study import Protocol

MOST_FAULTS_LISTED = 20


class ProtocolError(ValueError):
    """Carries one line for each fault, and for some lines the setting that mends them."""

    def __init__(self, message: str = "", settings: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.settings = settings or {}


def validate(data: Mapping[str, Any]) -> Protocol:
    try:
        return Protocol.model_validate(data)
    except ValidationError as error:
        settings = {_locate(fault, data): setting_of(fault) for fault in error.errors()[:MOST_FAULTS_LISTED]}
        raise ProtocolError("\n".join(settings), settings) from None


def setting_of(fault: ErrorDetails) -> str:
    """The setting to change, of the innermost part at fault."""
    error = fault.get("ctx", {}).get("error")
    if isinstance(error, Misfit):
        return error.setting
    return next((key for key in reversed(fault["loc"]) if isinstance(key, str)), "")


def describe(fault: ErrorDetails) -> str:
    """One of pydantic's faults in a researcher's words."""
    match fault["type"]:
        case "extra_forbidden":
            return "there is no such setting; check its spelling and indentation"
        case "missing":
            return "this is required"
        case "string_pattern_mismatch":
            return "use only letters, digits, hyphens and underscores, starting with a letter or digit"
        case "union_tag_not_found":
            return "say which kind of step this is"
        case "union_tag_invalid":
            return f"there is no step of kind “{fault['ctx']['tag']}”; choose from {fault['ctx']['expected_tags']}"
        case "string_too_short":
            return "this is required"
        case "too_short" | "too_long":
            fewest, most = fault["ctx"].get("min_length"), fault["ctx"].get("max_length")
            return f"give at least {fewest}" if fewest else f"give {most} at most"
        case "timezone_aware":
            return "add the offset from UTC, as in 2027-03-01T09:00+01:00"
    return re.sub("^(Input|String) should", "this must", fault["msg"].removeprefix("Value error, "))


def _locate(fault: ErrorDetails, data: Any) -> str:
    """Names list entries, since “steps › phase-1” is easier to find than “steps › 4”."""
    path, keys = [], fault["loc"]
    if keys[:1] == ("steps",):
        keys = keys[:2] + keys[3:]  # the third is the step's kind
    for key in keys:
        if isinstance(key, int) and isinstance(data, list):
            data = data[key]
            path.append(str(data.get("name", key + 1) if isinstance(data, dict) else key + 1))
        elif isinstance(data, dict):
            data = data.get(key)
            path.append(str(key))
    return f"{' › '.join(path)}: {describe(fault)}" if path else describe(fault)
