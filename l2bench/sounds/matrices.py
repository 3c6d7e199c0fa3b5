"""Ready features: a frames x features matrix for each token, from NumPy or as text."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from l2bench.errors import InputError
from l2bench.sounds.features import Frames
from l2bench.tables.reading import read_bytes, read_text


def read_matrix(path: Path) -> Frames:
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return as_frames(_parse(path), str(path))
    content = io.BytesIO(read_bytes(path))
    try:
        matrix = np.lib.format.read_array(content, allow_pickle=False)
    except (ValueError, MemoryError) as error:
        raise InputError(
            f"{path} is not a whole .npy file of numbers ({error}). Save it with numpy.save, or as "
            ".csv. Recordings belong in a column 'audio'."
        ) from error
    return as_frames(matrix, str(path))


def _parse(path: Path) -> ArrayLike:
    lines = [line for line in read_text(path).splitlines() if line.strip()]
    if not lines:
        return []
    separator = next((mark for mark in ";\t," if mark in lines[0]), None)
    if separator != ",":
        lines = [line.replace(",", ".") for line in lines]
    try:
        return np.loadtxt(lines, delimiter=separator, comments=None, ndmin=2)
    except ValueError as error:
        raise InputError(
            f"{path} is not a matrix ({str(error).split(';')[0].rstrip('.')}). "
            "Write one frame a line, with numbers only and no header."
        ) from error


def as_frames(values: ArrayLike, name: str) -> Frames:
    matrix = np.asarray(values)
    if matrix.ndim != 2 or not matrix.size or matrix.dtype.kind not in "fiub":
        raise InputError(
            f"{name} holds {matrix.dtype} of shape {matrix.shape}. Save frames x features numbers."
        )
    if not float(np.abs(matrix).max()) < 1e15:
        raise InputError(f"{name} has a missing, infinite or huge number. Correct it.")
    return np.ascontiguousarray(matrix, np.float32)
