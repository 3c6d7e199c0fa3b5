"""Praat, through parselmouth, on the same cue-constraint grammars as ours."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import parselmouth
from parselmouth.praat import call


def read(text):
    with TemporaryDirectory() as folder:
        path = Path(folder) / "object.txt"
        path.write_text(text, encoding="utf-8")
        return parselmouth.read(str(path))


def written(thing):
    with TemporaryDirectory() as folder:
        path = Path(folder) / "object.txt"
        thing.save(str(path), "TEXT")
        return path.read_text()


def name(rows):
    return "in" + "_".join(map(str, rows))


def grammar(rankings, inputs):
    """An OTGrammar from steps x categories rankings, with a tableau for each distinct input."""
    categories = rankings.shape[1]
    inputs = np.unique(inputs, axis=0)
    lines = ['File type = "ooTextFile"', 'Object class = "OTGrammar 2"', "<OptimalityTheory>", "0"]
    lines += [str(rankings.size)]
    lines += [f'"c{i}" {r!r} {r!r} 1' for i, r in enumerate(rankings.ravel().tolist())]
    lines += ["0", str(len(inputs))]
    for rows in inputs:
        lines.append(f'"{name(rows)}" {categories}')
        for category in range(categories):
            marks = ["0"] * rankings.size
            for row in rows:
                marks[row * categories + category] = "1"
            lines.append(f'"out{category}" {" ".join(marks)}')
    return read("\n".join(lines) + "\n")


def pairs(inputs, outputs, weights):
    lines = ['File type = "ooTextFile"', 'Object class = "PairDistribution"', str(len(inputs))]
    lines += [f'"{name(i)}" "out{o}" {w}' for i, o, w in zip(inputs, outputs, weights, strict=True)]
    return read("\n".join(lines) + "\n")


def learn(grammar, pairs, replications, chews=1, plasticities=4, decrement=0.464, noise=2.0):
    call(
        [grammar, pairs], "Learn...", noise, "Symmetric all", 1.0, replications, decrement,
        plasticities, 0.1, "yes", chews,
    )  # fmt: skip


def rankings(grammar, shape):
    values = [call(grammar, "Get ranking value...", i + 1) for i in range(shape[0] * shape[1])]
    return np.reshape(values, shape)


def probabilities(grammar, inputs, draws, noise=2.0):
    """Praat's output distributions, for each of the inputs."""
    table = call(grammar, "To output Distributions...", draws, noise)
    distinct, which = np.unique(inputs, axis=0, return_inverse=True)
    counts = call(table, "To Matrix").values
    return counts.reshape(len(distinct), -1)[which.ravel()] / draws


def seed(value):
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably ({value})")
