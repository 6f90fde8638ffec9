"""Which explanation sentences a study can reword, and what each may mention."""

import re

PLACEHOLDER = re.compile(r"\{(\w*)\}")

# {readers} is a whole phrase ("1 reader", "5 readers") and {stories} likewise, so that plurals stay right.
PLACEHOLDERS = {
    "AUA": {"readers", "article"},
    "ASA": {"readers", "article"},
    "ACA": {"category", "article"},
    "ALA": {"place", "article"},
    "UAUA": {"readers"},
    "UCUA": {"readers"},
    "ULUA": {"readers"},
    "SASA": {"readers"},
    "SCSA": {"readers"},
    "SLSA": {"readers"},
    "next": {"readers", "article"},
    "popular": {"readers"},
    "keywords": {"words", "article"},
    "fresh": set(),
    "interest": {"category"},
    "content": {"article"},
    "collaborative": {"reader"},
    "other": set(),
    "feature-category": {"category", "stories"},
    "feature-place": {"place", "stories"},
}


def check_wording(wording: dict[str, str]) -> dict[str, str]:
    for key, sentence in wording.items():
        if key not in PLACEHOLDERS:
            raise ValueError(f"“{key}” is no kind of explanation; choose from {', '.join(PLACEHOLDERS)}")
        if unknown := set(PLACEHOLDER.findall(sentence)) - PLACEHOLDERS[key]:
            allowed = ", ".join(f"{{{name}}}" for name in sorted(PLACEHOLDERS[key])) or "no placeholders"
            raise ValueError(f"the {key} sentence cannot mention {{{min(unknown)}}}; it can use {allowed}")
    return {key: sentence for key, sentence in wording.items() if sentence}
