"""Recordings as one channel at one rate, and the optional libraries that audio needs."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2bench.errors import InputError
from l2bench.tables.reading import read_bytes

RATE = 16_000
# libsndfile reads what is left of a cut WAV file, and says so only in its log.
_SHORTFALL = re.compile(r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE)
_UNKNOWN_LENGTH = 0x7FFF0000  # and up: what programs declare when they write to a pipe


def library(name: str) -> Any:
    try:
        return import_module(name)
    except (ImportError, OSError) as error:
        raise InputError(
            f"Recordings and TextGrids need the audio libraries ({error}). "
            "Install l2bench with its extra 'audio': pip install '.[audio]' in its folder."
        ) from error


def read_audio(path: Path) -> NDArray[np.float32]:
    """The mean of the channels at 16 kHz, with full scale at 1."""
    from scipy.signal import resample_poly

    soundfile = library("soundfile")
    read_bytes(path)  # says better than libsndfile why a file cannot be opened
    try:
        with soundfile.SoundFile(path) as file:
            channels, rate = file.read(dtype="float32", always_2d=True), file.samplerate
            sizes = [(int(a), int(b)) for a, b in _SHORTFALL.findall(file.extra_info)]
            is_cut = len(channels) < file.frames or any(b < a < _UNKNOWN_LENGTH for a, b in sizes)
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{path} is damaged or not audio ({error.error_string.rstrip('.')}). "
            "Save it again as WAV or FLAC."
        ) from error
    if is_cut:
        raise InputError(f"{path} is cut short: it holds less than it declares. Copy it again.")
    if not (len(channels) and np.abs(channels).max() < 1e6):
        raise InputError(f"{path} has no samples, or some that are not finite. Save it again.")
    samples = channels.mean(axis=1)
    return np.asarray(samples if rate == RATE else resample_poly(samples, RATE, rate), np.float32)
