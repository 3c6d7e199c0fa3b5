"""Small studies of simulated listeners, whose truth is known."""

import json

import numpy as np
import pandas as pd
from scipy.special import softmax

import l2bench

VOWELS = {"i": (300, 2300), "e": (450, 2000), "a": (750, 1400), "u": (330, 900)}
SD = np.array([60.0, 220.0])


def tokens(means=VOWELS, n=60, language="xx", seed=0):
    rng = np.random.default_rng(seed)
    x = np.concatenate([np.array(mean) + SD * rng.normal(size=(n, 2)) for mean in means.values()])
    labels = np.repeat(list(means), n)
    return pd.DataFrame({"language": language, "category": labels, "f1": x[:, 0], "f2": x[:, 1]})


def stimuli(n=40, seed=1):
    rng = np.random.default_rng(seed)
    ids = [f"s{i:03}" for i in range(n)]
    f1, f2 = rng.uniform(250, 800, n).round(1), rng.uniform(800, 2400, n).round(1)
    return pd.DataFrame({"stimulus": ids, "f1": f1, "f2": f2})


def posterior(sounds, means=VOWELS, sharpness=1.0, lapse=0.0):
    gaps = (sounds[["f1", "f2"]].to_numpy()[:, None] - np.array(list(means.values()))) / SD
    p = softmax(-0.5 * sharpness * (gaps**2).sum(axis=2), axis=1)
    return (1 - lapse) * p + lapse / len(means)


def responses(
    sounds, p, labels=VOWELS, listeners=12, repeats=2, group="native", seed=2, prefix="L"
):
    rng = np.random.default_rng(seed)
    who, which, _ = np.indices((listeners, len(sounds), repeats)).reshape(3, -1)
    chosen = (rng.random(len(who))[:, None] > np.cumsum(p, axis=1)[which, :-1]).sum(axis=1)
    return pd.DataFrame(
        {
            "group": group,
            "listener": np.array([f"{prefix}{i:03}" for i in range(listeners)])[who],
            "stimulus": sounds["stimulus"].to_numpy()[which],
            "response": np.array(list(labels))[chosen],
        }
    )


def settings(**changes):
    groups = {"native": {"l1": "xx"}}
    return {"name": "toy", "cues": ["f1", "f2"], "simulated": True, "groups": groups} | changes


def tables(sharpness=0.5, lapse=0.05, n=40, **arguments):
    sounds = stimuli(n)
    p = posterior(sounds, sharpness=sharpness, lapse=lapse)
    return {"stimuli": sounds, "responses": responses(sounds, p, **arguments), "exposure": tokens()}


def study(**arguments):
    return l2bench.make_study(settings(), **tables(**arguments))


def one_table(**arguments):
    parts = tables(**arguments)
    return parts["responses"].merge(parts["stimuli"])[["listener", "f1", "f2", "response"]]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def write(folder, config=None, **frames):
    folder.mkdir(exist_ok=True)
    lines = [f"{key} = {toml(value)}\n" for key, value in (config or settings()).items()]
    (folder / "study.toml").write_text("".join(lines), encoding="utf-8")
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return folder


def row(result, learner, group=None):
    scores = result.scores[result.scores["learner"] == learner]
    (found,) = (scores if group is None else scores[scores["group"] == group]).itertuples()
    return found


class Truth:
    """The process behind `posterior`, as a learner that ignores its exposure."""

    def fit(self, X, y):
        self.classes_ = np.array(list(VOWELS))
        return self

    def predict_proba(self, X):
        return posterior(pd.DataFrame(X, columns=["f1", "f2"]))


class Deaf:
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.full((len(X), len(self.classes_)), 1 / len(self.classes_))
