"""What a trained listener can be asked."""

from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats, Ints, Sounds, log, log_sum
from l2bench.exposure.tokens import Tokens
from l2bench.learning.adapter import Listener


@dataclass(frozen=True)
class Identify:
    """Sounds x categories: the evidence that each sound is each category."""

    sounds: Sounds
    categories: tuple[str, ...]

    def __call__(self, listener: Listener) -> Floats:
        return listener.identify(self.sounds, self.categories)


@dataclass(frozen=True)
class Discriminate:
    """Triplets x 2: minus the dissimilarity of x to a, and to b."""

    sounds: Sounds
    triplets: Ints  # rows of x, a and b

    def __call__(self, listener: Listener) -> Floats:
        x, others = np.repeat(self.triplets[:, 0], 2), self.triplets[:, 1:].ravel()
        return -listener.dissimilarity(self.sounds, self.sounds, x, others).reshape(-1, 2)


@dataclass(frozen=True)
class Assimilate:
    """Labels x categories: the log share of all tokens with that label and heard as that category."""

    tokens: Tokens
    labels: tuple[str, ...]
    categories: tuple[str, ...]

    def __call__(self, listener: Listener) -> Floats:
        evidence = listener.identify(self.tokens.x, self.categories)
        if not listener.names_categories:  # distances have no scale; the nearest prototype wins
            nearest = evidence == evidence.max(axis=1, keepdims=True)
            evidence = log(nearest / nearest.sum(axis=1, keepdims=True))
        evidence += log(self.tokens.count / self.tokens.count.sum())[:, None]
        shares = np.full((len(self.labels), len(self.categories)), -np.inf)
        for i, label in enumerate(self.labels):
            if (rows := self.tokens.label == label).any():
                shares[i] = log_sum(evidence[rows], axis=0)
        return shares
