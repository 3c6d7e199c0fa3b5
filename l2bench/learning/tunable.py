"""How a learner declares the continuous parameters that the fitter may set."""

from typing import NamedTuple


class Tunable(NamedTuple):
    """Bounds, and where the search starts. It runs on a log scale if `low` is above 0."""

    low: float
    high: float
    start: float
    per_cue: bool = False  # an array with one value for each cue
    in_training: bool = False  # it matters only to listeners who go through training
    in_abx: bool = False  # it matters only to `dissimilarity`
