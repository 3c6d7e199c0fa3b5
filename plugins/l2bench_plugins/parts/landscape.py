"""Parzen estimates on a grid, whose peaks are categories. Each of a stack is one moment in time."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from l2bench._kernels import parzen
from l2bench_plugins.parts.tokens import Codes, Floats

POINTS = {1: 256, 2: 64, 3: 32}  # a cue, by the number of cues
MARGIN = 4  # bandwidths beyond the tokens, so that smoothing by FFT does not wrap around
BATCH = 500_000  # grid points at a time


def scott(variance: Floats, effective_size: Floats | float, typical: Floats) -> Floats:
    """Bandwidths from weighted variances. A cue that does not vary gets 0.1."""
    size = np.asarray(effective_size)[..., None]
    unbiased = variance * size / np.maximum(size - 1, 1e-9)
    width = np.sqrt(unbiased.clip(0)) * size ** (-1 / (variance.shape[-1] + 4))
    return np.where(width > 1e-10 * np.abs(typical), width, 0.1)


def spread(x: Floats) -> Floats:
    """Each cue's SD, or 1 if it has none."""
    variance = parzen.summary(x)[3]
    return np.sqrt(np.where(variance > 0, variance, 1.0))


@cache
def _damping(size: int) -> Floats:
    """The log of the Fourier transform of a Gaussian of one step."""
    return np.asarray((2 * np.pi * np.fft.rfftfreq(size)) ** 2 / -2)


@lru_cache(4)
def _neighbours(shape: tuple[int, ...]) -> Codes:
    """Of each point of a stack of grids, diagonals included; -1 beyond the edge."""
    cues = len(shape) - 1
    number = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    padded = np.pad(number, [(0, 0)] + [(1, 1)] * cues, constant_values=-1)
    around = np.lib.stride_tricks.sliding_window_view(padded, (1,) + (3,) * cues)
    return np.delete(around.reshape(number.size, -1), 3**cues // 2, axis=1).copy()


@dataclass(frozen=True)
class Landscape:
    grid: Floats  # cues x points
    density: Floats  # moments x points [x points ...]
    bandwidth: Floats  # moments x cues
    prominence: float  # that a peak needs, as a share of the highest

    @classmethod
    def survey(
        cls,
        samples: Iterable[tuple[Floats, Floats]],
        bandwidth: Floats,
        extent: tuple[Floats, Floats],
        prominence: float,
        always: tuple[Floats, Floats] | None = None,
    ) -> Self:
        """From each moment's tokens and weights, and its bandwidth for each cue.

        `always` has the tokens and weights that all moments share.
        """
        cues = bandwidth.shape[1]
        size, margin = POINTS[cues], MARGIN * bandwidth.max(axis=0)
        low = extent[0] - margin
        step = (extent[1] + margin - low) / (size - 1)
        mass = np.array([parzen.binned(x, weight, low, step, size) for x, weight in samples])
        if always:
            mass += parzen.binned(*always, low, step, size)
        mass /= mass.sum(axis=tuple(range(1, cues + 1)), keepdims=True) * prod(step.tolist())
        # Binning has already smoothed by a sixth of a squared step. Under one step, FFTs ring.
        variance = np.maximum((bandwidth / step) ** 2 - 1 / 6, 1)
        for cue in range(cues):
            shape = [len(mass), *(-1 if axis == cue else 1 for axis in range(cues))]
            kernel = np.exp(variance[:, cue, None] * _damping(size)).reshape(shape)
            mass = np.fft.irfft(np.fft.rfft(mass, axis=cue + 1) * kernel, size, axis=cue + 1)
        grid = low[:, None] + step[:, None] * np.arange(size)
        return cls(grid, np.maximum(mass, 0), bandwidth, prominence)

    @cached_property
    def _basins(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The peak that each point belongs to, and the peaks; as places in the flat density."""
        flat = self.density.reshape(len(self.density), -1)
        height = (flat / flat.max(axis=1, keepdims=True)).ravel()
        basin = parzen.peaks(height, _neighbours(self.density.shape), self.prominence)
        return basin, np.flatnonzero(basin == np.arange(len(basin)))

    def _by_moment(self, values: Floats, missing: float) -> Floats:
        """Values of peaks as moments x peaks, padded where a moment has fewer."""
        moment = self._basins[1] // self.density[0].size
        place = np.arange(len(moment)) - moment.searchsorted(moment)
        table = np.full((len(self.density), place.max() + 1, *values.shape[1:]), missing)
        table[moment, place] = values
        return table

    @cached_property
    def heights(self) -> Floats:
        return self._by_moment(self.density.ravel()[self._basins[1]], 0.0)

    @cached_property
    def peaks(self) -> Floats:
        """Moments x peaks x cues: between grid points, at the top of a parabola."""
        tops, flat, (cues, size) = self._basins[1], self.density.ravel(), self.grid.shape
        places = []
        for cue, axis in enumerate(self.grid):
            stride = size ** (cues - 1 - cue)
            before, after = (
                flat[tops] - flat.take(tops + k, mode="clip") for k in (-stride, stride)
            )
            offset = (before - after) / np.maximum(2 * (before + after), 1e-300)
            places.append(axis[tops // stride % size] + offset * (axis[1] - axis[0]))
        return self._by_moment(np.column_stack(places), 0.0)

    @cached_property
    def widths(self) -> Floats:
        """Moments x peaks x cues: the SD of the density that belongs to each peak."""
        (basin, tops), flat = self._basins, self.density.ravel()
        mass, places = np.bincount(basin, flat)[tops], np.indices(self.density.shape)[1:]
        widths = []
        for axis, place in zip(self.grid, places, strict=True):
            gap = axis[place.ravel()] - axis[place.ravel()[basin]]
            mean, square = (np.bincount(basin, flat * gap**k)[tops] / mass for k in (1, 2))
            widths.append(np.sqrt(square - mean**2))
        return self._by_moment(np.column_stack(widths), 1.0)
