import numpy as np
from numpy.typing import NDArray

class States:
    def __init__(
        self,
        state: NDArray[np.intp],
        weight: NDArray[np.float64],
        mean: NDArray[np.float64],
        variance: NDArray[np.float64],
        stay: NDArray[np.float64],
    ) -> None: ...

def log_densities(model: States, frames: NDArray[np.float32]) -> NDArray[np.float64]: ...
def moments(
    tokens: list[NDArray[np.float32]], weights: NDArray[np.float64]
) -> NDArray[np.float64]: ...
def forward_backward(
    model: States,
    tokens: list[NDArray[np.float32]],
    chains: NDArray[np.int32],
    lengths: NDArray[np.intp],
    weights: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
def viterbi(
    model: States, tokens: list[NDArray[np.float32]], slots: list[NDArray[np.intp]], target: int
) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int32]]: ...
