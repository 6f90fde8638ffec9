"""Long work, and the chores that fall due by themselves."""

from studies.jobs.queue import HANDLERS, run_waiting

__all__ = ["HANDLERS", "run_waiting"]
