"""US English listeners identify natural and synthesised h-vowel-d words."""

import numpy as np
import pandas as pd

from l2bench import Study, fetch, make_study

ROOT = "hlplab/USEnglish-formant-normalization/6a219d875c85bb76f7f6f048fc0e747d2e2d67a3/data"
TRIALS = (
    f"{ROOT}/experiment-data/Experiment-1a-1b-after-exclusions.csv",
    "8828f1c48e04330ed728fc1923bfb8cc75bf31b4ad2710c88116d13436cb5f60",
)
TOKENS = (
    f"{ROOT}/phonetic vowel statistics/Xie_Jaeger_2020_L1_vowels_statistics_allTimepoints.csv",
    "d0097adc70309b9e3b3d85d2fd9fde11e7197832940d683d4fcb8dfb1268e4d4",
)
MEASURES = ["F0", "F1", "F2", "F3", "Duration"]
# She spoke the natural stimuli, so her tokens stay out of the exposure.
TALKER = "E2"


def _tokens() -> pd.DataFrame:
    """The geometric mean over the middle of each vowel."""
    points = pd.read_csv(fetch(*TOKENS), encoding="utf-8")
    points = points[points["Location"].isin([35, 50, 65])].set_index(
        ["Talker", "Vowel", "Token", "Trial"]
    )
    tokens = (
        points[MEASURES]
        .apply(np.log)
        .groupby(level=[0, 1, 2, 3])
        .mean()
        .apply(np.exp)
        .reset_index()
    )
    return tokens[["Talker", *MEASURES]].assign(
        category=tokens["Vowel"].str.strip("[]"), language="en"
    )


def study(kind: str) -> Study:
    columns = {
        "ParticipantID": "listener",
        "Trial": "trial",
        "Item.Filename": "stimulus",
        "Response.Vowel": "response",
        "Item.CorrectResponse.Vowel": "category",
    }
    trials = pd.read_csv(
        fetch(*TRIALS),
        encoding="utf-8",
        usecols=["Experiment", *columns, *MEASURES],
        dtype={"Item.CorrectResponse.Vowel": str},
    )
    experiment = "Experiment 1a" if kind == "natural" else "Experiment 1b"
    trials = trials[trials["Experiment"].str.startswith(experiment)].rename(columns=columns)
    stimuli = trials.drop_duplicates("stimulus")[["stimulus", "category", *MEASURES]]
    tokens = _tokens()
    # Both sets span the vowel space, and they are all that listeners heard of this voice.
    hers = stimuli[MEASURES]
    voice = {"mean": hers.mean(), "sd": hers.std(ddof=0), "logmean": hers.apply(np.log).mean()}
    settings = {
        "name": f"persson2025-{kind}",
        "description": f"US English listeners identify {kind} vowels.",
        "citation": "Persson, Barreda & Jaeger (2025), JASA. Exposure: Xie & Jaeger (2020).",
        "licence": "None stated; the data are fetched from their authors' repository.",
        "cues": ["f1", "f2"],
        "units": {"duration": "s"},
        "normalise": "nearey",
        "options": sorted(set(tokens["category"])),
        "groups": {"native": {"l1": "en"}},
    }
    return make_study(
        settings,
        stimuli=stimuli.assign(talker=TALKER, category=stimuli["category"].str.strip("[]")),
        responses=trials[["trial", "stimulus"]].assign(
            listener=pd.factorize(trials["listener"])[0] + 1,
            response=trials["response"].str.strip("[]"),
        ),
        exposure=tokens[tokens["Talker"] != TALKER],
        talkers=pd.DataFrame(
            [
                {"talker": TALKER}
                | {f"{c}_{name}": v[c] for name, v in voice.items() for c in MEASURES}
            ]
        ),
    )
