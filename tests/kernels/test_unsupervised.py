import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats
from scipy.special import log_softmax, logsumexp, softmax
from scipy.stats import multivariate_t

from l2bench._kernels import parzen, som
from l2bench._kernels.beliefs import IGNORED, UNLABELLED, Beliefs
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


@given(st.integers(0, 10_000), st.integers(1, 20), st.integers(1, 5), st.sampled_from([1, 7, 1e6]))
def test_beliefs_equal_scipys_t_and_the_conjugate_update(each_isa, seed, size, cues, tails):
    rng = np.random.default_rng(seed)
    mean, roots = rng.normal(size=(size, cues)), rng.normal(size=(size, cues, cues))
    covariance, noise, x = roots @ roots.mT, rng.random(cues) + 0.1, rng.normal(size=(6, cues))
    kappa, nu, prior = rng.uniform(1, 9, (3, size))
    beliefs = Beliefs(
        *(a.copy() for a in (mean, covariance, kappa, nu)), np.log(prior), noise, tails
    )
    given = np.array([IGNORED, 0, UNLABELLED, size - 1, UNLABELLED, IGNORED], np.int32)
    for token, category, found in zip(x, given, beliefs.follow(x, given), strict=True):
        pairs = zip(mean, covariance + np.diag(noise), strict=True)
        joint = np.log(prior) + [multivariate_t(m, c, tails).logpdf(token) for m, c in pairs]
        assert found == pytest.approx(log_softmax(joint), abs=1e-6)
        w = softmax(joint) if category == UNLABELLED else 1.0 * (np.arange(size) == category)
        gap = token - mean
        scatter = (kappa * w / (kappa + w))[:, None, None] * gap[:, :, None] * gap[:, None]
        covariance = (nu[:, None, None] * covariance + scatter) / (nu + w)[:, None, None]
        mean, kappa, nu = mean + (w / (kappa + w))[:, None] * gap, kappa + w, nu + w


@given(st.integers(0, 10_000), st.sampled_from([1, 129, 3000]), st.integers(1, 4), st.booleans())
def test_sums_over_many_blocks_equal_the_plain_sum(each_isa, seed, n, cues, exponential):
    rng = np.random.default_rng(seed)
    x, queries, weight = (
        rng.normal(0, 9, (n, cues)),
        rng.normal(0, 15, (9, cues)),
        rng.random(n) + 1e-9,
    )
    distance = np.linalg.norm(queries[:, None] - x, axis=2)
    plain = logsumexp(-distance if exponential else -(distance**2) / 2, 1, weight / weight.sum())
    found = parzen.log_density(x, weight, queries, exponential) + cues * np.log(2 * np.pi) / 2
    assert found == pytest.approx(plain, abs=1e-6)
    assert parzen.summary(x) == pytest.approx(np.array([x.min(0), x.max(0), x.mean(0), x.var(0)]))
