"""Talker normalisation: whose mean and spread are removed, and where they come from."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats, Ints, Labels, sum_by
from l2bench.cues.scales import Scale
from l2bench.errors import InputError, listing

# The share of a language's categories that a talker must have produced to supply their own mean.
COVERAGE = 0.75


@dataclass(frozen=True)
class Voice:
    """A talker's mean and SD of each cue, on the method's scale."""

    mean: Floats
    sd: Floats


def groups_of(labels: Labels) -> dict[str, Ints]:
    names, code = np.unique(labels, return_inverse=True)
    rows = np.split(np.argsort(code, kind="stable"), np.cumsum(np.bincount(code))[:-1])
    return dict(zip(names.tolist(), rows, strict=True))


def measure_voice(x: Floats, category: Labels, count: Floats) -> Voice:
    """Each category weighs the same, however often the talker produced it."""
    code = np.unique(category, return_inverse=True)[1]
    weight = count / sum_by(code, count)[code] / (code.max() + 1)
    mean = weight @ x
    return Voice(mean, np.sqrt(weight @ (x - mean) ** 2))


def covers(produced: set[str], inventories: Iterable[Collection[str]]) -> bool:
    return any(len(produced.intersection(i)) >= COVERAGE * len(i) for i in inventories)


def measure_voices(
    x: Floats,
    talker: Labels,
    category: Labels,
    count: Floats,
    inventories: Collection[Collection[str]],
) -> dict[str, Voice]:
    """The voices of the talkers whose tokens cover one of the inventories."""
    voices = {}
    for name, rows in groups_of(talker).items():
        if covers(set(category[rows].tolist()), inventories):
            voices[name] = measure_voice(x[rows], category[rows], count[rows])
    return voices


def remove_voices(
    x: Floats, talker: Labels, voices: Mapping[str, Voice], scale: Scale, source: str
) -> Floats:
    x, cues, sharing = x.copy(), scale.affected, scale.sharing
    for name, rows in groups_of(talker).items():
        if name not in voices:
            columns = [f"{scale.cues[i]}_{s}" for i in cues for s in scale.method.statistics]
            who = f"the talker {name!r}" if name else "their talker (name one in a column 'talker')"
            raise InputError(
                f"{source}: these sounds do not cover the inventory (going by column 'category'), "
                f"so they cannot supply the mean of {who} that {scale.name!r} needs. Give it in "
                f"talkers.csv, in the columns {listing(['talker', *columns])}."
            )
        mean = voices[name].mean.copy()
        if sharing:
            mean[sharing] = mean[sharing].mean()
        mean, sd = mean[cues], voices[name].sd[cues]
        centred = x[rows[:, None], cues] - mean
        if "sd" in scale.method.statistics:
            if not (sd > 1e-9 * np.abs(mean)).all():
                raise InputError(
                    f"{source}: a cue of the talker {name!r} has no spread to divide by."
                )
            centred /= sd
        x[rows[:, None], cues] = centred
    return x
