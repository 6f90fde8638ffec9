"""From a translator's file to the protocol that has its words. One wrong row refuses the whole file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from studies.lifecycle.translating.entries import Entry, entries_of
from studies.lifecycle.translating.files import SAVE_AGAIN, Row, rows_in
from studies.plurals import counted
from studies.protocol import Protocol, ProtocolError, validate
from studies.protocol.languages import base_of, english_name
from studies.protocol.own_texts import originals, own_texts, with_texts
from studies.protocol.translation import (
    SiteText,
    Translation,
    check_own_text,
    check_plural,
    check_site_text,
    with_braces,
)
from studies.protocol.validation import describe

MOST_FAULTS = 20
# A spreadsheet's plain CSV has a question mark for each letter that the computer's own language lacks.
LOST_LETTERS = re.compile(r"\?\?|[A-Za-z]\?[a-z]")
SITE_TEXT: TypeAdapter[str] = TypeAdapter(SiteText)


class Upload(NamedTuple):
    protocol: Protocol
    notes: list[str]


def with_upload(protocol: Protocol, data: bytes, name: str) -> Upload:
    """An empty translation leaves what the study has, so a file can come in parts."""
    entries = {entry.key: entry for entry in entries_of(protocol)}
    filled = [row for row in rows_in(data, name) if row.text.strip()]
    _refuse_other_language(protocol, filled, name)
    usable = [row for row in filled if row.key in entries and not row.is_doubted]
    if not usable:
        raise ProtocolError(
            f"{name} has no finished translation of this study's texts; "
            "start from the downloaded file, fill in its translations and leave its keys as they are"
        )
    texts = _checked(usable, entries, protocol.language, name)
    new = {entry: text for entry, text in texts.items() if text != entry.text}
    notes = [
        f"{name} has {counted(len(texts), 'translation')}, of which {len(new):,} changed.",
        _left_out((row for row in filled if row.key not in entries), "the study has no such text, or no longer"),
        _left_out((row for row in filled if row.is_doubted), "marked as needing work"),
    ]
    return Upload(_translated(protocol, new) if new else protocol, list(filter(None, notes)))


def _refuse_other_language(protocol: Protocol, rows: Iterable[Row], name: str) -> None:
    for row in rows:
        stated = row.language.lower().replace("_", "-")
        if stated and base_of(stated) != base_of(protocol.language):
            raise ProtocolError(
                f"{name}, line {row.line}: its language is “{row.language[:40]}”, and the study's is "
                f"{english_name(protocol.language)}; change the one that is wrong"
            )


def _checked(rows: Iterable[Row], entries: Mapping[str, Entry], language: str, name: str) -> dict[Entry, str]:
    texts: dict[Entry, str] = {}
    faults = []
    for row in rows:
        entry = entries[row.key]
        try:
            text = _clean(entry, row.text.replace("\r\n", "\n").strip(), language)
            if texts.setdefault(entry, text) != text:
                raise ValueError("an earlier line translates this text differently; keep one")
        except ValueError as error:
            why = describe(error.errors()[0]) if isinstance(error, ValidationError) else error
            faults.append(f"{name}, line {row.line} (“{' '.join(entry.source.split())[:50]}”): {why}")
    if faults:
        more = [f"and {counted(len(faults) - MOST_FAULTS, 'more line')}"] if len(faults) > MOST_FAULTS else []
        raise ProtocolError("\n".join([*faults[:MOST_FAULTS], *more]))
    return texts


def _clean(entry: Entry, text: str, language: str) -> str:
    if LOST_LETTERS.search(text) and not LOST_LETTERS.search(entry.source):
        raise ValueError(f"question marks stand where letters were. {SAVE_AGAIN}")
    if entry.kind == "study":
        check_own_text(entry.source, text)
        return text
    if entry.kind == "collection":
        return SITE_TEXT.validate_python(text)
    text = SITE_TEXT.validate_python(with_braces(text))
    if entry.form:
        check_plural(entry.source, text, language, entry.form)
    else:
        check_site_text(entry.source, text)
    return text


def _left_out(rows: Iterable[Row], why: str) -> str:
    numbers = [str(row.line) for row in rows]
    shown = ", ".join(numbers[:MOST_FAULTS]) + ("…" if len(numbers) > MOST_FAULTS else "")
    return f"Left out ({why}): {'lines' if len(numbers) > 1 else 'line'} {shown}." if numbers else ""


def _translated(protocol: Protocol, new: Mapping[Entry, str]) -> Protocol:
    earlier = protocol.translation if protocol.translation.serves(protocol.language) else Translation()
    stored: dict[str, Any] = earlier.model_dump() | {"language": protocol.language}
    for entry, text in new.items():
        if entry.form:
            stored["plurals"].setdefault(entry.source, {})[entry.form] = text
        else:
            stored["own" if entry.kind == "study" else entry.kind][entry.source] = text

    translated_from = originals(protocol)
    sources = {place: translated_from.get(place, text) for place, text, _ in own_texts(protocol)}
    own = stored["own"] = {source: text for source, text in stored["own"].items() if source in sources.values()}
    uses = Counter(own.values())
    stored["originals"] = {place: source for place, source in sources.items() if uses[own.get(source)] > 1}
    data = with_texts(protocol, lambda each: own.get(sources[each.place], sources[each.place]))
    return validate(data | {"translation": stored})
