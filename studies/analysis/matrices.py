"""What a design matrix can identify. Importing this does not import scipy."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
TINY = 1e-9  # anything smaller is rounding error


def rank(matrix: Numbers) -> int:
    return int(np.linalg.matrix_rank(matrix, tol=1e-8)) if matrix.size else 0


def with_intercept(covariates: Numbers) -> Numbers:
    return np.column_stack([np.ones(len(covariates)), covariates])


def separable(covariates: Numbers) -> bool:
    """Whether an intercept can be told apart from these columns."""
    return rank(with_intercept(covariates)) > rank(covariates)


def pseudo_inverse(design: Numbers) -> Numbers:
    """Times the values, it gives their least-squares coefficients, also where columns are collinear."""
    return np.asarray(np.linalg.pinv(design, rcond=1e-10))


def partialled_out(products: Numbers, kept: slice, controls: slice) -> Numbers:
    """From a stack of cross-product matrices, those of the kept variables' residuals after regression on controls."""
    across = products[:, kept, controls]
    inverse = np.linalg.pinv(products[:, controls, controls], rcond=1e-10, hermitian=True)
    return np.asarray(products[:, kept, kept] - across @ inverse @ across.mT)


def row_means(matrix: Numbers) -> Numbers:
    """Of the values that are there; missing where a row has none."""
    present = (~np.isnan(matrix)).sum(axis=1)
    return np.asarray(np.nansum(matrix, axis=1) / np.where(present > 0, present, np.nan))
