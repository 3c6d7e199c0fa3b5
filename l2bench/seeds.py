"""Seeds made from names, so that no result depends on what else runs, or in what order."""

from hashlib import blake2b

import numpy as np


def derive_seed(*names: object) -> int:
    """A 32-bit seed, which is what scikit-learn accepts."""
    text = repr([str(name) for name in names])
    return int.from_bytes(blake2b(text.encode(), digest_size=4).digest(), "little")


def generator(*names: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(*names))
