"""Language tags, and what CLDR knows of each language: its direction, plurals and ways with dates."""

import re
from functools import lru_cache
from typing import Annotated

from babel import Locale, UnknownLocaleError
from pydantic import AfterValidator

BUILT_IN = ("en", "de", "it")
TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,6}")
RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"}
COUNTS = range(1000)  # enough to meet every form that a page can need


def language_tag(typed: str) -> str:
    """A BCP 47 tag in its usual capitals, from that or from the language's English name."""
    tag = typed.lower().replace("_", "-")
    if not TAG.fullmatch(tag):
        tag = next((code for code, name in Locale("en").languages.items() if name.lower() == tag), "")
    if not tag:
        raise ValueError(f"“{typed[:40]}” is no language; give its BCP 47 tag, such as en, fr, ar or pt-BR")
    first, *others = tag.lower().replace("_", "-").split("-")
    return "-".join([first, *map(_capitalised, others)])


def _capitalised(subtag: str) -> str:
    """A region such as BR has two letters, and a script such as Hant has four."""
    if len(subtag) == 2:
        return subtag.upper()
    return subtag.title() if len(subtag) == 4 else subtag


LanguageTag = Annotated[str, AfterValidator(language_tag)]


def base_of(tag: str) -> str:
    return tag.partition("-")[0]


@lru_cache(maxsize=256)
def locale_of(tag: str) -> Locale | None:
    """The closest one that CLDR has. Plain English has the day before the month."""
    parts = ["en", "GB"] if tag == "en" else tag.split("-")
    for length in range(len(parts), 0, -1):
        try:
            return Locale.parse("_".join(parts[:length]))
        except (UnknownLocaleError, ValueError):
            continue
    return None


def english_name(tag: str) -> str:
    name = Locale("en").languages.get(base_of(tag))
    return f"{name} ({tag})" if name and "-" in tag else name or tag


@lru_cache(maxsize=256)
def direction(tag: str) -> str:
    if scripts := {part for part in tag.split("-") if len(part) == 4 and part.isalpha()}:
        return "rtl" if scripts & RIGHT_TO_LEFT_SCRIPTS else "ltr"
    locale = locale_of(tag)
    return locale.text_direction if locale else "ltr"


@lru_cache(maxsize=4096)
def plural_form(tag: str, count: int) -> str:
    """CLDR's name for it: zero, one, two, few, many or other. An unknown language counts as English does."""
    return (locale_of(tag) or Locale("en")).plural_form(count)


@lru_cache(maxsize=256)
def plural_forms(tag: str) -> dict[str, list[int]]:
    """Each form that whole numbers take, with the numbers that take it."""
    forms: dict[str, list[int]] = {}
    for count in COUNTS:
        forms.setdefault(plural_form(tag, count), []).append(count)
    return forms
