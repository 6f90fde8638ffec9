"""Protocols in and out of YAML."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from studies.protocol.amendments import frozen_changes
from studies.protocol.commas import misread
from studies.protocol.study import Protocol
from studies.protocol.upgrades import FORMAT, is_download_of_format_1
from studies.protocol.validation import ProtocolError, validate

MAX_BYTES = 1_000_000
MAX_VALUES = 200_000  # with every alias written out, as is MAX_BYTES
ALWAYS_WRITTEN = {"kind", "ends_by", "ranker", "explainer", "show"}  # a reader should not have to know their defaults


class _Loader(yaml.BaseLoader):
    """Leaves every scalar as text for the schema to convert, so that the option No and the code 007 stay as typed."""

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in ("", "~", "null") else node.value

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if node not in self.constructed_objects and (slip := misread(node)):
            raise ProtocolError(f"line {node.start_mark.line + 1}: {slip}")
        return super().construct_object(node, deep)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            keys = [key.value for key, _ in node.value]
            repeated = next(key for key in keys if keys.count(key) > 1)
            raise ProtocolError(f"line {node.start_mark.line + 1}: “{repeated}” is given twice; keep one")
        merged = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
        return {key: value for key, value in (merged | mapping).items() if value is not None}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # Only double quotes keep the rarer line breaks as they are.
    style = '"' if re.search("[\x85\u2028\u2029]", text) else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def read_yaml(source: str | bytes) -> dict[str, Any]:
    if len(source) > MAX_BYTES:
        raise ProtocolError(f"a protocol can be {MAX_BYTES:,} bytes at most")
    try:
        data = yaml.load(source, _Loader)
    except yaml.reader.ReaderError as error:
        if error.encoding == "unicode":
            raise ProtocolError(f"character {error.position + 1} is a control character; remove it") from None
        raise ProtocolError(f"the file is not UTF-8 text (at byte {error.position}); save it as UTF-8") from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise ProtocolError(
            f"line {mark.line + 1 if mark else 1} is not valid YAML ({error.problem}); "
            "indent with spaces, and put quotes around a text that has a colon, a question mark or a brace"
        ) from None
    except RecursionError:
        raise ProtocolError("this YAML is nested too deeply to be a protocol") from None
    if not isinstance(data, dict):
        raise ProtocolError("a protocol is a YAML mapping with keys such as slug, title and steps")
    _refuse_runaway_aliases(data)
    return data


def _refuse_runaway_aliases(data: dict[str, Any]) -> None:
    values: list[Any] = [data]
    characters = 0
    for value in values:
        if isinstance(value, dict):
            values.extend([*value.keys(), *value.values()])
        elif isinstance(value, list):
            values.extend(value)
        else:
            characters += len(value or "")
        if len(values) > MAX_VALUES or characters > MAX_BYTES:
            raise ProtocolError(
                f"a protocol can hold {MAX_VALUES:,} values and {MAX_BYTES:,} characters at most, "
                "counting each use of an anchor"
            )


def load_protocol(source: str | bytes, unstated_format: int = FORMAT) -> Protocol:
    """Reads and validates a YAML file's contents. `unstated_format` is as for `read_protocol`."""
    return validate(read_protocol(source, unstated_format))


def read_protocol(source: str | bytes, unstated_format: int = FORMAT) -> dict[str, Any]:
    """A file's data with its format. One that states none has `unstated_format`, unless it is known to be older."""
    data = read_yaml(source)
    as_bytes = source.encode() if isinstance(source, str) else source.replace(b"\0", b"")  # the zeros are UTF-16's
    return {"format": 1 if is_download_of_format_1(data, as_bytes) else unstated_format} | data


def load_amendment(source: str | bytes, opened: Protocol, **replaced: Any) -> Protocol:
    """A file that is to amend an open study. `replaced` are top-level settings that take the place of the file's.

    One that states no format is read in whichever leaves most of the procedure alone, so that the file that the study
    was made from goes on amending it, whatever the defaults have become.
    """
    data = read_yaml(source) | replaced
    readings, refusals = [], []
    for number in range(FORMAT, 0, -1):
        try:
            readings.append(validate({"format": number} | data))
        except ProtocolError as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    return min(readings, key=lambda reading: len(list(frozen_changes(opened, reading))))


def dump_protocol(protocol: Protocol) -> str:
    return write_yaml(as_written(protocol))


def as_written(protocol: Protocol) -> dict[str, Any]:
    """What its file says, which leaves out defaults and whatever follows from the factors."""
    data: dict[str, Any] = {"format": protocol.format} | protocol.model_dump(mode="json", exclude_defaults=True)
    for section in data.keys() & {"conditions", "steps"}:
        for index, part in enumerate(getattr(protocol, section)):
            written = ALWAYS_WRITTEN.union(data[section][index])
            fields = part.model_dump(mode="json", include=written) | data[section][index]
            kind_first = sorted(fields.items(), key=lambda field: field[0] != "kind")
            data[section][index] = dict(kind_first)
    for section in data.keys() & {"conditions", "groups"}:
        data[section] = [part for part in data[section] if not part.get("crossed")]  # loading makes them again
        if not data[section]:
            del data[section]
    return data


def write_yaml(data: Mapping[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
