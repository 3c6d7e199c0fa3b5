import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from l2bench import InputError, make_learner

SEEDS = st.integers(0, 10**6)


def sample(seed, cues, n=200):
    rng = np.random.default_rng(seed)
    y = rng.choice(["a", "A", "ɛ", "2"], n)
    x = (rng.normal(size=(n, cues)) + (y == "a")[:, None]) * 10.0 ** rng.integers(-2, 4, cues)
    return x, y, x[:30] * rng.uniform(0.5, 1.5, (30, cues))


@given(SEEDS, st.integers(1, 12), st.sampled_from([1, 3, 25, 200]), st.booleans())
def test_knn_agrees_with_scikit_learn(seed, cues, k, by_distance):
    x, y, queries = sample(seed, cues)
    peer = KNeighborsClassifier(
        k, weights=(lambda d: d**-2) if by_distance else "uniform", algorithm="kd_tree"
    )
    peer = make_pipeline(MinMaxScaler(), peer).fit(x, y)
    ours = make_learner(
        "knn", k="all" if k == 200 else k, weights="distance" if by_distance else "uniform"
    )
    np.testing.assert_allclose(
        ours.fit(x, y).predict_proba(queries), peer.predict_proba(queries), atol=1e-8
    )
    assert list(ours.classes_) == list(peer.classes_)


def test_knn_on_the_worked_example_of_weiand_and_kastelein():
    knn = make_learner("knn").fit([[200, 2200, 1], [450, 800, 2], [900, 1000, 2]], ["E", "O", "A"])
    weights = np.array([1.3851, 0.4518, 1.1715]) ** -2
    np.testing.assert_allclose(
        knn.predict_proba([[300, 1600, 1]])[0], weights / weights.sum(), atol=1e-4
    )


def test_knn_ties_share_a_place_and_distance_zero_takes_all():
    x, y = [[0.1], [0.2], [0.4], [0.4], [0.7]], list("abccd")
    knn = make_learner("knn", k=1).fit(x, y)
    np.testing.assert_allclose(knn.predict_proba([[0.3]]), [[0, 1 / 3, 2 / 3, 0]])
    np.testing.assert_allclose(
        make_learner("knn", k=4).fit(x, y).predict_proba([[0.2]]), [[0, 1, 0, 0]]
    )


@given(SEEDS, st.integers(1, 12))
def test_gaussian_nb_agrees_with_scikit_learn(seed, cues):
    x, y, queries = sample(seed, cues)
    expected = GaussianNB(var_smoothing=0).fit(x, y).predict_log_proba(queries)
    np.testing.assert_allclose(
        make_learner("nb").fit(x, y).predict_log_proba(queries), expected, atol=1e-9
    )


@given(SEEDS, st.sampled_from([0.1, 1.0]))
def test_gridded_nb_agrees_with_scikit_learn(seed, smoothing):
    rng = np.random.default_rng(seed)
    steps, y = rng.integers(0, [14, 10, 3], (900, 3)), rng.integers(0, 5, 900)
    expected = CategoricalNB(alpha=smoothing).fit(steps, y).predict_proba(steps)
    nb = make_learner("nb", smoothing=smoothing).fit(1.1**steps, y)
    np.testing.assert_allclose(nb.predict_proba(1.1**steps), expected)
    forced = make_learner("nb", density="gaussian").fit(steps, y).predict_proba(steps)
    np.testing.assert_allclose(
        forced, GaussianNB(var_smoothing=0).fit(steps, y).predict_proba(steps)
    )


def test_a_sound_halfway_between_steps_leans_neither_way():
    nb = make_learner("nb").fit([[1.0], [3.0]], ["a", "b"], sample_weight=[20, 20])
    np.testing.assert_allclose(nb.predict_proba([[2.0], [1.9]]), [[0.5, 0.5], [21 / 22, 1 / 22]])


@pytest.mark.parametrize("name", ["knn", "nb"])
@given(SEEDS, st.booleans())
def test_weights_are_repeated_rows_in_any_order(name, seed, gridded):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 4, (40, 2)) / 7 if gridded else rng.normal(size=(40, 2))
    y, counts = np.arange(40) % 3, rng.integers(0, 3, 40)
    rows = rng.permutation(np.arange(40).repeat(counts))
    weighted = make_learner(name).fit(x, y, sample_weight=counts)
    np.testing.assert_allclose(
        weighted.predict_proba(x),
        make_learner(name).fit(x[rows], y[rows]).predict_proba(x),
        atol=1e-9,
    )


@pytest.mark.parametrize("name", ["ot", "nb", "knn"])
class TestEveryLearner:
    def test_one_token_per_category_and_a_constant_cue(self, name):
        learner = make_learner(name).fit([[300, 5], [700, 5]], ["i", "a"])
        assert learner.predict_proba([[310, 5], [690, 9]]).argmax(axis=1).tolist() == [1, 0]

    def test_one_token(self, name):
        assert make_learner(name).fit([[1.0]], ["a"]).predict_proba([[2.0]]).tolist() == [
            [pytest.approx(1)]
        ]

    @pytest.mark.parametrize(
        ("x", "y"),
        [([[np.nan]], ["a"]), ([1.0], ["a"]), ([[1.0]], [None]), ([[1.0]], []), ([], [])],
    )
    def test_bad_data_raises(self, name, x, y):
        with pytest.raises(ValueError):
            make_learner(name).fit(x, y)


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("knn", {"k": 0}),
        ("knn", {"k": 2.5}),
        ("knn", {"kk": 1}),
        ("nb", {"density": "x"}),
        ("ot", {"noise": -1}),
    ],
)
def test_a_wrong_setting_is_named(name, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        make_learner(name, **setting)
