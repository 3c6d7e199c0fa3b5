"""Ten times the usual size. Here the "peer" is l2bench at the usual size, times ten."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import l2bench
from l2bench.authoring.workloads import clouds
from tests import simulated

USUAL = {"listeners": 30, "stimuli": 300, "tokens": 1200, "categories": 12, "cues": 3}


def study(listeners, stimuli, tokens, categories, cues):
    x, y, queries = clouds(tokens, stimuli, cues, categories, spread=0.3 * cues**0.5)
    names, labels = [f"c{i}" for i in range(cues)], np.arange(categories).astype(str)
    sounds = pd.DataFrame(queries, columns=names).assign(stimulus=np.arange(stimuli))
    p = l2bench.make_learner("nb").fit(x, y).predict_proba(queries)
    return l2bench.make_study(
        simulated.settings(cues=names, options=labels.tolist()),
        stimuli=sounds,
        responses=simulated.responses(sounds, p, labels, listeners, repeats=1),
        exposure=pd.DataFrame(x, columns=names).assign(language="xx", category=y),
    )


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("dimension", USUAL)
def test_ten_times(race, dimension):
    usual, large = study(**USUAL), study(**USUAL | {dimension: 10 * USUAL[dimension]})
    before, after = (peak_memory(lambda s=s: l2bench.compare(s)) for s in (usual, large))
    race(
        f"compare, 10x the {dimension} ({after / before:.1f}x the memory)",
        lambda: l2bench.compare(large),
        {"the usual size, 10 times": lambda: l2bench.compare(usual)},
        1,
        scale=10,
        rounds=3,
    )
    assert after < 11 * before
