"""Twenty American listeners identify the vowels of 139 men, women and children."""

import re

import numpy as np
import pandas as pd

from l2bench import Study, fetch, make_study

ROOT = "kleinschmidt/hdp-bayes-vowels/0787a1ab4007217f0ad2a756e0d1c4385f676fd2/hillenbrand-data"
TOKENS = f"{ROOT}/vowdata.dat", "05a4a69e2c6b0f444077245b1427d12bc86f8d7a32ae7a4b63f7e06e5712e4b1"
VOTES = f"{ROOT}/iddata.dat", "52f48f4a951941d486c7b59afbe57a6f4fb5b3f0bbcd9cace8080d3da20d1856"
# In the order of the columns of votes.
CODES = "iy ih ei eh ae ah aw oa oo uw uh er".split()
VOWELS = "i ɪ eɪ ɛ æ ɑ ɔ oʊ ʊ u ʌ ɝ".split()
TIMES = ("", "_20", "_50", "_80")  # the steady state, and percentages of the duration
MEASURES = ["duration", "f0", "f1", "f2", "f3", "f4"] + [
    f"f{n}{time}" for time in TIMES[1:] for n in (1, 2, 3)
]


def _table(file: tuple[str, str], columns: list[str]) -> pd.DataFrame:
    """The lines that start with a token's name, such as m01ae."""
    lines = re.findall(r"(?m)^[mwbg]\d\d[a-z]{2}\b.*", fetch(*file).read_text("ascii"))
    cells = [line.split()[: len(columns) + 1] for line in lines]
    return pd.DataFrame([c[1:] for c in cells], [c[0][:5] for c in cells], columns).astype(float)


def _tokens() -> pd.DataFrame:
    """A formant that was not measurable is the mean of that token's other times.

    Three tokens have no F2 at all, and are left out; 25 without F3 get their talker's mean.
    """
    tokens = _table(TOKENS, MEASURES).drop(columns="f4").replace(0, np.nan)
    for n in (1, 2, 3):
        track = [f"f{n}{time}" for time in TIMES]
        tokens[track] = tokens[track].T.fillna(tokens[track].mean(axis=1)).T
    tokens = tokens.dropna(subset="f2")
    tokens = tokens.fillna(tokens.groupby(tokens.index.str[:3]).transform("mean"))
    vowel = tokens.index.str[3:].map(dict(zip(CODES, VOWELS, strict=True)))
    return tokens.assign(talker=tokens.index.str[:3], category=vowel)


def study() -> Study:
    tokens, votes = _tokens(), _table(VOTES, ["percent", *VOWELS])[VOWELS]
    votes = votes.loc[tokens.index]
    responses = votes.melt(var_name="response", value_name="count", ignore_index=False)
    settings = {
        "name": "hillenbrand1995",
        "description": "20 American listeners identify the vowels of 139 talkers.",
        "citation": "Hillenbrand, Getty, Clark & Wheeler (1995), JASA 97, 3099-3111.",
        "licence": "None stated; the data are fetched from a public copy.",
        "cues": ["f1_20", "f2_20", "f1_80", "f2_80", "duration"],
        "units": {"duration": "ms"},
        "normalise": "nearey",
        "options": VOWELS,
        "groups": {"native": {"l1": "en"}},
    }
    return make_study(
        settings,
        stimuli=tokens.reset_index(names="stimulus"),
        responses=responses.reset_index(names="stimulus").assign(group="native"),
        exposure=tokens.reset_index(drop=True).assign(language="en"),
    )
