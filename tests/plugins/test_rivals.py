"""ideal, exemplar, maxent and parzen, each against an independent computation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import gaussian_kde, multivariate_t
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from l2bench import make_learner

SEEDS, CUES = st.integers(0, 10_000), st.integers(1, 4)


def sample(seed, cues, n=150, categories=3):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % categories)
    mixing = np.eye(cues) + 0.3 * rng.normal(size=(cues, cues))
    x = (rng.normal(size=(n + 20, cues)) @ mixing) * 50 + 1000
    x[:n] += 80 * rng.normal(size=(categories, cues))[y]
    return x[:n], y, x[n:]


def within_sd(x, y):
    return np.sqrt(np.average([x[y == c].var(axis=0) for c in np.unique(y)], 0, np.bincount(y)))


@given(SEEDS, CUES)
def test_parzen_densities_equal_scipys(seed, cues):
    x, y, queries = sample(seed, cues)
    joint = np.array([gaussian_kde(x[y == c].T).logpdf(queries.T) for c in range(3)]).T - np.log(3)
    parzen = make_learner("parzen").fit(x, y)
    assert parzen.score_samples(queries) == pytest.approx(np.logaddexp.reduce(joint, 1), abs=1e-6)
    assert parzen.predict_proba(queries) == pytest.approx(softmax(joint, 1), abs=1e-6)


def test_with_much_exposure_the_ideal_observer_is_quadratic_discriminant_analysis():
    x, y, queries = sample(0, 3, n=30_000)
    expected = QuadraticDiscriminantAnalysis().fit(x, y).predict_proba(queries)
    assert make_learner("ideal").fit(x, y).predict_proba(queries) == pytest.approx(
        expected, abs=2e-3
    )


def test_noise_tails_shift_and_gain_equal_their_definition():
    x, y, queries = sample(1, 2, n=30_000)
    noise, shift, gain = np.array([0.5, 2]), np.array([0.3, -0.2]), np.array([1.5, 0.8])
    heard = x.mean(axis=0) + gain * (queries - x.mean(axis=0) - shift * x.std(axis=0))
    blur = np.diag((noise * gain * within_sd(x, y)) ** 2)
    densities = [
        multivariate_t(x[y == c].mean(axis=0), np.cov(x[y == c].T) + blur, df=4).logpdf(heard)
        for c in range(3)
    ]
    ideal = make_learner("ideal", noise=noise, shift=shift, gain=gain, tails=4).fit(x, y)
    assert ideal.predict_proba(queries) == pytest.approx(softmax(densities, 0).T, abs=1e-3)


def test_labelled_adaptation_equals_learning_everything_at_once():
    """With a prior that is worth all its tokens, the conjugate update is exact."""
    x, y, queries = sample(2, 2, n=60_000)
    x[30_000:] += 40
    full = {"mean_strength": 1e9, "spread_strength": 1e9}
    stepwise = make_learner("ideal", **full).fit(x[:30_000], y[:30_000])
    stepwise.partial_fit(x[30_000:], y[30_000:])
    at_once = make_learner("ideal").fit(x, y)
    assert stepwise.predict_proba(queries) == pytest.approx(
        at_once.predict_proba(queries), abs=0.01
    )


@pytest.mark.parametrize(("strength", "boundary"), [(10, 45), (1e6, 30)])
def test_without_labels_the_boundary_follows_the_tokens_as_far_as_the_prior_lets_it(
    strength, boundary
):
    rng = np.random.default_rng(0)
    y = np.tile([0, 1], 20_000)
    ideal = make_learner("ideal", mean_strength=strength, spread_strength=1e6)
    ideal.fit(rng.normal(60 * y, 10)[:, None], y)
    ideal.partial_fit(rng.normal(60 * y[:600] + 15, 10)[:, None], [None] * 600)
    line = np.arange(0, 80, 0.1)
    crossing = line[abs(ideal.predict_proba(line[:, None])[:, 0] - 0.5).argmin()]
    assert crossing == pytest.approx(boundary, abs=1.5)


def test_a_second_language_brings_new_categories():
    x, y, queries = sample(3, 2)
    ideal = make_learner("ideal").fit(x[y < 2], y[y < 2]).partial_fit(x[y == 2], y[y == 2])
    assert ideal.predict_proba(queries) == pytest.approx(
        make_learner("ideal").fit(x, y).predict_proba(queries)
    )


@given(SEEDS, CUES, st.sampled_from(["exponential", "gaussian"]))
def test_exemplars_equal_the_generalised_context_model(seed, cues, similarity):
    x, y, queries = sample(seed, cues)
    attention = np.linspace(0.5, 1.5, cues)
    distance = cdist(queries, x, w=(attention / within_sd(x, y)) ** 2)
    summed = np.exp(-distance if similarity == "exponential" else -(distance**2) / 2) @ np.eye(3)[y]
    learner = make_learner("exemplar", similarity=similarity, attention=attention).fit(x, y)
    assert learner.predict_proba(queries) == pytest.approx(
        summed / summed.sum(1)[:, None], abs=1e-6
    )


@given(SEEDS, CUES)
def test_maxent_equals_logistic_regression_on_the_constraints(seed, cues):
    x, y, queries = sample(seed, cues)
    maxent = make_learner("maxent", sigma=2).fit(x, y)
    marks = [np.eye(10 * cues)[maxent.steps_.rows(part)].sum(axis=1) for part in (x, queries)]
    peer = LogisticRegression(C=4, fit_intercept=False, tol=1e-10, max_iter=1000).fit(marks[0], y)
    assert maxent.predict_proba(queries) == pytest.approx(peer.predict_proba(marks[1]), abs=2e-3)


@pytest.mark.parametrize("name", ["ideal", "exemplar", "maxent", "parzen"])
class TestEach:
    def test_weights_are_repeated_rows(self, name):
        x, y, queries = sample(4, 2)
        counts = np.arange(len(x)) % 3 + (np.arange(len(x)) % 5 == 0)
        weighted = make_learner(name).fit(x, y, sample_weight=counts)
        repeated = make_learner(name).fit(x.repeat(counts, axis=0), y.repeat(counts))
        assert weighted.predict_proba(queries) == pytest.approx(
            repeated.predict_proba(queries), abs=1e-5
        )

    @pytest.mark.parametrize(
        "x",
        [
            [[1.0, 5.0], [2.0, 7.0]],
            [[1.0, 5.0], [1.0, 5.0], [2.0, 5.0], [2.0, 5.0]],
            [[1.0, 2.0], [1.1, 2.2], [2.0, 4.0], [2.1, 4.2]],
        ],
        ids=["one token each", "a constant cue", "cues on one line"],
    )
    def test_degenerate_categories_are_still_told_apart(self, name, x):
        y = np.repeat(["a", "b"], len(x) // 2)
        learner = make_learner(name).fit(x, y)
        assert list(learner.classes_[learner.predict_proba(x).argmax(axis=1)]) == list(y)
        assert learner.predict_proba([[1e4, -1e4]]).sum() == pytest.approx(1)
