import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from l2bench.statistics.boundaries import crossover

X = np.linspace(1200, 2200, 11)


@given(st.integers(0, 10_000), st.sampled_from([-120, 60, 200]))
def test_a_boundary_equals_scikit_learns(seed, scale):
    rng = np.random.default_rng(seed)
    n = rng.integers(20, 60, len(X)).astype(float)
    yes = rng.binomial(n.astype(int), 0.05 + 0.9 * expit((X - 1650) / scale))
    peer = LogisticRegression(C=1e12, tol=1e-10).fit(
        np.tile(X / 1000 - 1.7, 2)[:, None], np.repeat([1, 0], len(X)), np.append(yes, n - yes)
    )
    assert crossover(X, yes, n) == pytest.approx(
        1700 - 1000 * peer.intercept_[0] / peer.coef_.item(), abs=0.1
    )


def test_perfect_separation_has_a_boundary_and_one_response_has_none():
    n = np.full(len(X), 10.0)
    assert crossover(X, n * (X > 1650), n) == pytest.approx(1650, abs=15)
    assert np.isnan(crossover(X, n, n)) and np.isnan(crossover(X, 0 * n, n))
