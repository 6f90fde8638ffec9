"""The ready-made designs' texts in each language."""

from functools import cache
from importlib.resources import files

from studies.protocol.files import read_yaml
from studies.protocol.languages import BUILT_IN, base_of
from studies.protocol.own_texts import OwnText, originals, own_texts, with_texts
from studies.protocol.study import Protocol
from studies.protocol.validation import validate

PARAGRAPH = "\n\n"


def translate(protocol: Protocol, language: str) -> Protocol:
    """Puts every paragraph that is still as a design wrote it, in any language, into this one. The rest stays.

    An uploaded translation is taken back when the study leaves its language, and put in again when it returns.
    """
    uploaded, sources = protocol.translation, originals(protocol)
    serves, wanted = uploaded.serves(language), base_of(language)
    if wanted not in BUILT_IN:
        # English stands in. A study already in that language is left alone: Portuguese “Sempre” looks Italian.
        wanted = "" if base_of(protocol.language) == wanted else "en"

    def swap(own: OwnText) -> str:
        if own.place in sources and serves:
            return own.text
        parts = sources.get(own.place, own.text).split(PARAGRAPH)
        text = PARAGRAPH.join(_versions().get(part, {}).get(wanted, part) for part in parts)
        return uploaded.own.get(text, text) if serves else text

    return validate(with_texts(protocol, swap) | {"language": language})


def untranslated(protocol: Protocol) -> list[str]:
    """The paragraphs that are as a design wrote them in another language than the study's."""
    language = base_of(protocol.language)
    uploaded = originals(protocol) if protocol.translation.serves(language) else {}
    texts = (own.text for own in own_texts(protocol) if own.place not in uploaded)
    paragraphs = dict.fromkeys(paragraph for text in texts for paragraph in text.split(PARAGRAPH))
    known = {each: _versions()[each] for each in paragraphs if each in _versions()}
    if language in BUILT_IN:
        return [each for each, versions in known.items() if versions.get(language, each) != each]
    return [each for each, versions in known.items() if versions["en"] == each]


@cache
def _versions() -> dict[str, dict[str, str]]:
    """From a text in any language to that text in every language."""
    folders = (files(__package__), files(__package__) / "gallery")
    tables = [table for folder in folders if (table := folder / "translations.yaml").is_file()]
    texts = [versions for table in tables for versions in read_yaml(table.read_bytes())["texts"]]
    return {text: versions for versions in texts for text in versions.values()}
