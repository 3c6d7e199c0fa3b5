from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

class Tableaux:
    constraints: int
    def __init__(self, violations: Iterable[NDArray[Any]]) -> None: ...
    def learn(
        self,
        rankings: NDArray[np.float64],
        inputs: NDArray[np.intp],
        outputs: NDArray[np.intp],
        rise: ArrayLike,
        fall: ArrayLike,
        chews: int,
        noise: float,
        spread: float,
        rng: np.random.Generator,
        fixed: NDArray[np.intp] | None = None,
        fixed_step: float = 1,
    ) -> NDArray[np.float64]: ...
    def evaluate(
        self,
        rankings: NDArray[np.float64],
        input: int,
        draws: int,
        noise: float,
        rng: np.random.Generator,
    ) -> NDArray[np.int64]: ...
