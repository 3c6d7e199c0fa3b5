"""Names for the array types, and the few array operations that several stages share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from l2bench._kernels.response import powers

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.str_]
# Tokens x cues, or an object array with one frames x features array per token.
Sounds: TypeAlias = NDArray[Any]


def log(p: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(p)


def peak(log_p: Floats, axis: int = -1) -> Floats:
    """The maximum, or 0 where there is no mass, so that it can be subtracted."""
    top: Floats = log_p.max(axis=axis, keepdims=True)
    return np.where(np.isfinite(top), top, 0.0)


def log_sum(log_p: Floats, axis: int = -1) -> Floats:
    top = peak(log_p, axis)
    return (log(powers(log_p - top).sum(axis=axis, keepdims=True)) + top).squeeze(axis)


def normalise(weights: Floats) -> Floats:
    """Rows that sum to 1; a row without mass becomes uniform."""
    total = weights.sum(axis=-1, keepdims=True)
    uniform = np.full(weights.shape, 1 / weights.shape[-1])
    result: Floats = np.divide(weights, total, out=uniform, where=total > 0)
    return result


def sum_by(codes: Ints, values: Floats, size: int = 0) -> Floats:
    return np.bincount(codes, values, size).astype(np.float64, copy=False)
