"""One thing that preflight found."""

from dataclasses import dataclass

from studies.protocol import Condition
from studies.protocol.steps import BaseStep


@dataclass(frozen=True)
class Finding:
    blocking: bool
    problem: str
    mend: str
    part: str
    """The part of the design to edit, as in “recruitment” or “steps/consent”. Empty is the design as a whole."""

    def __str__(self) -> str:
        return f"{self.problem} {self.mend}"

    @property
    def page(self) -> str:
        """The builder's page that mends it, relative to the study's design page."""
        return f"design/{self.part}/" if self.part else ""

    @property
    def blocks_pilot(self) -> bool:
        """Panel codes and the analysis plan can wait until the study itself opens."""
        return self.blocking and self.part not in ("recruitment", "analysis")


def fault(problem: str, mend: str, part: str | BaseStep = "") -> Finding:
    return Finding(True, problem, mend, _named(part))


def warning(problem: str, mend: str, part: str | BaseStep = "") -> Finding:
    return Finding(False, problem, mend, _named(part))


def page_of(condition: Condition) -> str:
    """One that the factors make has no page of its own."""
    return "" if condition.crossed else f"conditions/{condition.name}"


def _named(part: str | BaseStep) -> str:
    return part if isinstance(part, str) else f"steps/{part.name}"
