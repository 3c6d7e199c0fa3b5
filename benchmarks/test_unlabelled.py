from itertools import count

import numpy as np
import pytest
from KDEpy import FFTKDE
from minisom import MiniSom
from scipy.stats import gaussian_kde

from l2bench import make_learner
from l2bench.authoring.workloads import clouds


def test_parzen(race):
    x, _, queries = clouds(20_000, 2000, 2, 4)
    one_label = np.zeros(len(x), int)
    ours, answers = race(
        "parzen, 20,000 x 2,000, 2 cues",
        lambda: make_learner("parzen").fit(x, one_label).score_samples(queries),
        {"SciPy": lambda: gaussian_kde(x.T)(queries.T)},
        20,
    )
    assert np.exp(ours) == pytest.approx(answers["SciPy"], rel=1e-6)


@pytest.mark.parametrize(("tokens", "goal"), [(20_128, 2), (1_000_000, None)])
def test_grid(race, tokens, goal):
    """The peer is given the weights, bandwidth and grid, which ours must work out. Each turn of
    ours has a slightly different warp, so that it cannot reuse its weights."""
    x, turns = clouds(tokens, 1, 1, 2).x, count()
    known = make_learner("tdke").fit(x)
    weights, bandwidth, grid = known.weights_, float(known.bandwidth_[0]), known.grid_[0]
    ours, answers = race(
        f"tdke density, {tokens:,} tokens",
        lambda: make_learner("tdke", w=70 + 1e-9 * next(turns)).fit(x).density_,
        {"KDEpy FFTKDE": lambda: FFTKDE(bw=bandwidth).fit(x, weights).evaluate(grid)},
        goal,
        rounds=50,
    )
    assert ours == pytest.approx(answers["KDEpy FFTKDE"], abs=0.01 * ours.max())


@pytest.mark.parametrize(("mode", "epochs"), [("sequential", 2), ("batch", 10)])
def test_map(race, mode, epochs):
    """Their schedules differ in shape, so the maps are compared by how well they quantise."""
    x = clouds(10_000, 1, 2, 6).x
    x = x / x.std(axis=0)

    def peer():
        som = MiniSom(12, 12, 2, 3, 0.5 if mode == "sequential" else 1, random_seed=0)
        som.pca_weights_init(x)
        som.train(x, epochs * len(x)) if mode == "sequential" else som.train_batch_offline(
            x, epochs
        )
        return som

    ours, answers = race(
        f"som, 12 x 12, {mode}",
        lambda: make_learner("som", mode=mode, epochs=epochs).fit(x),
        {"MiniSom": peer},
        150,
        peer_rounds=2,
    )
    error = np.linalg.norm(ours.quantise(x) - x, axis=1).mean()
    assert error == pytest.approx(answers["MiniSom"].quantization_error(x), rel=0.15)
