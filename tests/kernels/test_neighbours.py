import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from l2bench._kernels.neighbours import votes
from tests.oracles import twins

SHAPES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "grid": lambda rng, size: rng.integers(0, 4, size) / 3,
    "skewed": lambda rng, size: np.exp(6 * rng.normal(size=size)).clip(0, 1e9),
    "far off": lambda rng, size: 1e6 + rng.integers(0, 2, size) + 1e-3 * rng.normal(size=size),
    "identical": lambda rng, size: np.ones(size),
}


@pytest.mark.parametrize("tree", [True, False])
@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 7, 49, 333, 900]),
    st.sampled_from([1, 2, 3, 5, 13, 39]),
    st.sampled_from([1, 3, 4, 5, 16, 17, 60, np.inf]),
    st.sampled_from(list(SHAPES)),
    st.sampled_from([[1.0], [1.0, 2.0, 9.0], [0.25, 1.5]]),
    st.booleans(),
)
def test_votes_equal_the_twin(each_isa, tree, seed, n, cues, k, shape, weights, by_distance):
    rng = np.random.default_rng(seed)
    points = SHAPES[shape](rng, (n, cues))
    queries = np.vstack([SHAPES[shape](rng, (5, cues)), points[:1], points[-1:] + 3])
    category, weight = rng.integers(0, 5, n).astype(np.int32), rng.choice(weights, n)
    arguments = points, category, weight, 5, queries, k, by_distance
    np.testing.assert_allclose(votes(*arguments, tree), twins.votes(*arguments), atol=1e-9)


def test_both_searches_agree_on_many_queries(each_isa):
    rng = np.random.default_rng(0)
    points, queries = rng.normal(size=(2, 5003, 6))
    arguments = (
        points,
        rng.integers(0, 9, 5003).astype(np.int32),
        np.ones(5003),
        9,
        queries,
        3,
        True,
    )
    np.testing.assert_allclose(votes(*arguments, True), votes(*arguments, False), atol=1e-12)


@pytest.mark.parametrize(
    "wrong",
    [
        {"points": np.full((4, 2), np.nan)},
        {"points": np.zeros((0, 2))},
        {"points": np.zeros((4, 4))[:, ::2]},
        {"queries": np.zeros((1, 3))},
        {"queries": np.full((1, 2), np.inf)},
        {"queries": np.zeros((1, 2), np.float32)},
        {"category": np.full(4, -1, np.int32)},
        {"categories": 0},
        {"weight": np.zeros(4)},
        {"weight": np.full(4, np.nan)},
        {"k": np.nan},
    ],
)
def test_wrong_arrays_raise(wrong):
    right = {"points": np.eye(4, 2), "category": np.zeros(4, np.int32), "weight": np.ones(4)}
    right |= {"categories": 1, "queries": np.zeros((1, 2)), "k": 1, "by_distance": True}
    with pytest.raises(ValueError):
        votes(**right | wrong)
