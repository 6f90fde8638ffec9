"""From a cohort to its results, and the record of who looked early."""

from typing import TYPE_CHECKING

from django.contrib.auth.models import User

from studies.exports.tables import frames
from studies.models import Cohort

if TYPE_CHECKING:
    from studies.analysis.data import StudyData

LOOKED = "looked at interim results"


def load(cohort: Cohort) -> "StudyData":
    from studies.analysis.data import COLUMNS, StudyData

    tables = frames(cohort, COLUMNS)
    return StudyData(cohort.protocol_at(int(tables["study"]["version"].iloc[0])), **tables)


def is_blinded(cohort: Cohort) -> bool:
    """Stopping when the result looks good makes false positives likely, so a running study's effects are hidden."""
    return cohort.kind == Cohort.Kind.REAL and cohort.state != Cohort.State.CLOSED


def record_look(cohort: Cohort, actor: User | None, how: str) -> None:
    cohort.study.log(actor, LOOKED, f"{how}; participants so far: {cohort.participants.count():,}")


def early_looks(cohort: Cohort) -> int:
    return cohort.study.audit_log.filter(action=LOOKED).count() if cohort.kind == Cohort.Kind.REAL else 0
