"""Django's translations, remembered. Each look-up goes through a chain of catalogues."""

from functools import lru_cache

from django.utils import translation


def gettext(message: str) -> str:
    return _singular(translation.get_language(), message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _plural(translation.get_language(), singular, plural, count)


@lru_cache(maxsize=1024)
def _singular(language: str, message: str) -> str:
    return translation.gettext(message)


@lru_cache(maxsize=4096)
def _plural(language: str, singular: str, plural: str, count: int) -> str:
    return translation.ngettext(singular, plural, count)
