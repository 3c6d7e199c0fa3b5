import numpy as np
from numpy.typing import NDArray

def log_posteriors(
    points: NDArray[np.float64],
    mean: NDArray[np.float64],
    precision: NDArray[np.float64],
    bias: NDArray[np.float64],
) -> NDArray[np.float64]: ...
