"""Van Balen, Van Leussen & Schuch (2007): Dutch and German listeners learn /ɛ/-/æ/ without labels."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from l2bench import Claim, InputError, Replay, make_learner, plots
from l2bench_datasets.inventories import LOG_SD, figures

if TYPE_CHECKING:
    from matplotlib.figure import Figure

L1 = {"Dutch": (583, 795), "German": (486, 674)}
PROTOTYPES = np.array([620.0, 840.0])  # of /ɛ/ and /æ/
STEP = 44
TRAINING = np.repeat(576.0 + STEP * np.arange(8), [8, 32, 16, 8, 8, 16, 32, 8])
# Each model's learner and settings, and the tokens and SD of each of its L1 vowels.
MODELS: dict[str, tuple[str, dict[str, Any], int, int]] = {
    "tdke": ("tdke", {}, 10_000, 45),
    "ot-warp": ("ot-warp", {"low": 300, "high": 1100}, 5_000, 45),
    "som": ("som", {}, 250, 30),
    "batch som": ("som", {"mode": "batch"}, 250, 30),
}
PHASES = ("before", "after")
DESCRIPTION = (
    "Simulated listeners learn two native vowels on F1, hear the 128 training sounds, and say which "
    "prototype each of 24 test sounds is like. The paper's test sounds are lost: each listener gets "
    "stand-ins by three men and three women, spread around the prototypes with the gender ratio of "
    "Hillenbrand et al. (1995). The training frequencies are assumed, and ot-warp is our reading."
)


@dataclass(frozen=True)
class Pupil:
    model: str
    language: str
    stages: dict[str, Any]  # the learner in each phase
    sounds: dict[str, NDArray[np.float64]]  # by normalisation: 12 of /ɛ/, then 12 of /æ/

    def rows(self) -> Iterator[dict[str, Any]]:
        for phase, learner in self.stages.items():
            about: dict[str, Any] = {"model": self.model, "L1": self.language, "phase": phase}
            if hasattr(learner, "peaks_"):
                moved = abs(learner.peaks_ - self.stages["before"].peaks_.T).min(axis=1)
                about |= {"categories": len(moved), "new": (moved > STEP).sum()}
            if hasattr(learner, "u_matrix_"):
                about["contrast"] = learner.u_matrix_.max() / learner.u_matrix_.mean()
            for voices, x in self.sounds.items():
                to_e, to_ae = (learner.dissimilarity(x, np.full_like(x, p)) for p in PROTOTYPES)
                ae = (np.sign((to_e - to_ae).round(6)) + 1) / 2  # a tie is a guess
                correct = np.mean(np.where(np.arange(len(x)) < len(x) / 2, 1 - ae, ae))
                yield about | {"voices": voices, "correct": correct, "ae": ae.mean()}


def _test_sounds(rng: np.random.Generator) -> dict[str, NDArray[np.float64]]:
    """The prototypes were the average of all talkers."""
    table = figures("hillenbrand1995", cue="f1")
    f1 = table[table["category"].isin(["ɛ", "æ"])].groupby("talkers")["mean"].mean()
    voice = f1[["men", "women"]].to_numpy() / f1[["men", "women"]].mean()
    x = np.outer(PROTOTYPES, voice)[..., None] * rng.lognormal(0, LOG_SD["f1"], (2, 2, 6))
    scaled = x * [[1], [x[:, 0].mean() / x[:, 1].mean()]]
    return {"as spoken": x.reshape(-1, 1), "normalised": scaled.reshape(-1, 1)}


def _pupil(model: str, language: str, rng: np.random.Generator) -> Pupil:
    name, settings, tokens, sd = MODELS[model]
    sounds, training = _test_sounds(rng), rng.permutation(TRAINING)[:, None]
    seed: dict[str, Any] = {"random_state": int(rng.integers(2**32))} if name == "ot-warp" else {}
    native = rng.permutation(rng.normal(L1[language], sd, (tokens, 2)).ravel())
    before = make_learner(name, **settings, **seed).fit(native[:, None])
    stages = dict(zip(PHASES, (before, deepcopy(before).partial_fit(training)), strict=True))
    return Pupil(model, language, stages, sounds)


def replay(study: object, seed: int = 0, simulated_listeners: int = 10, **_: Any) -> Replay:
    if study is not None:
        raise InputError("This replay has its own design. Use compare on your study.")
    pupils = [
        _pupil(model, language, np.random.default_rng([seed % 2**32, i]))
        for model in MODELS
        for language in L1
        for i in range(simulated_listeners)
    ]
    rows = pd.DataFrame([row for pupil in pupils for row in pupil.rows()])

    def table(measure: str, *by: str, how: str = "mean") -> pd.DataFrame:
        cells = rows.groupby(["model", "L1", *by, "phase"], sort=False)[measure].agg(how)
        return cells.unstack()[list(PHASES)].dropna().astype(float)

    correct, ae = table("correct", "voices"), table("ae", "voices")
    test = correct.join(ae.add_prefix("æ "))
    counts = [table("categories", how=how) for how in ("min", "max")]
    exhibits = {
        "test": ("Simulated listeners: share correct, and share answered /æ/", test.reset_index()),
        "categories": ("Mean number of categories", table("categories").reset_index()),
        "listeners": ("", rows.assign(simulated=True)),
    }
    claims = _claims(correct, ae, table("contrast"), table("new"), *counts)
    firsts = {(pupil.model, pupil.language): pupil.stages for pupil in reversed(pupils)}
    title = "Van Balen, Van Leussen & Schuch (2007), on simulated listeners"
    return Replay.of(
        "vanbalen2007", title, DESCRIPTION, claims, exhibits, partial(_figures, firsts)
    )


def _claims(*tables: Any) -> list[Claim]:
    """A change of under one test sound in 24 counts as none."""
    correct, ae, contrast, new, fewest, most = tables
    gain, one = correct["after"] - correct["before"], 1 / 24
    dutch, german = (gain["tdke", language, "as spoken"] for language in L1)
    favour = ae.loc["tdke"].xs("as spoken", level="voices")
    by_voices = correct.loc["ot-warp"].unstack("voices").swaplevel(axis=1)
    normalising = (by_voices["normalised"] - by_voices["as spoken"]).to_numpy()
    ridge, batch = contrast.loc["som"], new.loc["batch som", "after"]
    low, high = fewest.loc["batch som", "after"], most.loc["batch som", "after"]
    return [
        Claim(
            "TDKE improves a little for Dutch, and much for German.",
            f"{dutch:+.2f} and {german:+.2f} correct",
            bool(0 < dutch < german and german >= one),
        ),
        Claim(
            "TDKE favours /æ/.",
            f"{favour.min(axis=None):.2f} to {favour.max(axis=None):.2f} of its answers",
            bool((favour > 0.5).all(axis=None)),
        ),
        Claim(
            "Before training, German TDKE answers only /æ/.",
            f"{favour.loc['German', 'before']:.2f} of its answers",
            bool(favour.loc["German", "before"] > 1 - one),
        ),
        Claim(
            "OT does not improve, with or without gender normalisation.",
            f"at most {gain['ot-warp'].max():+.2f} correct",
            bool(gain["ot-warp"].max() < one),
        ),
        Claim(
            "Gender normalisation makes no difference to OT.",
            f"{normalising.mean():+.3f} correct, where one test sound is {one:.3f}",
            bool(abs(normalising).max() < one),
        ),
        Claim(
            "Training blurs the sequential map.",
            f"its U-matrix peaks at {ridge['before'].mean():.1f} times its mean before, and "
            f"{ridge['after'].mean():.1f} after",
            bool((ridge["after"] < ridge["before"]).all()),
        ),
        Claim(
            "The batch map forms new clusters, whose number is unstable.",
            f"{low.min():.0f} to {high.max():.0f} clusters after training, of which "
            f"{batch.mean():.1f} lie over {STEP} Hz from an old one",
            bool((high > low).any() and (batch >= 0.5).all()),
        ),
    ]


def _figures(stages: dict[tuple[str, str], dict[str, Any]]) -> "dict[str, Figure]":
    drawn = {}
    for (model, language), own in sorted(stages.items()):
        kind = {"tdke": "density", "ot-warp": "warping"}.get(model, "map")
        title = f"{model}: a simulated {language} listener"
        drawn[f"{model} {language}"] = plots.inside_figure(kind, own, ["F1 (Hz)"], title)
    trained = {"": stages["tdke", "Dutch"]["after"]}
    return drawn | {"memory": plots.inside_figure("weights", trained, [], "tdke: memory weights")}
