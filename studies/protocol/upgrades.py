"""The one place where a protocol of an earlier format becomes a current one."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from studies.protocol.base import Misfit, one_or_many

FORMAT = 2

# What format 1 meant where it was silent, by section or kind of step, wherever today's default means something else.
FORMAT_1: dict[str, dict[str, Any]] = {
    "analysis": {"log_scale": True},
    "evidence": {"similarity": "counts"},
    "conditions": {"explainer": "hybrid", "start_from_interests": True, "equal_pictures": False},
    "style-rating": {"hold_back": 0},
    "paired-rating": {
        "trials_per_style": 3,
        "styles": ["item", "user", "feature", "session", "hybrid", "bar"],
        "hold_back": 0,
        "bar_paths": ["AUA", "ASA", "ACA", "ALA"],
    },
}
SINGLE_SECTIONS = ("pool", "evidence", "recruitment", "analysis")

# All that format 1 could say: its settings at any depth, and those of today's choices that it lacked.
FORMAT_1_SETTINGS = frozenset(
    """accept actual_question after_click agree amount analysis background cap cards categories check closes code
    collection condition conditions contact content_share control date delete_panel_ids_on ends_by equivalence_margin
    evidence explainer finished_code grid groups id_parameter items keep_latest kind label labels language learn_from
    links log_scale max_age_days max_failed_checks maximum min_articles min_minutes min_readers minimum name
    no_consent_code notice opens options order outcome paid_after_days paths personal_link placement pool question
    ranker reader_chooses record_areas recruitment required return_url reveal_title reverse scale screened_out_code
    seed show shuffle simulated_readers site_name size slug source steps study styles task text time_zone title
    trials_per_style window_hours with_consent wording""".split()  # noqa: SIM905
)
LATER_CHOICES = {
    "ranker": ("blend", "newest"),
    "explainer": ("own",),
    "placement": ("on-hover",),
    "styles": ("baseline",),
    "kind": ("daily-questions", "trial-series", "outside-survey", "slider", "ranking"),
}
DOWNLOADED_STEPS = re.compile(rb"^steps:\r?\n- kind: ", re.MULTILINE)  # by hand, lists are usually indented


def is_download_of_format_1(data: dict[str, Any], source: bytes) -> bool:
    """Such a file states no format and leaves defaults out, but names each condition's methods.

    So may a file that someone wrote today. It must therefore also have a download's seed or layout, and nothing newer.
    """
    conditions = _mappings(data.get("conditions"))
    names_methods = all({"ranker", "explainer", "show"} <= condition.keys() for condition in conditions)
    looks_downloaded = bool(DOWNLOADED_STEPS.search(source) or (conditions and "seed" in data))
    return names_methods and looks_downloaded and not any(_is_newer(part) for _, part in _parts(data))


def _is_newer(part: dict[str, Any]) -> bool:
    for setting, value in part.items():
        chosen = value if isinstance(value, list) else [value]
        if setting not in FORMAT_1_SETTINGS or any(choice in chosen for choice in LATER_CHOICES.get(setting, ())):
            return True
    return False


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Anything malformed is left for the schema to report."""
    stated = str(data.get("format", FORMAT))
    if stated not in map(str, range(1, FORMAT + 1)):
        raise Misfit(
            "format",
            f"this protocol has format {stated}; this version reads 1 (that of version 0.2.0) to {FORMAT}, "
            "and a later one needs an upgrade",
        )
    data = {name: {} for name in SINGLE_SECTIONS} | deepcopy(data)
    for section, part in _parts(data):
        if stated == "1":
            part.update(FORMAT_1.get(section, {}) | part)
        if section in ("questionnaire", "items"):
            _limit_by_rule(part)
    return data | {"format": FORMAT}


def _limit_by_rule(part: dict[str, Any]) -> None:
    """Format 1 listed the conditions to ask in. A file need not state its format, so any protocol may."""
    if names := one_or_many(part.pop("conditions", None)):
        quoted = [f'"{name}"' if name in ("empty", "or", "if") else str(name) for name in names]
        part["when"] = [*one_or_many(part.get("when", [])), f"condition is {' or '.join(quoted)}"]


def _parts(data: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "protocol", data
    yield from ((name, data[name]) for name in SINGLE_SECTIONS if isinstance(data.get(name), dict))
    yield from (("conditions", condition) for condition in _mappings(data.get("conditions")))
    for step in _mappings(data.get("steps")):
        yield str(step.get("kind")), step
        yield from (("items", item) for item in _mappings(step.get("items")))


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
