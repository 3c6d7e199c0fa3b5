"""Sounds as sequences: a frames x features array for each token."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from l2bench.arrays import Floats
from l2bench.errors import InputError
from l2bench.study.reading import read_bytes
from l2bench.study.study import Study
from l2bench.study.table import Table


def read_frames(study: Study) -> dict[str, "pd.Series[Any]"]:
    """The frames of each row of the stimuli and of the exposure. Each file is read once."""
    read: dict[str, Floats] = {}
    frames = {}
    for name, rows in (("stimuli", study.stimuli), ("exposure", study.exposure)):
        if not len(rows):
            continue
        table = Table(study.tables[name].source, rows)
        paths = table.labels("features")
        for path in paths.cat.categories:
            try:
                if path not in read:
                    read[path] = _read_features(study.folder / path.replace("\\", "/"))
            except (ValueError, EOFError) as error:
                table.fail(paths == path, "features", str(error).rstrip("."))
            if (width := read[path].shape[1]) != (usual := next(iter(read.values())).shape[1]):
                problem = f"{{}} has {width} features a frame, the files before it {usual}"
                table.check(paths == path, "features", f"{problem}. Save one row per frame")
        frames[name] = pd.Series([read[path] for path in paths], rows.index, object)
    return frames


def _read_features(path: Path) -> Floats:
    frames = np.load(io.BytesIO(read_bytes(path)), allow_pickle=False)
    if np.ndim(frames) != 2 or not frames.size or not np.isfinite(frames).all():
        raise InputError(f"{path} must hold a frames x features array of finite numbers.")
    return np.ascontiguousarray(frames, np.float64)
