"""Plotly writes inline styles, so pages with charts, and no others, allow them."""

from collections.abc import Callable
from typing import TypeVar, cast

from csp.decorators import csp_update
from django.http import HttpResponse

View = TypeVar("View", bound=Callable[..., HttpResponse])


def chart_page(view: View) -> View:
    return cast(View, csp_update({"style-src": ["'unsafe-inline'"]})(view))
