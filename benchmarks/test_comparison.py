import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.model_selection import GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, MinMaxScaler

import l2bench
from tests.oracles import praat


def nearey(sounds):
    logs = np.log(sounds[["f1", "f2"]])
    return logs.sub(
        logs.mean(axis=1).groupby(sounds["talker"]).transform("mean"), axis=0
    ).to_numpy()


CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()


def glue_script(study):
    """The same fits with Praat and scikit-learn, without our ceilings, intervals and tests.

    Praat gets each distinct tableau once, and 10 x 4,000 draws: ±0.005 at 95%.
    """
    x, stimuli = nearey(study.exposure), nearey(study.stimuli)
    y, labels = pd.factorize(study.exposure["category"], sort=True)
    knn = make_pipeline(MinMaxScaler(), KNeighborsClassifier(3, weights=lambda d: d**-2))
    predictions = {
        "nb": GaussianNB().fit(x, y).predict_proba(stimuli),
        "knn": knn.fit(x, y).predict_proba(stimuli),
    }
    bins = KBinsDiscretizer(10, encode="ordinal", strategy="uniform").fit(x)
    heard, asked = (
        bins.transform(sounds).astype(int) + np.array([0, 10]) for sounds in (x, stimuli)
    )
    pairs = pd.DataFrame(np.column_stack([heard, y])).value_counts().reset_index().to_numpy()
    distribution, predictions["ot"] = praat.pairs(pairs[:, :2], pairs[:, 2], pairs[:, 3]), 0
    for _ in range(10):
        grammar = praat.grammar(np.full((20, 8), 100.0), heard)
        praat.learn(grammar, distribution, 10_000)
        tester = praat.grammar(praat.rankings(grammar, (20, 8)), asked)
        predictions["ot"] += praat.probabilities(tester, asked, 4000) / 10

    trials = study.responses
    cell = trials["stimulus"].cat.codes.to_numpy(), labels.get_indexer(trials["response"])

    def log_p(point, p):
        sharp = p ** point[0]
        return np.log((1 - point[1]) * sharp / sharp.sum(axis=1, keepdims=True) + point[1] / 8)[
            cell
        ]

    scores = dict.fromkeys(predictions, 0)
    for train, test in GroupKFold(5).split(trials, groups=trials["listener"]):
        for name, p in predictions.items():
            best = minimize(
                lambda at, p=p, t=train: -log_p(at, p)[t].mean(),
                [0.5, 0.1],
                bounds=[(1e-3, 20), (1e-4, 1)],
            )
            scores[name] += log_p(best.x, p)[test].sum() / len(trials)
    return scores


def test_whole_comparison(race, mirror):
    name = "persson2025-synthetic"
    ours, answers = race(
        f"compare on {name}",
        lambda: l2bench.compare(name),
        {"Praat + scikit-learn": lambda: glue_script(l2bench.load_study(name))},
        100,
        peer_rounds=1,
    )
    scores, theirs = (
        ours.scores.set_index("learner")["log_likelihood"],
        answers["Praat + scikit-learn"],
    )
    # Sampled OT probabilities are 0 where ours are tiny, and a low sharpness makes those count.
    for learner, tolerance in (("nb", 0.005), ("knn", 0.005), ("ot", 0.06)):
        assert scores[learner] == pytest.approx(theirs[learner], abs=tolerance)


def test_default_command(race):
    def python(*arguments):
        return lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=True)

    peers = {"import pandas, scipy.stats": python("-c", "import pandas, scipy.stats")}
    done, _ = race(
        "the default command",
        python("-m", "l2bench", "compare", "--no-cache"),
        peers,
        1 / 3,
        rounds=4,
    )
    assert b"cutler2004" in done.stdout


def test_two_cores(race):
    """Whole commands, so starting the workers counts."""
    if len(CORES) < 2:
        pytest.skip("needs two cores")
    os.sched_setaffinity(0, CORES)
    command = [sys.executable, "-m", "l2bench", "develop", "--learners", "ot", "--no-cache"]
    command += ["--set", "ot.replications=100000", "--set", "ot.chews=60", "--format", "csv"]

    def sweep(jobs):
        return subprocess.run([*command, "--jobs", jobs], capture_output=True, check=True).stdout

    ours, answers = race(
        "a long sweep, --jobs 2",
        lambda: sweep("2"),
        {"--jobs 1": lambda: sweep("1")},
        1.7,
        rounds=1,
    )
    assert ours == answers["--jobs 1"]
