import numpy as np
from numpy.typing import NDArray

def powers(log_p: NDArray[np.float64], exponent: float = 1) -> NDArray[np.float64]: ...
def best_lapse(
    p: NDArray[np.float64], guess: NDArray[np.float64], counts: NDArray[np.float64], lapse: float
) -> tuple[float, float]: ...
