"""Items with the same values, in any order, are one sample."""

import hashlib

import numpy as np
from numpy.typing import NDArray


def ordered(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the values in ascending order, or the points by y and then by x."""
    return values[np.lexsort(values.T)] if values.ndim == 2 else np.sort(values)


def sample_digest(values: NDArray[np.float64]) -> str:
    return hashlib.sha256(b"points" * (values.ndim == 2) + ordered(values).tobytes()).hexdigest()
