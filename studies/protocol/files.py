"""Protocols in and out of YAML, with errors that say where and what."""

from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from studies.protocol.study import Protocol

MAX_BYTES = 1_000_000


class ProtocolError(ValueError):
    """Carries one line for each fault."""


class _Loader(yaml.BaseLoader):
    """Leaves every scalar as text for the schema to convert, so that the option No and the code 007 stay as typed."""

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in ("", "~", "null") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            keys = [key.value for key, _ in node.value]
            repeated = next(key for key in keys if keys.count(key) > 1)
            raise ProtocolError(f"line {node.start_mark.line + 1}: “{repeated}” is given twice; keep one")
        return {key: value for key, value in mapping.items() if value is not None}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)


def read_yaml(source: str | bytes) -> dict[str, Any]:
    if len(source) > MAX_BYTES:
        raise ProtocolError(f"a protocol can be {MAX_BYTES:,} bytes at most")
    try:
        data = yaml.load(source, _Loader)
    except yaml.reader.ReaderError as error:
        raise ProtocolError(f"the file is not UTF-8 text (at byte {error.position}); save it as UTF-8") from None
    except yaml.YAMLError as error:
        raise ProtocolError(f"this is not valid YAML: {error}") from None
    if not isinstance(data, dict):
        raise ProtocolError("a protocol is a YAML mapping with keys such as slug, title and steps")
    return data


def validate(data: Mapping[str, Any]) -> Protocol:
    try:
        return Protocol.model_validate(data)
    except ValidationError as error:
        raise ProtocolError("\n".join(_locate(fault, data) for fault in error.errors()[:20])) from None


def load_protocol(source: str | bytes) -> Protocol:
    return validate(read_yaml(source))


def dump_protocol(protocol: Protocol) -> str:
    data = protocol.model_dump(mode="json", exclude_defaults=True)
    data["steps"] = [{"kind": step.kind, **fields} for step, fields in zip(protocol.steps, data["steps"], strict=True)]
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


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
        case "timezone_aware":
            return "add the offset from UTC, as in 2027-03-01T09:00+01:00"
    return fault["msg"].removeprefix("Value error, ")


def _locate(fault: ErrorDetails, data: Any) -> str:
    """Names list entries, since “steps › phase-1” is easier to find than “steps › 4”."""
    trail = []
    for key in fault["loc"]:
        if isinstance(key, int) and isinstance(data, list):
            data = data[key]
            trail.append(str(data.get("name", key + 1) if isinstance(data, dict) else key + 1))
        elif isinstance(data, dict) and key != data.get("kind"):
            data = data.get(key)
            trail.append(str(key))
    return f"{' › '.join(trail)}: {describe(fault)}" if trail else describe(fault)
