"""Frequency scales, and the normalisations that remove a talker's own mean and spread."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats
from l2bench.cues.kinds import hertz, is_magnitude
from l2bench.errors import InputError, listing, unknown


def mel(f: Floats) -> Floats:
    return 2595 * np.log10(1 + f / 700)


def bark(f: Floats) -> Floats:
    """Traunmüller (1990)."""
    return 26.81 * f / (1960 + f) - 0.53


def erb(f: Floats) -> Floats:
    return 11.17 * np.log((f + 312) / (f + 14680)) + 43


@dataclass(frozen=True)
class Method:
    title: str
    scale: Callable[[Floats], Floats] | None = None
    statistics: tuple[str, ...] = ()  # of the talker, as named in talkers.csv
    durations: bool = False  # whether it acts on durations as well as on frequencies
    one_mean: bool = False  # whether the formants share one mean


METHODS = {
    "hz": Method("as measured, no talker normalisation"),
    "log": Method("log scale, no talker normalisation", np.log, durations=True),
    "mel": Method("mel scale, no talker normalisation", mel),
    "bark": Method("Bark scale, no talker normalisation", bark),
    "erb": Method("ERB scale, no talker normalisation", erb),
    "lobanov": Method("Lobanov-normalised per talker", None, ("mean", "sd")),
    "nearey": Method("Nearey-normalised per talker", np.log, ("logmean",), one_mean=True),
    "nearey-formant": Method("Nearey-normalised per talker and formant", np.log, ("logmean",)),
    "centre": Method("log scale, centred per talker", np.log, ("logmean",), durations=True),
}


def method_name(name: str) -> str:
    name = {"none": "hz", "center": "centre"}.get(name.lower(), name.lower())
    if name not in METHODS:
        raise unknown("normalisation", name, METHODS)
    return name


@dataclass(frozen=True)
class Scale:
    """A method, applied to the cues of one study."""

    name: str
    cues: Sequence[str]
    units: Mapping[str, str]

    def __post_init__(self) -> None:
        if self.name != "hz" and not self.affected:
            raise InputError(
                f"The normalisation {self.name!r} acts on frequencies in Hz, and none of the cues "
                f'({listing(self.cues)}) is one. Declare one under [units], as in f1 = "Hz".'
            )

    @property
    def method(self) -> Method:
        return METHODS[self.name]

    @property
    def affected(self) -> list[int]:
        test = is_magnitude if self.method.durations else hertz
        return [i for i, cue in enumerate(self.cues) if self.name != "hz" and test(cue, self.units)]

    @property
    def sharing(self) -> list[int]:
        """The cues that share one mean. Pitch is no formant, and keeps its own."""
        formants = [i for i in self.affected if not self.cues[i].startswith(("f0", "pitch"))]
        return formants if self.method.one_mean else []

    def __call__(self, x: Floats) -> Floats:
        x = x.copy()
        if scale := self.method.scale:
            for i in self.affected:
                in_hertz = 1.0 if scale is np.log else hertz(self.cues[i], self.units) or 1.0
                x[:, i] = scale(x[:, i] * in_hertz)
        return x
