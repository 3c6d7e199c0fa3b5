"""Tokens that are sequences of frames."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench._kernels.markov import moments
from l2bench._kernels.warping import mean_cost
from l2bench_plugins.parts.tokens import Floats

Frames: TypeAlias = NDArray[np.float32]


def frame_arrays(X: Iterable[ArrayLike], features: int | None = None) -> list[Frames]:
    with np.errstate(over="ignore"):
        tokens = [np.ascontiguousarray(frames, np.float32) for frames in X]
    if not tokens or not all(frames.ndim == 2 and frames.size for frames in tokens):
        raise ValueError("X must be a list of frames x features arrays, none of them empty")
    widths = {frames.shape[1] for frames in tokens} | {features or tokens[0].shape[1]}
    if len(widths) > 1:
        raise ValueError(
            f"tokens must all have the same features, not {min(widths)} and {max(widths)}"
        )
    return tokens


def stretched(frames: Frames, fewest: int) -> Frames:
    """Repeats frames evenly, if there are too few."""
    if len(frames) >= fewest:
        return frames
    return frames[(2 * np.arange(fewest) + 1) * len(frames) // (2 * fewest)]


def spread(tokens: list[Frames], weight: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of all frames. A feature that never varies gets a variance of 1."""
    frames, sums, squares = np.split(moments(tokens, weight), [1, 1 + tokens[0].shape[1]])
    mean, square = sums / frames, squares / frames
    return mean, np.where(square > mean**2 * (1 + 1e-10), square - mean**2, 1.0)


def warped_distance(a: Floats, b: Floats, squared: bool = False) -> float:
    """The mean Euclidean distance between frames, under the alignment that makes it least."""
    origin = a[0]  # so that the expanded square cancels few digits
    a, b = a - origin, b - origin
    squares = np.maximum((a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T, 0)
    return mean_cost(squares if squared else np.sqrt(squares))
