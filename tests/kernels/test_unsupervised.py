import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats
from scipy.special import logsumexp

from l2bench._kernels import parzen, som
from l2bench._kernels.tableaux import Tableaux
from tests.oracles import twins

SEEDS = st.integers(0, 10**6)


@given(SEEDS, st.sampled_from([1, 127, 700]), st.integers(1, 5), st.sampled_from([0.1, 8]))
def test_parzen_sums_equal_the_twin_far_into_the_tails(each_isa, seed, n, cues, spread):
    rng = np.random.default_rng(seed)
    tokens, weight = rng.normal(0, spread, (n, cues)), np.exp(rng.normal(0, 5, n))
    queries = rng.normal(size=(9, cues)) * np.geomspace(0.1, 300, 9)[:, None]
    terms = stats.norm.logpdf(queries[:, None] - tokens).sum(axis=2)
    expected = logsumexp(terms, axis=1, b=weight / weight.sum())
    np.testing.assert_allclose(parzen.log_density(tokens, weight, queries), expected, 1e-12, 8e-7)


@given(SEEDS, st.integers(1, 3))
def test_binning_keeps_mass_and_mean(seed, cues):
    rng = np.random.default_rng(seed)
    tokens, weight = rng.random((30, cues)), rng.random(30)
    grid = parzen.binned(tokens, weight, np.zeros(cues), np.full(cues, 0.125), 9)
    assert grid.sum() == pytest.approx(weight.sum())
    np.testing.assert_allclose(
        np.indices(grid.shape).reshape(cues, -1) @ grid.ravel() / 8, weight @ tokens
    )


@given(SEEDS, st.floats(0.01, 5))
def test_peaks_equal_scipys(seed, prominence):
    height = np.pad(np.random.default_rng(seed).normal(size=80).cumsum(), 1, constant_values=-99)
    neighbours = (np.arange(82)[:, None] + [-1, 1]).astype(np.int32)
    found = np.unique(parzen.peaks(height, neighbours, prominence))
    assert found.tolist() == signal.find_peaks(height, prominence=prominence)[0].tolist()


@given(SEEDS, st.integers(1, 13), st.integers(1, 13), st.integers(1, 5))
def test_map_training_equals_the_twin(each_isa, seed, rows, columns, cues):
    rng = np.random.default_rng(seed)
    nodes, tokens = rng.normal(size=(rows, columns, cues)), rng.normal(size=(7, cues))
    radius, rate = np.linspace(3, 0.5, 20), np.linspace(0.5, 0.1, 20)
    trained = som.train(nodes, tokens, radius, rate)
    np.testing.assert_allclose(trained, twins.kohonen(nodes, tokens, radius, rate), atol=1e-9)
    nearest = ((tokens[:, None] - trained.reshape(-1, cues)) ** 2).sum(axis=2).argmin(axis=1)
    assert som.winners(trained, tokens).tolist() == nearest.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_general_evaluation_equals_the_twin(seed):
    rng = np.random.default_rng(seed)
    tableau, rankings = rng.poisson(0.7, (7, 5)), rng.normal(100, 1.5, 5)
    tableau = np.vstack([tableau, tableau[:3], tableau[:2]])  # equal candidates share their wins
    ours = Tableaux([tableau]).evaluate(rankings, 0, 100_000, 2, rng) / 100_000
    np.testing.assert_allclose(
        ours, twins.tableau_shares(tableau, rankings, 2, 5000, rng), atol=0.025
    )


def test_an_error_moves_only_the_constraints_on_which_the_candidates_differ():
    tableaux = Tableaux([np.array([[2, 1, 0, 1], [1, 1, 1, 0]])])
    one, rng = np.zeros(1, np.intp), np.random.default_rng(0)
    after = tableaux.learn(np.array([100.0, 0, 0, 0]), one, one, 1, [2, 2, 2, 0], 3, 2, 0, rng)
    assert after.tolist() == [94, 0, 3, 0]


ONE, RNG = np.zeros(1, np.intp), np.random.default_rng(0)


@pytest.mark.parametrize(
    "call",
    [
        lambda: parzen.log_density(np.eye(2), np.ones(3), np.eye(2)),
        lambda: parzen.log_density(np.eye(2), np.zeros(2), np.eye(2)),
        lambda: parzen.log_density(np.eye(2), np.ones(2), np.nan * np.eye(2)),
        lambda: parzen.binned(np.eye(4), np.ones(4), np.ones(4), np.ones(4), 3),
        lambda: parzen.peaks(np.array([np.nan]), np.zeros((1, 1), np.int32), 0),
        lambda: som.winners(np.zeros((2, 2, 3)), np.eye(2)),
        lambda: som.winners(np.full((2, 2, 2), np.nan), np.eye(2)),
        lambda: som.train(np.zeros((2, 2, 2)), np.eye(2), np.zeros(1), np.ones(1)),
        lambda: Tableaux([]),
        lambda: Tableaux([np.eye(2)]),
        lambda: Tableaux([np.eye(2, dtype=int)]).evaluate(np.zeros(2), 1, 1, 2, RNG),
        lambda: Tableaux([np.eye(2, dtype=int)]).evaluate(np.zeros(3), 0, 1, 2, RNG),
        lambda: Tableaux([np.eye(2, dtype=int)]).learn(
            np.zeros(2), ONE, ONE - 1, 1, 1, 1, 2, 0, RNG
        ),
    ],
)
def test_wrong_arrays_raise(call):
    with pytest.raises(ValueError):
        call()
