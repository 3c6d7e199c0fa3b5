"""Steady vowels from a source and a cascade of resonators."""

import numpy as np
from scipy.signal import lfilter

from l2bench.arrays import Floats

RATE = 22_050
LEVEL = 0.08  # root mean square, of full scale
RAMP = 0.01  # seconds of fading in and out
FALL = 1.6  # the pitch at the start over that at the end
F0 = 100.0  # low, so that harmonics lie close enough to carry a low F1


def vowel(f1: float, f2: float, duration: float, f0: float = F0) -> Floats:
    """Frequencies are in Hz and the duration in ms. The pitch falls through f0."""
    size = round(RATE * duration / 1000)
    sound = _voice(f0 * FALL ** np.linspace(0.5, -0.5, size))
    for formant in _formants(f1, f2):
        radius = np.exp(-np.pi * np.hypot(50, formant / 20) / RATE)
        poles = [1, -2 * radius * np.cos(2 * np.pi * formant / RATE), radius**2]
        sound = lfilter([sum(poles)], poles, sound)
    from_edge = np.minimum(np.arange(size), np.arange(size)[::-1]) / (RATE * RAMP)
    sound *= np.sin(np.pi / 2 * np.minimum(from_edge, 1)) ** 2
    levelled: Floats = sound * LEVEL / np.sqrt(np.mean(sound**2))
    return levelled


def _voice(pitch: Floats) -> Floats:
    """Harmonics that fall by 6 dB an octave, as those of the glottis do once past the lips."""
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    sound = np.zeros(len(pitch))
    for harmonic in range(1, int(RATE / 2 / pitch.max()) + 1):
        sound += np.sin(harmonic * phase) / harmonic
    return sound


def _formants(f1: float, f2: float) -> list[float]:
    """The higher ones are those of a uniform tube of 17.5 cm, pushed up where F2 comes near."""
    formants = [f1, f2]
    for neutral in range(2500, RATE // 2, 1000):
        formants.append(max(neutral, formants[-1] + 500))
    return formants
