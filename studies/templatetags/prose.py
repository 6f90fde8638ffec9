"""A researcher's Markdown, as HTML that can hold no markup of its own and load nothing."""

from functools import lru_cache

from django import template
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

register = template.Library()
_markdown = MarkdownIt("commonmark", {"html": False}).disable("image")


@lru_cache(maxsize=512)
def _render(text: str) -> SafeString:
    return SafeString(_markdown.render(text))


@register.filter
def markdown(text: str) -> SafeString:
    return _render(str(text))
