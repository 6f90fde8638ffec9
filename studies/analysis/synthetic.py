"""Made-up counts of articles opened, to plan a study that has no pilot."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from studies.analysis.contrasts import Orders

PHASE_NOISE = 0.3  # the SD of one reader's log rate from phase to phase


@dataclass(frozen=True)
class Readers:
    """Counts are Poisson around log-normal rates. A dropout leaves at a moment drawn evenly over the phases."""

    articles: float  # the mean in a control phase, of those who stay
    spread: float  # the SD of the rate between readers, as a share of its mean
    lift: float  # in every condition but the control
    dropout: float


def draw_counts(readers: Readers, orders: Orders, control: str, n: int, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each participant and period, with the groups filled in turn."""
    groups = np.resize(list(orders), n)
    conditions = np.array([orders[group] for group in groups])
    periods = conditions.shape[1]
    between = np.sqrt(np.log1p(readers.spread**2))  # the SD of the log rate
    # Each has a mean of 1.
    of_reader = rng.lognormal(-(between**2) / 2, between, (n, 1))
    of_phase = rng.lognormal(-(PHASE_NOISE**2) / 2, PHASE_NOISE, (n, periods))
    drops_out = rng.random((n, 1)) < readers.dropout
    leaves = np.where(drops_out, rng.uniform(0, periods, (n, 1)), periods)
    present = np.clip(leaves - np.arange(periods), 0, 1)  # the share of each phase
    lift = np.where(conditions == control, 1, 1 + readers.lift)
    counts = rng.poisson(readers.articles * (of_reader * of_phase) * present * lift)
    counts = np.where(present > 0, counts, np.nan)  # a phase that was never shown has no count
    return pd.DataFrame(
        {
            "participant": np.repeat(np.arange(n), periods),
            "group": np.repeat(groups, periods),
            "period": np.tile(np.arange(1, periods + 1), n),
            "condition": conditions.ravel(),
            "value": counts.ravel(),
        }
    )
