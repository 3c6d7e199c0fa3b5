"""Seeded training and test sets of many shapes, on which any learner can be timed.

It imports nothing of l2bench, so that one copy can time several versions of it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Workload(NamedTuple):
    x: NDArray[np.float64]
    y: NDArray[Any]
    queries: NDArray[np.float64]


def clouds(
    tokens: int, queries: int, cues: int, categories: int, spread: float = 0.5, distinct: int = 0
) -> Workload:
    """Gaussian categories around random means. With `distinct`, that many tokens are repeated."""
    rng = np.random.default_rng(0)
    means = rng.standard_normal((categories, cues))
    y = np.arange(tokens + queries) % categories
    x = means[y] + spread * rng.standard_normal((len(y), cues))
    rows = rng.permutation(tokens) % (distinct or tokens)
    return Workload(x[rows], y[rows], rng.permutation(x[tokens:]))


def grid(categories: int = 12, responses: int = 50) -> Workload:
    """339 stimuli on 14 x 10 x 3 steps, as in Weiand & Kastelein (2006), with noisy labels."""
    rng = np.random.default_rng(0)
    steps = np.indices((14, 10, 3)).reshape(3, -1).T.astype(np.float64)
    stimuli = steps[np.sort(np.argsort(steps[:, 0] - steps[:, 1], kind="stable")[:339])]
    x = stimuli.repeat(responses, axis=0)
    heard = x + rng.standard_normal(x.shape)
    prototypes = rng.permutation(stimuli)[:categories]
    return Workload(x, ((heard[:, None] - prototypes) ** 2).sum(axis=2).argmin(axis=1), stimuli)


def as_frames(x: NDArray[np.float64], frames: int = 5, noise: float = 0) -> NDArray[Any]:
    """For learners of sequences: each token as so many frames around its cues."""
    rng, sounds = np.random.default_rng(0), np.empty(len(x), object)
    for i, cues in enumerate(x):
        sounds[i] = cues + noise * rng.standard_normal((frames, len(cues)))
    return sounds


# Roughly from light to heavy.
WORKLOADS: dict[str, Callable[[], Workload]] = {
    "tiny": partial(clouds, 20, 5, 2, 2),
    "vowels": partial(clouds, 1200, 1000, 3, 12),
    "grid": grid,
    "one-cue": partial(clouds, 20_000, 5000, 1, 2),
    "duplicated": partial(clouds, 100_000, 5000, 3, 12, distinct=500),
    "200-categories": partial(clouds, 20_000, 2000, 3, 200),
    "clustered": partial(clouds, 50_000, 20_000, 4, 30, spread=0.01),
    "10-cues": partial(clouds, 20_000, 5000, 10, 12),
    "39-cues": partial(clouds, 20_000, 5000, 39, 12),
    "large": partial(clouds, 100_000, 100_000, 3, 12),
}
