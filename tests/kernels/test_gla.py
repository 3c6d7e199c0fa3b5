import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from l2bench._kernels import gla, isa
from tests.oracles import twins

INPUTS = np.array([(a, 3 + b) for a in range(3) for b in range(2)], np.int32).repeat(3, axis=0)
OUTPUTS = np.tile(np.arange(3, dtype=np.int32), 6)
WEIGHTS = np.random.default_rng(0).dirichlet(np.ones(18))
START = np.full((5, 3), 100.0)


def learn(seed, replications=300, chews=2, start=START, outputs=OUTPUTS):
    rng = np.random.default_rng(seed)
    return gla.learn(start, INPUTS, outputs, WEIGHTS, [1, 0.3], replications, chews, 2, 0.1, rng)


def test_the_noise_is_gaussian_tails_included(each_isa):
    z = np.concatenate([gla.gaussians(10**6, np.random.default_rng(i)) for i in range(40)])
    edges = np.array([-np.inf, *np.arange(-5, 5.01, 0.25), np.inf])
    counts = np.histogram(z, edges)[0]
    assert stats.chisquare(counts, len(z) * np.diff(stats.norm.cdf(edges))).pvalue > 0.001
    assert stats.binomtest(int((abs(z) > 4.5).sum()), len(z), 2 * stats.norm.sf(4.5)).pvalue > 0.001
    assert stats.kstest(z[: 10**6], "norm").pvalue > 0.001


def test_the_noise_is_independent():
    z = gla.gaussians(2**20, np.random.default_rng(1)).astype(float)
    for lag in (1, 8, 16, 26, 2**19 + 16):  # the last pairs the two halves of Box-Muller
        for values in (z, z**2):
            assert abs(np.corrcoef(values[:-lag], values[lag:])[0, 1]) < 0.006


def test_every_instruction_set_learns_the_same_bits(each_isa):
    start, outputs = np.full((5, 37), 100.0), np.arange(18, dtype=np.int32) * 2
    here = learn(0, 5000, start=start, outputs=outputs)
    isa.use("portable")
    assert (here == learn(0, 5000, start=start, outputs=outputs)).all()


def test_learning_equals_its_twin_in_distribution():
    ours = np.array([learn(seed) for seed in range(400)])
    rng = np.random.default_rng(0)
    twin = [twins.gla(START, INPUTS, OUTPUTS, WEIGHTS, [1, 0.3], 300, 2, 2, rng) for _ in range(40)]
    assert stats.ttest_ind(ours, twin).pvalue.min() > 0.001
    assert np.std(twin, axis=0).mean() == pytest.approx(ours.std(axis=0).mean(), rel=0.15)


@given(st.integers(0, 10**6), st.integers(1, 70), st.integers(1, 6), st.sampled_from([0.1, 3, 15]))
def test_quadrature_is_right_even_for_tiny_probabilities(each_isa, seed, categories, cues, spread):
    rng = np.random.default_rng(seed)
    rankings = rng.normal(100, spread, (cues + 1, categories))
    inputs = np.array([range(cues), range(1, cues + 1)], np.int32)
    expected = np.exp([twins.ot_log_probabilities(rankings, rows, 2.0) for rows in inputs])
    np.testing.assert_allclose(gla.probabilities(rankings, inputs, 2.0), expected, 2e-3, 1e-290)


def test_inputs_whose_rankings_lie_far_apart_do_not_need_a_long_grid():
    rankings = np.array([[0.0, 1.0], [1e8, 1e8 - 2]])
    p = gla.probabilities(rankings, np.array([[0], [1]], np.int32), 1.0)
    np.testing.assert_allclose(p[:, 0], stats.norm.cdf(np.array([1, -2]) / 2**0.5), atol=1e-6)


@pytest.mark.parametrize("categories", [2, 26, 150])
def test_noisy_evaluation_agrees_with_quadrature(each_isa, categories):
    rng = np.random.default_rng(categories)
    rankings = rng.normal(100, 1, (5, categories))
    wins = gla.evaluate(rankings, INPUTS[:1], 200_000, 2.0, rng)[0]
    expected = gla.probabilities(rankings, INPUTS[:1], 2.0)[0] * 200_000
    assert stats.chisquare(wins, expected).pvalue > 0.001


@pytest.mark.parametrize(
    "wrong",
    [
        {"rankings": np.full((5, 3), np.nan)},
        {"rankings": np.zeros((4, 3))},
        {"rankings": np.zeros((5, 2))},
        {"rankings": np.zeros((5, 3), np.float32)},
        {"rankings": np.zeros((5, 6))[:, ::2]},
        {"rankings": None},
        {"inputs": -INPUTS},
        {"inputs": INPUTS[:0]},
        {"outputs": OUTPUTS[1:]},
        {"weights": 0 * WEIGHTS},
        {"weights": np.nan * WEIGHTS},
        {"plasticities": [np.inf]},
        {"noise": 0},
        {"chews": 0},
    ],
)
def test_wrong_arrays_raise(wrong):
    right = {"rankings": START, "inputs": INPUTS, "outputs": OUTPUTS, "weights": WEIGHTS}
    right |= {"plasticities": [1], "replications": 9, "chews": 1, "noise": 2, "spread": 0}
    with pytest.raises((ValueError, TypeError)):
        gla.learn(**right | wrong, rng=np.random.default_rng(0))
