"""A million trials on 1,000 stimuli, beside a bare `pandas.read_csv` of the same file."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import l2bench
from tests import simulated

LABELS = {"plain": list("ieau"), "IPA and reaction times": list("ɪɛæʊ")}


@pytest.fixture(scope="module", params=LABELS)
def trials(request, tmp_path_factory):
    sounds, rng = simulated.stimuli(1000), np.random.default_rng(0)
    p = simulated.posterior(sounds, sharpness=0.5, lapse=0.05)
    table = simulated.responses(sounds, p, LABELS[request.param], listeners=200, repeats=5)
    table = table.merge(sounds)[["listener", "f1", "f2", "response"]]
    table = table.sample(frac=1, random_state=0).sort_values("listener", kind="stable")
    if request.param != "plain":
        table["rt"] = rng.lognormal(0, 0.3, len(table)).round(6)
    path = tmp_path_factory.mktemp("reading") / "trials.csv"
    table.to_csv(path, index=False)
    return request.param, path


def test_reading(race, trials):
    kind, path = trials
    study, answers = race(
        f"reading 1,000,000 trials, {kind}",
        lambda: l2bench.load_study(path),
        {"pandas.read_csv": lambda: pd.read_csv(path)},
        1 / 2,
    )
    bare = answers["pandas.read_csv"]
    cues = study.stimuli.set_index("stimulus").loc[study.responses["stimulus"], ["f1", "f2"]]
    assert np.array_equal(cues, bare[["f1", "f2"]])
    assert list(study.responses["response"]) == list(bare["response"])


def test_comparing(race, trials):
    kind, path = trials
    result, _ = race(
        f"compare nb on 1,000,000 trials, {kind}",
        lambda: l2bench.compare(path, "nb"),
        {"pandas.read_csv": lambda: pd.read_csv(path)},
        1 / 10,
        rounds=3,
    )
    assert simulated.row(result, "nb").explained > 0.9


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_comparing_fits_in_a_gigabyte(trials, record_property):
    script = (
        "import sys, l2bench; l2bench.compare(sys.argv[1], 'nb'); "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peak = 1024 * int(subprocess.check_output([sys.executable, "-c", script, trials[1]]))
    record_property("peak_bytes", peak)
    print(f"peak memory: {peak / 1e6:.0f} MB")
    assert peak < 1e9
