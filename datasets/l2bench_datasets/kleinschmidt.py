"""English listeners shift their /b/-/p/ boundary toward the VOTs that they hear, without labels."""

import warnings

import numpy as np
import pandas as pd
import rdata
from scipy.special import ndtri

from l2bench import Study, fetch, make_study

ROOT = "kleinschmidt/phonetic-sup-unsup/5c51177e61d7be67942a0657d6ce22b60956aab4/data"
HASHES = {
    "supunsup_clean": "209ee5c6070a73477fa0319cce6b3c66343fcfa6f805475cb928c4823b923733",
    "prior_stats": "f7fd9243c3e6f0c14cc9f7267bfbff30779bc0356a3965575d7da850fb0e929d",
}
TOKENS = 10_000  # of each English category, as many as Van Balen et al. (2007) give an adult


def _table(name: str) -> pd.DataFrame:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Missing constructor")  # a tibble is a data frame
        table: pd.DataFrame = rdata.read_rda(fetch(f"{ROOT}/{name}.rda", HASHES[name]))[name]
    return table


def _english() -> pd.DataFrame:
    """Evenly spaced quantiles, so that no seed shapes the study."""
    priors, z = _table("prior_stats"), ndtri((np.arange(TOKENS) + 0.5) / TOKENS)
    return pd.concat(
        [
            pd.DataFrame({"category": row["category"], "vot": row["mean"] + row["sd"] * z})
            for row in priors[priors["source"] == "kronrod2012"].to_dict("records")
        ],
        ignore_index=True,
    ).assign(language="en")


def study() -> Study:
    """The unsupervised listeners. Every trial is a test first, and training after that."""
    trials = _table("supunsup_clean")
    trials = trials[trials["supCond"] == "unsupervised"]
    modes, vot = trials["bvotCond"].astype(str).astype(int), trials["vot"].astype(int)
    groups = {mode: f"b at {mode} ms" for mode in sorted(modes.unique())}
    settings = {
        "name": "kleinschmidt-vot",
        "description": "English listeners label 222 words with /b/ or /p/, whose VOTs are bimodal.",
        "citation": "Kleinschmidt, R package supunsup 0.2.0, with its English categories "
        "(kronrod2012).",
        "licence": "MIT",
        "cues": ["vot"],
        "units": {"vot": "ms"},
        "options": ["b", "p"],
        "groups": {name: {"l1": "en"} for name in groups.values()},
    }
    responses = {
        "group": modes.map(groups),
        "listener": pd.factorize(trials["subject"])[0] + 1,
        "trial": trials["trial"].astype(int),
        "phase": "training",
        "stimulus": vot,
        "response": trials["respP"].map({0: "b", 1: "p"}),
    }
    return make_study(
        settings,
        stimuli=pd.DataFrame({"stimulus": np.unique(vot), "vot": np.unique(vot)}),
        responses=pd.DataFrame(responses).reset_index(drop=True),
        exposure=_english(),
    )
