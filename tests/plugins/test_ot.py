import numpy as np
import pytest
from scipy import stats

from l2bench import make_learner
from tests import simulated
from tests.oracles import praat

TOKENS = simulated.tokens()
X, Y = TOKENS[["f1", "f2"]].to_numpy(), TOKENS["category"].to_numpy()


def test_the_same_grammar_gives_praats_probabilities():
    ot = make_learner("ot", bins=4, random_state=0).fit(X, Y)
    inputs = ot.steps_.rows(X)
    praat.seed(1)
    sampled = praat.probabilities(praat.grammar(ot.rankings_, inputs), inputs, 60_000)
    assert ((sampled > 0.05) & (sampled < 0.95)).any()
    np.testing.assert_allclose(ot.predict_proba(X), sampled, atol=0.007)


@pytest.mark.parametrize("chews", [1, 10])
def test_the_same_training_gives_praats_rankings(chews):
    settings = {"bins": 4, "replications": 2000 // chews, "chews": chews}
    fitted = [make_learner("ot", **settings, random_state=i).fit(X, Y) for i in range(200)]
    ours, inputs = np.array([ot.rankings_ for ot in fitted]), fitted[0].steps_.rows(X)
    pairs = praat.pairs(inputs, np.unique(Y, return_inverse=True)[1], np.ones(len(Y)))
    praat.seed(2)
    theirs = []
    for _ in range(60):
        grammar = praat.grammar(np.full(ours[0].shape, 100.0), inputs)
        praat.learn(grammar, pairs, 2000 // chews, chews)
        theirs.append(praat.rankings(grammar, ours[0].shape))
    assert np.ptp(ours.mean(axis=0)) > 15
    assert stats.ttest_ind(ours, theirs, equal_var=False).pvalue.min() > 0.01 / ours[0].size
    assert np.std(theirs, axis=0).mean() == pytest.approx(ours.std(axis=0).mean(), rel=0.1)


def test_a_converged_grammar_matches_probabilities():
    p = np.random.default_rng(0).dirichlet(np.full(4, 3), 5)
    steps, labels = np.indices(p.shape).reshape(2, -1)
    ot = make_learner("ot", decrement=0.15, replications=200_000, random_state=0)
    ot.fit(steps[:, None], labels, sample_weight=100 * p.ravel())
    np.testing.assert_allclose(ot.predict_proba(np.arange(5)[:, None]), p, atol=0.035)
    np.testing.assert_allclose(
        ot.sample_counts([[3]], 50_000)[0] / 50_000, ot.predict_proba([[3]])[0], atol=0.01
    )


def test_a_grid_keeps_its_steps_and_other_cues_are_binned():
    grid = np.indices((14, 10, 3)).reshape(3, -1).T ** 1.5
    assert make_learner("ot").fit(grid, np.arange(420) % 26).rankings_.size == 702
    assert make_learner("ot", bins=7).fit(X, Y).rankings_.shape == (14, 4)


def test_a_seed_repeats():
    a, b, c = (make_learner("ot", random_state=seed).fit(X, Y).rankings_ for seed in (1, 1, 2))
    assert (a == b).all() and (a != c).any()
