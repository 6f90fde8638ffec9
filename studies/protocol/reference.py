"""The schema as a plain list of settings, from which the builder's forms and the manual's tables are both made."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, get_args

from studies.protocol.base import Part
from studies.protocol.conditions import Condition, Group
from studies.protocol.evidence import Evidence, Pool
from studies.protocol.factors import Factor, Settings
from studies.protocol.plan import AnalysisPlan, Hypothesis
from studies.protocol.questions import Item
from studies.protocol.recruitment import Recruitment
from studies.protocol.steps import BaseStep, Step, Stimulus
from studies.protocol.study import Link, Protocol
from studies.protocol.wording import PLACEHOLDERS

STEP_KINDS: dict[str, type[BaseStep]] = {
    model.model_fields["kind"].default: model for model in get_args(get_args(Step)[0])
}
SECTIONS: dict[str, type[Part]] = {
    "pool": Pool,
    "evidence": Evidence,
    "factors": Factor,
    "conditions": Condition,
    "groups": Group,
    "recruitment": Recruitment,
    "analysis": AnalysisPlan,
    "links": Link,
}
NESTED: dict[str, type[Part]] = {"items": Item, "stimuli": Stimulus, "hypotheses": Hypothesis}
LIMITS = {"minimum": "from {}", "exclusiveMinimum": "above {}", "maximum": "up to {}"}
MARK = "<!-- The rest is generated: python -m studies.protocol.reference docs/protocol.md -->"


class Setting(NamedTuple):
    part: str  # the name of its model
    name: str
    kind: str  # name, text, markdown, choice, integer, number, boolean, date, date-time, mapping or part
    many: bool  # of a mapping: whether each name has a list
    nullable: bool
    required: bool
    default: Any
    choices: tuple[str, ...]
    limits: dict[str, float]
    amendable: bool
    description: str


@cache
def settings_of(model: type[Part]) -> dict[str, Setting]:
    """Those that a researcher chooses: not what the factors derive, nor the `kind` that says which model applies."""
    schema = model.model_json_schema()
    return {
        name: _setting(model.__name__, name, field, name in schema.get("required", ()))
        for name, field in schema["properties"].items()
        if "const" not in field and not field.get("derived")
    }


def _setting(part: str, name: str, field: dict[str, Any], required: bool) -> Setting:
    value = field.get("anyOf", [field])[0]
    many = value.get("type") == "array"
    value = value["items"] if many else value
    if isinstance(entries := value.get("additionalProperties") or value.get("patternProperties"), dict):
        many = any(each.get("type") == "array" for each in (entries, *entries.values()) if isinstance(each, dict))
    return Setting(
        part=part,
        name=name,
        kind=_kind(value),
        many=many,
        nullable="anyOf" in field,
        required=required,
        default=field.get("default"),
        choices=tuple(value.get("enum", ())),
        limits={key: value[key] for key in LIMITS if key in value},
        amendable=field.get("amendable", False),
        description=field.get("description", ""),
    )


def _kind(value: dict[str, Any]) -> str:
    if "enum" in value:
        return "choice"
    if "pattern" in value:
        return "name"
    if value.get("type") == "string":
        return str(value.get("format") or ("markdown" if value.get("maxLength", 0) > 1000 else "text"))
    return {"object": "mapping", None: "part"}.get(value.get("type")) or str(value["type"])


def with_current_tables(page: str) -> str:
    """The manual's page, with everything below its mark written afresh."""
    return page.partition(MARK)[0] + "\n\n".join([MARK, *_blocks()]) + "\n"


def _blocks() -> Iterator[str]:
    yield from ("## Top level", _table(Protocol), "## `common`", str(Settings.__doc__))
    for key, model in SECTIONS.items():
        yield from (f"## `{key}`", str(model.__doc__), _table(model))
    yield from ("## `wording`", _wording_table())
    yield from ("## `steps`", "Every step has a `kind` and these settings.", _table(BaseStep))
    for kind, step in STEP_KINDS.items():
        yield from (f"### `{kind}`", str(step.__doc__))
        if settings_of(step).keys() - settings_of(BaseStep).keys():
            yield _table(step, leave_out=tuple(settings_of(BaseStep)))
    for key, model in NESTED.items():
        yield from (f"## `{key}`", str(model.__doc__), _table(model))


def _wording_table() -> str:
    rows = ["| Kind of sentence | Placeholders |", "|---|---|"]
    for kind, names in PLACEHOLDERS.items():
        placeholders = " ".join(f"`{{{name}}}`" for name in sorted(names))
        rows.append(f"| `{kind}` | {placeholders} |")
    return "\n".join(rows)


def _table(model: type[Part], leave_out: tuple[str, ...] = ()) -> str:
    rows = ["| Setting | Values | Default | Amendable | Meaning |", "|---|---|---|---|---|"]
    for name, setting in settings_of(model).items():
        if name not in leave_out:
            nested = setting.kind == "part"
            has_section = nested and (model is Protocol or name in NESTED)
            meaning = f"See [`{name}`](#{name})." if has_section else setting.description
            default = "required" if setting.required else "" if nested else _shown(setting.default)
            amendable = "yes" if setting.amendable else ""
            rows.append(f"| `{name}` | {_values(setting)} | {default} | {amendable} | {meaning} |")
    return "\n".join(rows)


def _values(setting: Setting) -> str:
    words = {"part": "section", "boolean": "`true`, `false`", "markdown": "Markdown"}
    values = ", ".join(f"`{choice}`" for choice in setting.choices) or words.get(setting.kind, setting.kind)
    limits = "".join(f" {LIMITS[key].format(f'{limit:,}')}" for key, limit in setting.limits.items())
    return f"list of {values}{limits}" if setting.many and setting.kind != "mapping" else f"{values}{limits}"


def _shown(default: Any) -> str:
    return "" if default in (None, "", [], {}) else f"`{json.dumps(default)}`".replace('"', "")


if __name__ == "__main__":
    import sys
    from pathlib import Path

    manual = Path(sys.argv[1])
    manual.write_text(with_current_tables(manual.read_text(encoding="utf-8")), encoding="utf-8")
