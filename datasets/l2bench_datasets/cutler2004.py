"""Dutch and American listeners identify American English vowels in babble."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from l2bench import Study, make_study
from l2bench_datasets.inventories import SECOND_HAND, UNITS, english, figures

CUES = ["f1", "f2", "duration"]
MEASURES = [*CUES, "f3", "f0"]
STAND_INS = 64


def _stand_ins(vowels: pd.DataFrame) -> pd.DataFrame:
    """Evenly spread log-normal tokens of each vowel: a lattice, so no seed shapes the study."""
    lattice = (np.outer(np.arange(STAND_INS), [1, 11, 27, 19, 15]) % STAND_INS + 0.5) / STAND_INS
    mean = vowels[MEASURES].to_numpy()[:, None]
    variance = np.log1p((vowels[[f"{cue}_sd" for cue in MEASURES]].to_numpy()[:, None] / mean) ** 2)
    tokens = mean * np.exp(np.sqrt(variance) * ndtri(lattice) - variance / 2)
    labels = vowels["category"].to_numpy().repeat(STAND_INS)
    return pd.DataFrame(tokens.reshape(-1, len(MEASURES)), columns=MEASURES).assign(
        stimulus=labels, category=labels
    )


def study() -> Study:
    """VC and CV syllables are pooled. The three vowels without published formants are left out."""
    vowels = english("women").table
    labels = list(vowels["category"])
    counts = figures("cutler2004_counts")
    responses = counts[counts["stimulus"].isin(labels)].melt(
        ["group", "syllable", "stimulus"], labels, "response", "count"
    )
    settings = {
        "name": "cutler2004",
        "description": "16 Dutch and 16 American listeners identify English vowels in babble.",
        "citation": "Cutler, Weber, Smits & Cooper (2004), JASA 116, 3668-3678, Tables III, IV, "
        f"VII and VIII. {SECOND_HAND}",
        "cues": CUES,
        "units": UNITS,
        "normalise": "centre",
        "options": labels,
        "languages": {"en": {"inventory": "en"}, "nl": {"inventory": "nl"}},
        "groups": {"dutch": {"l1": "nl", "l2": "en"}, "american": {"l1": "en"}},
        "counterparts": [["nl:e", "en:eɪ"], ["nl:o", "en:oʊ"]],
    }
    return make_study(settings, stimuli=_stand_ins(vowels), responses=responses)
