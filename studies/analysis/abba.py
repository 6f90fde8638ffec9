"""The AB/BA crossover, on half period differences (Hills and Armitage; Senn)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from studies.analysis.estimates import Estimate, two_samples

COLUMNS = ["participant", "period", "condition", "outcome"]


@dataclass(frozen=True)
class Crossover:
    treatment: Estimate  # treatment minus control
    period: Estimate  # second minus first
    sequence: Estimate  # those who had the treatment first minus the others, on their own means
    incomplete: int  # left out for lack of a period or a condition


def crossover(frame: pd.DataFrame, *, treatment: object, control: object) -> Crossover:
    """`frame` has a row for each participant and period. Groups may differ in size."""
    _check(frame, treatment, control)
    rows = frame[COLUMNS].assign(outcome=pd.to_numeric(frame["outcome"]).astype(float)).dropna()
    if np.isinf(rows["outcome"]).any():
        raise ValueError("an outcome is infinite; correct it or leave it empty")
    treated, untreated = (rows[rows["condition"] == name] for name in (treatment, control))
    pairs = treated.merge(untreated, on="participant", suffixes=("", "_control"))
    first = (pairs["period"] < pairs["period_control"]).to_numpy(dtype=bool)
    half = (pairs["outcome"] - pairs["outcome_control"]).to_numpy() / 2
    level = (pairs["outcome"] + pairs["outcome_control"]).to_numpy() / 2
    effect = two_samples(half[first], -half[~first], pooled=True)
    if effect.effect_size is not None:
        # In SDs of whole differences (d_z), as for a paired test.
        effect = replace(effect, effect_size=effect.effect_size / 2)
    return Crossover(
        treatment=effect,
        period=replace(two_samples(half[~first], half[first], pooled=True), effect_size=None),
        sequence=two_samples(level[first], level[~first], pooled=True),
        incomplete=frame["participant"].nunique() - len(pairs),
    )


def _check(frame: pd.DataFrame, treatment: object, control: object) -> None:
    if missing := [name for name in COLUMNS if name not in frame]:
        raise ValueError(f"the table has no column {', '.join(missing)}; it needs {', '.join(COLUMNS)}")
    if treatment == control:
        raise ValueError("the treatment and the control are the same condition")
    if others := set(frame["condition"].dropna()) - {treatment, control}:
        raise ValueError(f"the condition {min(others, key=str)!r} is neither {treatment!r} nor {control!r}")
    if frame["period"].nunique() > 2:
        raise ValueError(f"an AB/BA crossover has two periods, not {frame['period'].nunique()}")
    repeated = frame[frame.duplicated(["participant", "period"])]
    if len(repeated):
        participant, period = repeated["participant"].iloc[0], repeated["period"].iloc[0]
        raise ValueError(f"participant {participant} has more than one row for period {period}; give one outcome")
