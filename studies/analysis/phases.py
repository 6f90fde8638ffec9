"""Whose phases count, and who left in which. A phase that was never shown has no outcome."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

from studies.analysis.data import StudyData
from studies.analysis.exclusions import exclusions
from studies.protocol import Protocol
from studies.protocol.steps import Questionnaire, Reading, Timed

COMPLETED, LEFT, UNFINISHED = "completed", "left", "unfinished"
NOT_ITS_OWN_END = ("missed", "withdrawn")
# A phase with no clock is given up after this much silence, in seconds.
SILENCE_IN_A_SITTING, SILENCE_OVER_DAYS = 30 * 60, 7 * 86_400
COLUMN_TYPES = {"participant": "str", "group": "str", "period": "int64", "step": "str", "condition": "str"}
COLUMN_TYPES |= {"cards": "int64", "state": "str"}


class Passage(NamedTuple):
    """Times are seconds since 1970, and infinite when there is none."""

    started: float
    due: float
    ended_by: str
    cards: int


def phase_table(
    protocol: Protocol, study: pd.DataFrame, participants: pd.DataFrame, steps: pd.DataFrame
) -> pd.DataFrame:
    """A row for each participant and analysed phase, reached or not.

    Completed: they came to its end. Left: it is over without them, or would be had they gone straight on.
    Unfinished: it is still to run, or the study's closing or the researcher cut it short.
    """
    closed, now = _end_of_record(study)
    released = study["released_steps"].iloc[0]
    shared_ends = _shared_ends(protocol, released, set(steps["step"]), now if closed else math.inf)
    passages = _passages(steps)
    timed, phases = protocol.steps_of(Timed), [phase.name for phase in protocol.phases]
    orders = {group.name: group.order for group in protocol.groups}
    silence = _silence(protocol)
    people = participants[["participant", "group", "status"]].assign(
        ended=_seconds(participants["ended_at"]), seen=_seconds(participants["last_seen_at"])
    )
    rows = []
    for code, group, status, ended, seen in people.to_numpy(dtype=object):
        own = passages[code]
        horizon = {"stopped": min(ended, now), "active": now}.get(status)
        states = dict(_states(timed, own, shared_ends, horizon, seen, silence))
        for index, name in enumerate(phases):
            cards = own[name].cards if name in own else 0
            rows.append((code, group, index + 1, name, orders[group][index], cards, states[name]))
    return with_standing(protocol, participants, pd.DataFrame(rows, columns=list(COLUMN_TYPES)))


def with_standing(protocol: Protocol, participants: pd.DataFrame, phases: pd.DataFrame) -> pd.DataFrame:
    """Adds whether each phase is `analysed`, and whether the person `stayed` on after it.

    That is missing while they may yet come back for the next phase.
    """
    phases = phases.astype(COLUMN_TYPES)
    person, shown = phases["participant"], phases["cards"] > 0
    included = person.map(exclusions(protocol.analysis, participants)) == ""
    analysed = shown & included & (phases["state"] != UNFINISHED)
    went_on = phases["period"] < phases["period"].where(shown).groupby(person).transform("max")
    next_state = phases["state"].groupby(person).shift(-1)
    stayed = went_on | (next_state.isna() & (phases["state"] == COMPLETED))
    is_known = analysed & (went_on | (next_state != UNFINISHED))
    return phases.assign(analysed=analysed, stayed=stayed.astype(float).where(is_known))


def with_closing_questions(data: StudyData, phases: pd.DataFrame) -> pd.DataFrame:
    """Whoever ends the last phase and gives up before answering the questionnaire on it has not `stayed`."""
    protocol, people, steps = data.protocol, data.participants.set_index("participant"), data.steps
    after = protocol.steps[protocol.steps.index(protocol.phases[-1]) + 1 :] if protocol.phases else []
    closing = next((step for step in after if isinstance(step, Questionnaire | Timed)), None)
    if not isinstance(closing, Questionnaire):
        return phases
    beyond = steps["step"].isin([step.name for step in after[after.index(closing) + 1 :]])
    owing = people[people["status"].isin(["active", "stopped", "withdrawn"])]
    owing = owing.drop(steps.loc[beyond, "participant"], errors="ignore")
    _, now = _end_of_record(data.study)
    last_step_began = steps.groupby("participant")["started_at"].max().reindex(owing.index)
    stayed = {}
    ends, last_seen, beginnings = (
        _seconds(owing["ended_at"]),
        _seconds(owing["last_seen_at"]),
        _seconds(last_step_began),
    )
    for code, status, ended, seen, began in zip(owing.index, owing["status"], ends, last_seen, beginnings, strict=True):
        horizon = min(ended, now)
        silent_since = seen if seen <= horizon else began  # a look at the closed study must not change its results
        has_left = status == "withdrawn" or silent_since + _silence(protocol) <= horizon
        stayed[code] = 0.0 if has_left else math.nan
    in_doubt = phases["participant"].isin(list(stayed)) & (phases["period"] == len(protocol.phases))
    in_doubt &= phases["stayed"] == 1
    return phases.assign(stayed=phases["stayed"].mask(in_doubt, phases["participant"].map(stayed).astype(float)))


def _passages(steps: pd.DataFrame) -> dict[str, dict[str, Passage]]:
    """By participant and step."""
    passages: dict[str, dict[str, Passage]] = defaultdict(dict)
    rows = steps[["participant", "step", "ended_by", "cards"]].assign(
        started=_seconds(steps["started_at"]), due=_seconds(steps["due_at"])
    )
    for code, step, ended_by, cards, started, due in rows.to_numpy(dtype=object):
        passages[code][step] = Passage(started, due, ended_by, cards)
    return passages


def _end_of_record(study: pd.DataFrame) -> tuple[bool, float]:
    """Whether the study is closed, and when it closed or else was read."""
    record = study.iloc[0]
    closed = not pd.isna(record["closed_at"]) and record["state"] == "closed"
    return closed, record["closed_at" if closed else "snapshot_at"].timestamp()


def _silence(protocol: Protocol) -> float:
    return SILENCE_OVER_DAYS if protocol.spans_days else SILENCE_IN_A_SITTING


def _states(
    timed: list[Timed],
    own: Mapping[str, Passage],
    shared_ends: Mapping[str, float],
    horizon: float | None,
    seen: float,
    silence: float,
) -> Iterator[tuple[str, str]]:
    """One person's state in each timed step, as of `horizon`: now, or when they were stopped.

    It is None for someone who has finished or withdrawn, since nothing is left for them to do.
    """
    if horizon is not None and seen > horizon:  # a look at the closed study must not change its results
        seen = max((passage.started for passage in own.values() if passage.started < horizon), default=horizon)
    clock = seen  # when the next step would begin, had they gone straight on
    for step in timed:
        passage = own.get(step.name)
        if passage and passage.ended_by not in ("", "stopped"):
            yield step.name, LEFT if passage.ended_by in NOT_ITS_OWN_END else COMPLETED
            continue
        if passage and step.length:
            end = passage.due
        elif step.length:
            end = clock + step.length.total_seconds()
        else:
            end = seen + silence if step.ends_by in ("articles", "active-minutes") else math.inf
        end = min(end, shared_ends.get(step.name, math.inf))
        clock = max(clock, end)
        yield step.name, LEFT if horizon is None or end <= horizon else UNFINISHED


def _shared_ends(protocol: Protocol, released: str, entered: set[str], closed_at: float) -> dict[str, float]:
    """When each step ended for everyone at once, if it did."""
    releases = {name: datetime.fromisoformat(time).timestamp() for name, time in json.loads(released).items()}
    ends = {}
    for index, step in enumerate(protocol.steps):
        if not isinstance(step, Timed):
            continue
        end = step.date.timestamp() if step.date and step.ends_by == "date" else math.inf
        if step.ends_by == "researcher" and isinstance(step, Reading) and step.name in entered:
            end = closed_at  # closing the study is one way of ending it
        elif step.ends_by == "readers":
            later_reading = {later.name for later in protocol.steps[index:] if isinstance(later, Reading)}
            if later_reading & entered:  # somebody got past the wait, so it is over
                end = -math.inf
        ends[step.name] = min(end, releases.get(step.name, math.inf))
    return ends


def _seconds(times: "pd.Series[Any]") -> list[float]:
    return list((times - pd.Timestamp(0, tz="UTC")).dt.total_seconds().fillna(math.inf))
