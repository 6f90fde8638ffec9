"""The protocol's exclusion rules."""

import pandas as pd

from studies.protocol.plan import AnalysisPlan

BY_RESEARCHER = "Excluded by the researcher"
FAILED_CHECKS = "Failed too many attention checks"
TOO_FAST = "Finished too fast"


def exclusions(plan: AnalysisPlan, participants: pd.DataFrame) -> "pd.Series[str]":
    """By participant: the first rule that excludes them, or ""."""
    reasons = pd.Series("", index=participants.index)
    if plan.min_minutes is not None:
        reasons[minutes_taken(participants) < plan.min_minutes] = TOO_FAST
    if plan.max_failed_checks is not None:
        reasons[participants["failed_checks"] > plan.max_failed_checks] = FAILED_CHECKS
    reasons[participants["exclusion"] != ""] = BY_RESEARCHER
    return reasons.set_axis(pd.Index(participants["participant"]))


def is_kept(plan: AnalysisPlan, participants: pd.DataFrame) -> "pd.Series[bool]":
    """For each row: neither excluded nor screened out."""
    is_included = (exclusions(plan, participants) == "").to_numpy()
    return (participants["status"] != "screened-out") & is_included


def minutes_taken(participants: pd.DataFrame) -> "pd.Series[float]":
    """From consent to the end; missing unless they finished."""
    minutes: pd.Series[float] = (participants["ended_at"] - participants["joined_at"]).dt.total_seconds() / 60
    return minutes.where(participants["status"] == "finished")
