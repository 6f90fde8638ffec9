"""What became of everyone who consented."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from studies.analysis.data import StudyData
from studies.analysis.exclusions import BY_RESEARCHER, FAILED_CHECKS, TOO_FAST, exclusions

ERASED = "Had their data erased"
SCREENED_OUT = "Screened out"
WITHDREW = "Withdrew before the part under study"
NOT_REACHED = "Did not reach the part under study"
UNFINISHED = "Phases not over yet, or cut short"
NO_VALUE = "Gave too little data for the outcome"
REASONS = (ERASED, SCREENED_OUT, BY_RESEARCHER, FAILED_CHECKS, TOO_FAST, WITHDREW, NOT_REACHED, UNFINISHED, NO_VALUE)

Counts = dict[str, int]  # by group


@dataclass(frozen=True)
class Flow:
    """Those who consented are those left out, each for one reason, plus those analysed."""

    refusals: int
    consented: Counts
    left_out: dict[str, Counts]
    analysed: Counts
    finished: Counts  # of those analysed


def flow_of(data: StudyData, reached: Collection[str], unfinished: Collection[str], analysed: Collection[str]) -> Flow:
    groups = [group.name for group in data.protocol.groups]
    counts = {name: dict.fromkeys(groups, 0) for name in (*REASONS, "analysed", "finished")}
    counts[ERASED] |= json.loads(data.fact("erasures_by_group"))
    people = data.participants
    excluded_for = exclusions(data.protocol.analysis, people)
    rows = zip(people["participant"], people["group"], people["status"], excluded_for, strict=True)
    for code, group, status, excluded in rows:
        if code in analysed:
            fate = "analysed"
            counts["finished"][group] += status == "finished"
        elif excluded:
            fate = excluded
        elif code in reached:
            fate = UNFINISHED if code in unfinished else NO_VALUE
        else:
            fate = {"screened-out": SCREENED_OUT, "withdrawn": WITHDREW}.get(status, NOT_REACHED)
        counts[fate][group] += 1
    consented = {group: sum(counts[fate][group] for fate in (*REASONS, "analysed")) for group in groups}
    left_out = {reason: counts[reason] for reason in REASONS if any(counts[reason].values())}
    return Flow(int(data.fact("refusals")), consented, left_out, counts["analysed"], counts["finished"])
