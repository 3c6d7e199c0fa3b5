"""Weiand & Kastelein's 339 stimuli, with simulated listeners in place of their unpublished ones."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from l2bench import Study, make_study
from l2bench_datasets.inventories import dutch, portuguese, spanish

CUES = ["f1", "f2", "duration"]
CITATION = "Weiand & Kastelein (2006), whose listeners are replaced by simulated ones."
NATIVES = {"dutch": "nl", "spanish": "es", "portuguese": "pt"}
LISTENERS = 20  # a group
# The paper's Table 6, as counts.
TABLE = {
    "a": {"ɑ": 14, "a": 2, "ɛ": 1},
    "e": {"ɛ": 8, "e": 2, "i": 1, "ø": 1},
    "i": {"e": 1, "ɪ": 8, "i": 2, "y": 1},
    "o": {"ɔ": 11, "o": 3, "u": 1, "ʏ": 1},
    "u": {"ø": 1, "u": 2, "ʏ": 9, "y": 2},
}
# In ERB: the SD of a listener's own prototypes, and of the noise on each percept.
JITTER, NOISE = 0.3, 0.7
PROFICIENCY = {"beginners": (0.0, 0.3), "advanced": (0.5, 0.9)}


def _erb(hertz: Any) -> Any:
    return 11.17 * np.log((hertz + 312) / (hertz + 14680)) + 43


def _steps(low: float, high: float, count: int) -> NDArray[np.float64]:
    ratio = np.exp((np.linspace(_erb(low), _erb(high), count) - 43) / 11.17)
    return np.asarray((14680 * ratio - 312) / (1 - ratio)).round(1)


def stimuli() -> pd.DataFrame:
    axes: list[Any] = [_steps(240, 900, 14), _steps(580, 2700, 10), [100, 141.42, 200]]
    grid: pd.DataFrame = pd.MultiIndex.from_product(axes, names=CUES).to_frame(index=False)
    grid = grid[grid["f2"] > grid["f1"] + 250].reset_index(drop=True)
    return grid.assign(stimulus=[f"s{i + 1:03}" for i in range(len(grid))])


def _perceptual(table: pd.DataFrame) -> NDArray[np.float64]:
    """ERB, ERB, and a log duration on which a doubling is two ERB."""
    return np.column_stack([_erb(table["f1"]), _erb(table["f2"]), 2 * np.log2(table["duration"])])


def _listen(
    prototypes: NDArray[np.float64], length: float, rng: np.random.Generator
) -> NDArray[np.intp]:
    """The prototype nearest to each noisy percept. `length` is how much duration counts."""
    sounds = _perceptual(stimuli())
    gaps = rng.normal(sounds, NOISE)[:, None] - rng.normal(prototypes, JITTER)
    return np.asarray(np.linalg.norm(gaps * [1, 1, length], axis=2).argmin(axis=1))


def parts() -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """The exposure is the answers of other simulated natives than those who are scored.

    A learner's Dutch prototypes lie between the nearest Spanish vowels and the true ones.
    """
    rng, sounds = np.random.default_rng(2006), stimuli()
    tables = {
        "nl": dutch("women", "north"),
        "es": spanish("women", "madrid"),
        "pt": portuguese("women"),
    }
    labels = {code: inventory.table["category"].to_numpy() for code, inventory in tables.items()}
    places = {code: _perceptual(inventory.table) for code, inventory in tables.items()}
    nearest = np.linalg.norm((places["nl"][:, None] - places["es"])[..., :2], axis=2).argmin(axis=1)
    exposure, responses, listeners = [], [], []
    for i in range(LISTENERS):
        for group, code in NATIVES.items():
            teacher, pupil = (labels[code][_listen(places[code], code == "nl", rng)] for _ in "ab")
            exposure.append(sounds[CUES].assign(language=code, category=teacher))
            responses.append(
                sounds.assign(group=group, listener=f"{group} {i + 1}", response=pupil)
            )
        for group, span in PROFICIENCY.items():
            skill, name = rng.uniform(*span), f"{group} {i + 1}"
            own = skill * places["nl"] + (1 - skill) * places["es"][nearest]
            said = labels["nl"][_listen(own, skill, rng)]
            responses.append(sounds.assign(group=group, listener=name, response=said))
            listeners.append({"listener": name, "proficiency": round(skill, 3)})
    groups: dict[str, Any] = {
        group: {"l1": code, "options": list(labels[code])} for group, code in NATIVES.items()
    }
    groups |= {g: {"l1": "es", "l2": "nl", "options": list(labels["nl"])} for g in PROFICIENCY}
    settings = {
        "name": "weiand2006",
        "description": "Each simulated listener takes the prototype nearest to a noisy percept.",
        "citation": " ".join([CITATION, *(inventory.citation for inventory in tables.values())]),
        "simulated": True,
        "cues": CUES,
        "units": {"duration": "ms"},
        "groups": groups,
        "mappings": {f"es:{a}": {f"nl:{b}": n for b, n in row.items()} for a, row in TABLE.items()},
    }
    return settings, {
        "stimuli": sounds,
        "responses": pd.concat(responses, ignore_index=True).drop(columns=CUES),
        "exposure": pd.concat(exposure).value_counts(sort=False).reset_index(),
        "listeners": pd.DataFrame(listeners),
    }


def study() -> Study:
    settings, tables = parts()
    return make_study(settings, **tables)
