"""What the learners share that find their categories as the peaks of a density."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench._kernels.tally import distinct
from l2bench_plugins.parts.landscape import BATCH, POINTS, Landscape, spread
from l2bench_plugins.parts.tokens import Floats, cue_array, one_of, positive


class PeakListener(ABC):
    """A sound is heard as the nearest peak, with `noise` on the distances, which are in SDs of the
    first exposure. Two sounds differ as much as the mean peaks that they are heard as."""

    needs_labels = False
    ordered = incremental = True
    max_cues = max(POINTS)
    _now: Landscape | None

    def __init__(self, noise: float, prominence: float, distance: str, prior: bool) -> None:
        positive("noise", noise)
        positive("prominence", prominence)
        one_of("distance", distance, "absolute", "relative")
        one_of("prior", prior, False, True)
        self.noise, self.prominence, self.distance, self.prior = noise, prominence, distance, prior

    @abstractmethod
    def fit(self, X: ArrayLike, y: object = None) -> Self: ...

    @abstractmethod
    def _learn(self, x: Floats) -> None: ...

    @abstractmethod
    def _survey(self) -> Landscape:
        """As it is now."""

    @abstractmethod
    def _follow(self, x: Floats) -> Landscape:
        """Learns the tokens, and gives the landscape as it was before each."""

    def _first(self, X: ArrayLike) -> Floats:
        x = cue_array(X).copy()
        if x.shape[1] > self.max_cues:
            raise ValueError(f"this learner takes at most {self.max_cues} cues")
        self._exposure, self._cues, self._now = x, x.shape[1], None
        vars(self).pop("_unit", None)
        return x

    @cached_property
    def _unit(self) -> Floats:
        return spread(self._exposure)

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        if not hasattr(self, "_exposure"):
            return self.fit(X)
        self._learn(cue_array(X, self._cues))
        self._now = None
        return self

    @property
    def _landscape(self) -> Landscape:
        self._now = self._now or self._survey()
        return self._now

    @property
    def grid_(self) -> Floats:
        return self._landscape.grid

    @property
    def density_(self) -> Floats:
        return np.asarray(self._landscape.density[0])

    @property
    def peaks_(self) -> Floats:
        return np.asarray(self._landscape.peaks[0])

    @property
    def classes_(self) -> NDArray[np.intp]:
        return np.arange(len(self.peaks_))

    def _choices(self, land: Landscape, x: Floats) -> Floats:
        """From moments x sounds x cues to moments x sounds x peaks."""
        exists, scale = land.heights > 0, self._unit
        if self.distance == "relative":
            usual = np.mean(land.widths, axis=1, where=exists[..., None], keepdims=True)
            scale = (land.widths / usual * scale)[:, None]
        score = np.linalg.norm((x[:, :, None] - land.peaks[:, None]) / scale, axis=-1) / -self.noise
        with np.errstate(divide="ignore"):
            score += np.log(land.heights if self.prior else exists * 1.0)[:, None]
        p: Floats = np.exp(score - score.max(axis=-1, keepdims=True))
        p /= p.sum(axis=-1, keepdims=True)
        return p

    def _percepts(self, land: Landscape, x: Floats) -> Floats:
        return np.asarray(self._choices(land, x) @ land.peaks / self._unit)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Over `peaks_`."""
        return np.asarray(self._choices(self._landscape, cue_array(X, self._cues)[None])[0])

    def dissimilarity(self, A: ArrayLike, B: ArrayLike) -> Floats:
        return np.asarray(np.linalg.norm(self._perceive(A) - self._perceive(B), axis=1))

    def _perceive(self, X: ArrayLike) -> Floats:
        x = cue_array(X, self._cues)
        row, first = distinct(x)
        return np.asarray(self._percepts(self._landscape, x[None, first])[0].take(row, axis=0))

    def predict_online(self, X: ArrayLike, y: object, prototypes: ArrayLike) -> Floats:
        """Each token's dissimilarity to each prototype, before it is learned."""
        x, known = (cue_array(sounds, self._cues) for sounds in (X, prototypes))
        self._now = None
        return np.concatenate(list(self._online(x, known)))

    def _online(self, tokens: Floats, prototypes: Floats) -> Iterator[Floats]:
        size = min(BATCH // POINTS[self._cues] ** self._cues, 256)
        for x in np.split(tokens, range(size, len(tokens), size)):
            land = self._follow(x)
            heard, known = self._percepts(land, x[:, None]), self._percepts(land, prototypes[None])
            yield np.linalg.norm(heard - known, axis=-1)
