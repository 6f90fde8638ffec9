"""How the newsroom says no."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from studies.models import JobError
from studies.plurals import counted

if TYPE_CHECKING:  # the console loads this module with its URLs, and the table reader is heavy
    from recommender.tabular import Problem

PROBLEMS_LISTED = 50


class NewsroomError(JobError):
    """Nothing was changed. The message names the cause and is meant for the researcher."""


def listed(problems: "Sequence[Problem]") -> str:
    lines = [str(problem) for problem in sorted(problems)[:PROBLEMS_LISTED]]
    if len(problems) > PROBLEMS_LISTED:
        lines.append(f"… and {len(problems) - PROBLEMS_LISTED:,} more.")
    return "\n".join(lines)


def bad_rows(problems: "Sequence[Problem]", option: str) -> NewsroomError:
    return NewsroomError(
        f"Nothing was imported, because of {counted(len(problems), 'bad row')}. "
        f"Mend the file, or use {option} to import the rest.\n{listed(problems)}"
    )
