"""A command's progress, on its standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import OutputWrapper

from studies.progress import Progress


@contextmanager
def progress_line(stream: OutputWrapper, label: str, verbosity: int = 1, *, logged: bool = False) -> Iterator[Progress]:
    """On a terminal, one line that counts up and is wiped. Elsewhere, a line for each tenth if `logged`."""
    live, shown = verbosity > 0 and stream.isatty(), 0

    def overwrite(text: str) -> None:
        stream.write(f"\r{text:60}\r", style_func=str, ending="")
        stream.flush()

    def report(done: int, total: int) -> None:
        nonlocal shown
        percent = 100 * done // max(total, 1)
        if live and percent != shown:
            overwrite(f"{label}: {percent}%")
        elif logged and verbosity and percent // 10 > shown // 10:
            stream.write(f"{label}: {percent}%", style_func=str)
        shown = percent

    try:
        yield report
    finally:
        if live:
            overwrite("")
