"""How long work tells a job or a command how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # done, total


def no_progress(done: int, total: int) -> None:
    """For callers that show none."""
