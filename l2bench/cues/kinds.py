"""What a cue measures, as far as its declared unit or else its name tells."""

import re
from collections.abc import Mapping

import numpy as np

from l2bench.arrays import Floats

HERTZ = {"hz": 1.0, "khz": 1000.0}
SECONDS = {"s": 1.0, "sec": 1.0, "ms": 0.001}
_FREQUENCY = re.compile(r"f[0-5]([\W_]*\(?(\d+%?|hz|mid|onset|offset|mean)\)?)*")
_DURATION = re.compile(r"dur(ation)?([\W_]+\(?(m?s|sec)\)?)?")
_FAMILIAR = re.compile(r"(f[0-5]|dur|duration|vot|pitch|intensity)([\W_].*)?")


def is_familiar(name: str) -> bool:
    return bool(_FAMILIAR.fullmatch(name))


def hertz(cue: str, units: Mapping[str, str]) -> float | None:
    """How many Hz one unit of this cue is, if it is a frequency."""
    if cue in units:
        return HERTZ.get(units[cue].lower())
    return 1.0 if _FREQUENCY.fullmatch(cue) else None


def is_magnitude(cue: str, units: Mapping[str, str]) -> bool:
    """A frequency or a duration: above 0, and spread in proportion to its size."""
    in_time = units.get(cue, "s").lower() in SECONDS
    return hertz(cue, units) is not None or (in_time and bool(_DURATION.fullmatch(cue)))


def conversion(unit: str, wanted: str) -> float | None:
    """The factor from one unit to another, if there is one."""
    unit, wanted = unit.lower(), wanted.lower()
    for family in (HERTZ, SECONDS):
        if unit in family and wanted in family:
            return family[unit] / family[wanted]
    return 1.0 if unit == wanted else None


def units_differ(a: Floats, b: Floats) -> bool:
    """Whether nearly all of one sample is ten times smaller than the other's typical value."""
    a, b = np.abs(a), np.abs(b)
    return any(
        0 < np.quantile(small, 0.9) < np.median(large) / 10 for small, large in ((a, b), (b, a))
    )
