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
    """The treatment, period and sequence effects. The two sequences may differ in size.

    Args:
        frame: A row for each participant and period, with the columns participant, period, condition and outcome.
        treatment: The condition whose effect is wanted, as the frame names it.
        control: The other condition.
    """
    _check(frame, treatment, control)
    rows = frame[COLUMNS].assign(outcome=pd.to_numeric(frame["outcome"]).astype(float)).dropna()
    if np.isinf(rows["outcome"]).any():
        raise ValueError("an outcome is infinite; correct it or leave it empty")
    treated, untreated = (rows[rows["condition"] == name] for name in (treatment, control))
    pairs = treated.merge(untreated, on="participant", suffixes=("", "_control"))
    treated_first = (pairs["period"] < pairs["period_control"]).to_numpy(dtype=bool)
    half_difference = (pairs["outcome"] - pairs["outcome_control"]).to_numpy() / 2
    own_mean = (pairs["outcome"] + pairs["outcome_control"]).to_numpy() / 2
    ab, ba = half_difference[treated_first], half_difference[~treated_first]
    effect = two_samples(ab, -ba, pooled=True)
    if effect.effect_size is not None:
        # In SDs of whole differences (d_z), as for a paired test.
        effect = replace(effect, effect_size=effect.effect_size / 2)
    return Crossover(
        treatment=effect,
        period=replace(two_samples(ba, ab, pooled=True), effect_size=None),
        sequence=two_samples(own_mean[treated_first], own_mean[~treated_first], pooled=True),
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
