"""What every measure has. Importing this does not import pandas."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from studies.protocol import Protocol

if TYPE_CHECKING:
    import pandas as pd

    from studies.analysis.data import StudyData

PHASE_KEY = ["participant", "period"]
PERCENTAGE_POINTS = "percentage points"


class Words(NamedTuple):
    """How a result reads: "`subject` 30% `rose`", and "no clear difference in `noun`"."""

    noun: str
    subject: str
    rose: str = "higher"
    fell: str = "lower"


class Obstacle(NamedTuple):
    """Why a design cannot have a measure as its outcome, and what to do about it."""

    problem: str
    mend: str


@dataclass(frozen=True, kw_only=True)
class Measure:
    """One column of the outcomes table: how it is computed, where it applies and how it is spoken of."""

    name: str  # as a plan names it
    label: str
    unit: str
    definition: str  # completes "The outcome was …"
    words: Words
    column: str = ""  # the catalogue gives each its own
    scale: str | None = None  # its name, if it is a scale
    ratio: bool = False  # whether it has a true zero, so that "30% more" means something
    loggable: bool = False  # a count or a time
    paced: bool = False  # whether, under a clock, it falls when people take longer over each article
    routine: bool = True  # whether it is reported although the plan does not name it
    exported: bool = True  # whether it has a column although the plan does not name it
    caution: str = ""  # for whoever reads a result on it

    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        """By participant and period. Whoever is left out has no value."""
        raise NotImplementedError

    def periods(self, protocol: Protocol) -> list[int]:
        """Those in which the protocol measures it."""
        return list(range(1, len(protocol.phases) + 1))

    def obstacle(self, protocol: Protocol) -> Obstacle | None:
        return None

    def is_logged(self, protocol: Protocol) -> bool:
        """Whether it is analysed as log(1 + x)."""
        return self.loggable and protocol.analysis.log_scale

    @property
    def unit_of_a_mean(self) -> str:
        """A mean is in percent where a difference is in percentage points."""
        return "%" if self.unit == PERCENTAGE_POINTS else self.unit

    @property
    def baseline(self) -> bool:
        """Whether it is taken before the manipulation, and so stands on each of a participant's rows."""
        return False
