import numpy as np
from numpy.typing import NDArray

def votes(
    points: NDArray[np.float64],
    category: NDArray[np.int32],
    weight: NDArray[np.float64],
    categories: int,
    queries: NDArray[np.float64],
    k: float,
    by_distance: bool,
    tree: bool | None = None,
) -> NDArray[np.float64]: ...
