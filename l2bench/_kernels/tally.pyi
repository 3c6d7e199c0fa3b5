from typing import Any

import numpy as np
from numpy.typing import NDArray

def distinct(
    values: NDArray[Any], tags: NDArray[np.int32] | None = None
) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
def extent(points: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
def rescaled(
    points: NDArray[np.float64], low: NDArray[np.float64], span: NDArray[np.float64]
) -> NDArray[np.float64]: ...
def moments(
    points: NDArray[np.float64],
    category: NDArray[np.int32],
    weight: NDArray[np.float64],
    categories: int,
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]: ...
