"""The site's words as the study at hand has them: its own translation first, then the built-in one, then English."""

import gettext as catalogues
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from django.utils import translation as django_translation

from studies.protocol import Protocol
from studies.protocol.languages import BUILT_IN, base_of, direction, plural_form
from studies.protocol.translation import SITE_PLACEHOLDER, Translation, with_braces

LOCALE = Path(__file__).parents[1] / "locale"


@dataclass(frozen=True)
class Words:
    """Whatever caches a translated text must have this in its key, since two studies can share a language."""

    language: str
    uploaded: Translation | None = field(default=None, hash=False)

    def gettext(self, message: str) -> str:
        if self.uploaded and (text := self.uploaded.site.get(with_braces(message))):
            return _in_the_syntax_of(message, text)
        return _catalogue(self.language).gettext(message)

    def of_collection(self, text: str) -> str:
        return self.uploaded.collection.get(text, text) if self.uploaded else text

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        forms = self.uploaded.plurals.get(with_braces(plural), {}) if self.uploaded else None
        if forms and (text := forms.get(plural_form(self.language, count))):
            return _in_the_syntax_of(plural, text)
        return _catalogue(self.language).ngettext(singular, plural, count)


_spoken: ContextVar[Words | None] = ContextVar("words", default=None)


def words_of(protocol: Protocol) -> Words:
    uploaded = protocol.translation
    return Words(protocol.language, uploaded) if uploaded.serves(protocol.language) else plain_words(protocol.language)


@lru_cache(maxsize=256)
def plain_words(language: str) -> Words:
    return Words(language)


def current_words() -> Words:
    """Outside any study, those of Django's language."""
    return _spoken.get() or plain_words(django_translation.get_language() or "en")


def is_speaking() -> bool:
    return _spoken.get() is not None


def speak(words: Words) -> None:
    _spoken.set(words)
    django_translation.activate(_built_in_language(words.language))  # for the refusal of a tampered form


def fall_silent() -> None:
    _spoken.set(None)
    django_translation.deactivate()


@contextmanager
def speaking(source: Protocol | Words) -> Iterator[None]:
    words = source if isinstance(source, Words) else words_of(source)
    before = _spoken.set(words)
    try:
        with django_translation.override(_built_in_language(words.language)):
            yield
    finally:
        _spoken.reset(before)


def gettext(message: str) -> str:
    return current_words().gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return current_words().ngettext(singular, plural, count)


def of_collection(text: str) -> str:
    """A topic or the collection's notice, to be read. Rules, forms and the data keep the collection's own word."""
    return current_words().of_collection(text)


def get_language() -> str:
    return current_words().language


def get_direction() -> str:
    return direction(current_words().language)


def _in_the_syntax_of(message: str, text: str) -> str:
    return SITE_PLACEHOLDER.sub(r"%(\1)s", text.replace("%", "%%")) if "%(" in message else text


def _built_in_language(language: str) -> str:
    base = base_of(language)
    return base if base in BUILT_IN else "en"


@lru_cache(maxsize=256)
def _catalogue(language: str) -> catalogues.NullTranslations:
    return catalogues.translation("django", LOCALE, [_built_in_language(language)], fallback=True)
