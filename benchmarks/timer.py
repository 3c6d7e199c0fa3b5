"""Times the workloads named on stdin, on the build of l2bench in the given folder.

It uses only public names, and the working tree's workloads, so that any two builds compare.
"""

import json
import runpy
import sys
from functools import cache, partial
from pathlib import Path
from time import perf_counter

import l2bench

SHAPES = runpy.run_path(Path(__file__).parents[1] / "l2bench/authoring/workloads.py")["WORKLOADS"]
LEARNERS = {
    "knn": ["tiny", "grid", "duplicated", "10-cues", "39-cues", "large"],
    "nb": ["tiny", "grid", "200-categories", "large"],
    "ot": ["tiny", "grid", "200-categories", "10-cues"],
    "ideal": ["vowels", "10-cues"],
    "exemplar": ["vowels"],
    "maxent": ["vowels"],
    "parzen": ["vowels", "one-cue"],
    "tdke": ["one-cue"],
    "som": ["vowels", "one-cue"],
}


@cache
def data(shape):
    return SHAPES[shape]()


def fit_and_predict(learner, shape):
    x, y, queries = data(shape)
    learner = l2bench.make_learner(learner)
    learner.fit(x, y)
    learner.predict_proba(queries)


def exists(learner):
    try:
        return l2bench.make_learner(learner) is not None
    except l2bench.InputError:
        return False


def fastest(work):
    best, start = float("inf"), perf_counter()
    while perf_counter() - start < 0.03:
        before = perf_counter()
        work()
        best = min(best, perf_counter() - before)
    return best


if __name__ == "__main__":
    assert Path(l2bench.__file__).is_relative_to(sys.argv[1]), l2bench.__file__
    works = {
        f"{learner} {shape}": partial(fit_and_predict, learner, shape)
        for learner, shapes in LEARNERS.items()
        if exists(learner)
        for shape in shapes
    }
    works["compare cutler2004"] = lambda: l2bench.compare("cutler2004", "nb", simulated_listeners=2)
    print(json.dumps(list(works)), flush=True)
    for line in sys.stdin:
        print(fastest(works[line.strip()]), flush=True)
