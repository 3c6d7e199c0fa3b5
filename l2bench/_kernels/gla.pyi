from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

def learn(
    rankings: NDArray[np.float64],
    inputs: NDArray[np.int32],
    outputs: NDArray[np.int32],
    weights: NDArray[np.float64],
    plasticities: Sequence[float],
    replications: int,
    chews: int,
    noise: float,
    spread: float,
    rng: np.random.Generator,
) -> NDArray[np.float64]: ...
def evaluate(
    rankings: NDArray[np.float64],
    inputs: NDArray[np.int32],
    draws: int,
    noise: float,
    rng: np.random.Generator,
) -> NDArray[np.int64]: ...
def probabilities(
    rankings: NDArray[np.float64], inputs: NDArray[np.int32], noise: float
) -> NDArray[np.float64]: ...
def gaussians(count: int, rng: np.random.Generator) -> NDArray[np.float32]: ...
