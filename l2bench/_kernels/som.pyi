import numpy as np
from numpy.typing import NDArray

def winners(nodes: NDArray[np.float64], tokens: NDArray[np.float64]) -> NDArray[np.intp]: ...
def train(
    nodes: NDArray[np.float64],
    tokens: NDArray[np.float64],
    radius: NDArray[np.float64],
    rate: NDArray[np.float64],
    history: bool = False,
) -> NDArray[np.float64]: ...
