"""Checks what a learner is given, and merges tokens that are the same."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench._kernels.tally import distinct

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.int32]


def cue_array(X: ArrayLike, cues: int | None = None) -> Floats:
    x = np.ascontiguousarray(X, np.float64)
    if x.ndim != 2 or not x.size:
        raise ValueError(f"X must be tokens x cues with at least one of each, not {x.shape}")
    if cues not in (None, x.shape[1]):
        raise ValueError(f"X has {x.shape[1]} cues, but the learner was fitted on {cues}")
    if not np.isfinite(x).all():
        raise ValueError("X holds a missing or infinite cue")
    return x


def weight_array(sample_weight: ArrayLike | None, tokens: int) -> Floats:
    if sample_weight is None:
        return np.ones(tokens)
    weight = np.ascontiguousarray(sample_weight, np.float64)
    if weight.shape != (tokens,) or not (weight.min() >= 0 and 0 < weight.sum() < np.inf):
        raise ValueError("sample_weight needs a finite number of at least 0 per token, not all 0")
    return weight


def labelled(y: ArrayLike) -> NDArray[np.bool]:
    labels = np.asarray(y)
    return np.asarray(
        np.not_equal(labels, np.array(None)) if labels.dtype == object else labels == labels
    )


def encode(values: NDArray[Any]) -> tuple[NDArray[Any], Codes]:
    """The sorted distinct values, and the place of each value among them."""
    code, first = distinct(values)
    if any(value is None or value != value for value in values[first].tolist()):
        raise ValueError("this learner needs a label for every token")
    classes, place = np.unique(values[first], return_inverse=True)
    return classes, place.astype(np.int32).take(code)


@dataclass(frozen=True)
class Tally:
    """Labelled tokens, each distinct one once, with weights above 0."""

    x: Floats
    category: Codes
    weight: Floats
    classes: NDArray[Any]


def tally(X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Tally:
    x, labels = cue_array(X), np.asarray(y)
    if labels.shape != (len(x),):
        raise ValueError(f"y must have one label for each of the {len(x)} tokens")
    weight = weight_array(sample_weight, len(x))
    if sample_weight is not None and not weight.all():
        x, labels, weight = x[weight > 0], labels[weight > 0], weight[weight > 0]
    classes, category = encode(labels)
    row, first = distinct(x, category)
    if len(first) < len(x):
        x, category, weight = x[first], category[first], np.bincount(row, weight).astype(np.float64)
    return Tally(x, category, weight, classes)


def positive(name: str, value: Any, *, whole: bool = False, or_zero: bool = False) -> None:
    kind, noun = ((int, Integral), "a whole number") if whole else ((float, int, Real), "a number")
    is_number = isinstance(value, kind) and not isinstance(value, bool)
    if not (is_number and (0 < value < 1e15 or (or_zero and value == 0))):
        raise ValueError(
            f"{name} must be {noun} {'of at least' if or_zero else 'above'} 0, not {value!r}"
        )


def finite(**values: Any) -> None:
    """Each is one number, or one for each cue."""
    for name, value in values.items():
        array = np.asarray(value)
        if array.dtype.kind not in "iuf" or array.ndim > 1 or not np.isfinite(array).all():
            raise ValueError(f"{name} must be a number, or one for each cue, not {value!r}")


def one_of(name: str, value: Any, *choices: object) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(str, choices))}, not {value!r}")


def log_softmax(scores: Floats) -> Floats:
    scores -= scores.max(axis=1, keepdims=True)
    scores -= np.log(np.exp(scores) @ np.ones(scores.shape[1]))[:, None]
    return scores
