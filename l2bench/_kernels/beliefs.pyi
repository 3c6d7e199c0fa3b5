import numpy as np
from numpy.typing import NDArray

IGNORED: int
UNLABELLED: int

class Beliefs:
    def __init__(
        self,
        mean: NDArray[np.float64],
        covariance: NDArray[np.float64],
        kappa: NDArray[np.float64],
        nu: NDArray[np.float64],
        log_prior: NDArray[np.float64],
        noise: NDArray[np.float64],
        tails: float,
    ) -> None: ...
    def follow(
        self, tokens: NDArray[np.float64], category: NDArray[np.int32]
    ) -> NDArray[np.float64]: ...
