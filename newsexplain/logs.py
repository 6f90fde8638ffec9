"""Errors are logged with their tracebacks, but never with anything that leads to a participant."""

import logging
import re

from django.http import HttpRequest

HIDDEN = "[hidden]"
SHORTEST_SECRET = 4
# A personal link's token, and the row that PostgreSQL quotes when it refuses one.
TELLTALES = re.compile(r"(?<=/back/)[\w-]+|(?<=^DETAIL:  ).*", re.MULTILINE)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest):
            for secret in sorted(_secrets_of(request), key=len, reverse=True):
                text = text.replace(secret, HIDDEN)
        return TELLTALES.sub(HIDDEN, text)


def _secrets_of(request: HttpRequest) -> set[str]:
    """Its address, its cookies, its link's parameters, and whatever in its path is not a study's name or a number."""
    in_path = request.resolver_match.kwargs if request.resolver_match else {}
    values = [
        request.META.get("REMOTE_ADDR", ""),
        *request.COOKIES.values(),
        *(parameter.partition("=")[2] for parameter in request.META.get("QUERY_STRING", "").split("&")),
        *(value for name, value in in_path.items() if name != "slug" and isinstance(value, str)),
    ]
    return {value for value in values if len(value) >= SHORTEST_SECRET}
