"""McDonald's ω, from a one-factor maximum-likelihood fit."""

import numpy as np
import pandas as pd
from scipy import optimize

from studies.analysis.matrices import Numbers

LEAST_UNIQUENESS = 1e-4


def omega(items: pd.DataFrame) -> float | None:
    """The share of a scale score's variance that its items' common factor explains.

    None with under three items that vary, or when the complete rows are too few or too alike to fit.

    Args:
        items: A row for each person and a column for each item, with reverse-keyed items already reversed.
    """
    scores = items.dropna().to_numpy(dtype=float)
    if len(scores) <= scores.shape[1]:
        return None
    scores = scores[:, np.ptp(scores, axis=0) > 0]  # a constant adds nothing to either variance
    if scores.shape[1] < 3:
        return None
    correlations = np.corrcoef(scores, rowvar=False)
    if np.linalg.eigvalsh(correlations)[0] < 1e-8:
        return None
    unexplained = 1 / np.diag(np.linalg.inv(correlations))
    fits = [
        optimize.minimize(
            _misfit,
            np.clip(start, LEAST_UNIQUENESS, 1),
            args=(correlations,),
            jac=True,
            method="L-BFGS-B",
            bounds=[(LEAST_UNIQUENESS, 1)] * len(correlations),
            options={"ftol": 1e-14, "gtol": 1e-9},
        )
        for start in (unexplained, unexplained / 2)
    ]
    uniqueness = min(fits, key=lambda fit: fit.fun).x
    sds = scores.std(axis=0)
    common_variance = float(_loadings(uniqueness, correlations) @ sds) ** 2
    unique_variance = float(uniqueness @ sds**2)
    return common_variance / (common_variance + unique_variance)


def _loadings(uniqueness: Numbers, correlations: Numbers) -> Numbers:
    """The likeliest loadings, given these unique variances."""
    scale = np.sqrt(uniqueness)
    eigenvalues, eigenvectors = np.linalg.eigh(correlations / np.outer(scale, scale))
    largest, its_vector = eigenvalues[-1], eigenvectors[:, -1]
    return np.asarray(scale * its_vector * np.sqrt(max(largest - 1, 0)))


def _misfit(uniqueness: Numbers, correlations: Numbers) -> tuple[float, Numbers]:
    """Twice the negative log-likelihood of a row, up to a constant, and its gradient."""
    loadings = _loadings(uniqueness, correlations)
    implied = np.outer(loadings, loadings) + np.diag(uniqueness)
    misfit = np.linalg.slogdet(implied).logabsdet + np.trace(np.linalg.solve(implied, correlations))
    return float(misfit), np.diag(implied - correlations) / uniqueness**2
