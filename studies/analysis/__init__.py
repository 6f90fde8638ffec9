"""Tidy tables in, statistics out. Needs no Django."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from studies.analysis.abba import crossover
    from studies.analysis.archive import read_export
    from studies.analysis.estimates import one_sample
    from studies.analysis.results import analyze

__all__ = ["analyze", "crossover", "one_sample", "read_export"]

_MODULES = {"analyze": "results", "crossover": "abba", "one_sample": "estimates", "read_export": "archive"}


def __getattr__(name: str) -> Any:
    """On first use, so that the site can import this package's light modules without pandas and scipy."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
