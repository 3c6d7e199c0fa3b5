"""What a mapping plugin is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats, normalise
from l2bench.errors import blame, unknown
from l2bench.plugin.registry import Registry


@dataclass(frozen=True)
class Training:
    """The training responses, with what the listener hears under probability matching."""

    counts: Floats  # items x target
    heard: Floats  # items x source: the chance of hearing each category that needs mapping
    direct: Floats  # items x target: the chance of hearing each label as itself
    cues: Mapping[str, Floats]  # of each item, as measured


@dataclass(frozen=True)
class Crossing:
    """A listener has the `source` categories of one language and must answer in `target` labels.

    A mapping gives source x target weights, or one such array for each of the training items.
    """

    source: tuple[str, ...]
    target: tuple[str, ...]
    # The study's counterparts, else the labels that both languages have, as (source, target).
    pairs: tuple[tuple[str, str], ...]
    # The study's mapping table, as {(source, target): weight}.
    table: Mapping[tuple[str, str], float]
    # Source x target: the log share of the target language's tokens that have that label and that
    # a monolingual listener of the source language hears as that category.
    assimilation: Callable[[], Floats]
    # A mapping that calls this is fitted again in each fold, and its weights count as fitted.
    training: Callable[[], Training]


@dataclass(frozen=True)
class MappingSpec:
    name: str
    function: Callable[[Crossing], Floats]
    before: bool  # the choice, or else after it

    @classmethod
    def find(cls, name: str, registry: Registry) -> "MappingSpec":
        plain, _, when = name.partition(":")
        if when not in ("", "before", "after"):
            raise unknown("moment for a mapping", when, ["before", "after"])
        return cls(name, registry.get("mapping", plain), when == "before")

    def weights(self, crossing: Crossing) -> Floats:
        """Rows that sum to 1. A category that maps to nothing is a guess."""
        with blame(f"The mapping {self.name}"):
            weights = np.asarray(self.function(crossing), np.float64)
            shape = (len(crossing.source), len(crossing.target))
            if weights.shape != shape and weights.shape != (
                len(crossing.training().counts),
                *shape,
            ):
                raise ValueError("it must give a source x target array")
            if not (np.isfinite(weights) & (weights >= 0)).all():
                raise ValueError("its weights must be finite and not negative")
        return normalise(weights)
