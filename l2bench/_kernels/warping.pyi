import numpy as np
from numpy.typing import NDArray

def mean_cost(cost: NDArray[np.float64]) -> float: ...
