"""The Jinja environment of participants' pages. Django's own templates took a third of a reading step."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from django.template.defaultfilters import floatformat
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import dateformat, timezone
from django.utils.translation import get_language
from jinja2 import ChainableUndefined, Environment
from markdown_it import MarkdownIt
from markupsafe import Markup

from studies.participation.translating import gettext as _

ENGINE = "participation"  # its name in the settings

_markdown = MarkdownIt("commonmark", {"html": False}).disable("image")


def environment(**options: Any) -> Environment:
    """The frame serves error pages too, which have no study, so a missing name reads as empty."""
    options.update(undefined=ChainableUndefined, lstrip_blocks=True)
    jinja = Environment(**options)
    jinja.globals = {"_": _, "get_language": get_language, "django_template": _django_template}
    jinja.filters.update(day=day, moment=moment, localtime=timezone.localtime)
    # Jinja applies a filter to a constant while compiling, so assets' addresses cost nothing afterwards.
    jinja.filters.update(static=static, markdown=markdown, floatformat=floatformat)
    return jinja


@lru_cache(maxsize=512)
def markdown(text: str) -> Markup:
    """A researcher's Markdown, as HTML that can hold no markup of its own and load nothing."""
    return Markup(_markdown.render(text))


def day(time: datetime) -> str:
    return dateformat.format(timezone.localtime(time), _("j F Y"))


def moment(time: datetime) -> str:
    return dateformat.format(timezone.localtime(time), _("j F, H:i e"))


def _django_template(name: str, **context: Any) -> str:
    """For the parts that the console shares."""
    return render_to_string(name, context, using="django")
