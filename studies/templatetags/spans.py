"""Lengths of time, short enough for a table."""

from datetime import timedelta

from django import template

register = template.Library()


@register.filter
def span(length: timedelta | float) -> str:
    """A number is taken as minutes."""
    seconds = max(length.total_seconds() if isinstance(length, timedelta) else length * 60, 0)
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    hours = seconds / 3600
    return f"{round(hours, 1):g} h" if hours < 48 else f"{round(hours / 24, 1):g} days"
