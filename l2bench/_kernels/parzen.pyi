import numpy as np
from numpy.typing import NDArray

def log_density(
    tokens: NDArray[np.float64],
    weight: NDArray[np.float64],
    queries: NDArray[np.float64],
    exponential: bool = False,
) -> NDArray[np.float64]: ...
def summary(tokens: NDArray[np.float64]) -> NDArray[np.float64]: ...
def binned(
    tokens: NDArray[np.float64],
    weight: NDArray[np.float64],
    low: NDArray[np.float64],
    step: NDArray[np.float64],
    size: int,
) -> NDArray[np.float64]: ...
def peaks(
    height: NDArray[np.float64], neighbours: NDArray[np.int32], prominence: float
) -> NDArray[np.intp]: ...
