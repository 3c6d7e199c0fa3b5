from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from l2bench import InputError, make_learner
from l2bench._kernels.warping import mean_cost
from l2bench_plugins.hmm import PhoneModels
from tests.oracles.markov import sample, vcv_corpus


def corpus(seed, each=20, **how):
    how = {"features": 8, "frames": (20, 40), "gaussians": 1} | how
    return vcv_corpus(np.random.default_rng(seed), 4, each, **how)


def accuracy(hmm, x, y):
    return (hmm.classes_[hmm.predict_proba(x).argmax(axis=1)] == y).mean()


def test_a_planted_model_is_found_from_a_flat_start():
    x, y, phones, truth = corpus(0, 60, features=20)
    hmm = make_learner("hmm", mixtures=1, iterations=15).fit(x, y, phones=phones)
    found = hmm.model_.mean.reshape(7, 3, -1)[[hmm.phones_[phone] for phone in range(7)]]
    assert np.median(np.abs(found.reshape(21, -1) - truth.mean)) < 0.1
    assert accuracy(hmm, *corpus(1, model=truth, features=20)[:2]) == 1


@given(st.integers(0, 2**32 - 1), st.integers(1, 6), st.sampled_from([0.01, 0.5, 1]))
def test_the_likelihood_never_falls_at_a_fixed_size(seed, each, floor):
    x, y, phones, _ = corpus(seed, each, gaussians=2, frames=(5, 40))
    weight = np.random.default_rng(seed).uniform(0.5, 3, len(x))
    hmm = PhoneModels(split=4, floor=floor).fit(x, y, weight, phones)
    assert len(hmm.history_) > 1 and np.bincount(hmm.model_.state).max() <= 4
    for likelihoods in hmm.history_:
        assert np.diff(likelihoods).min() > -1e-6 * abs(likelihoods[0])


@pytest.mark.parametrize(("split", "most", "size"), [(1, 3, 3), (1, 4, 4), (1e6, 4, 1)])
def test_gaussians_are_split_while_there_are_frames(split, most, size):
    x, y, phones, _ = corpus(0)
    hmm = PhoneModels(mixtures=most, split=split).fit(x, y, phones=phones)
    assert np.median(np.bincount(hmm.model_.state)) == size


def test_weights_are_repeats():
    x, y, phones, _ = corpus(0, 5)
    weight = np.arange(20) % 3
    rows = np.arange(20).repeat(weight)
    one = PhoneModels().fit(x, y, weight, phones)
    other = PhoneModels().fit([x[i] for i in rows], y[rows], phones=[phones[i] for i in rows])
    assert one.log_likelihoods(x) == pytest.approx(other.log_likelihoods(x), rel=1e-5)


@pytest.mark.parametrize("frames", [1, 4, 30])
@pytest.mark.parametrize("level", [0, 1])
def test_one_short_or_silent_token_a_category(frames, level):
    x = list(level * np.random.default_rng(0).normal(size=(3, frames, 5)))
    hmm = PhoneModels(split=1).fit(x, list("ptk"), phones=[("a", c, "a") for c in "ptk"])
    odd = [np.zeros((1, 5)), np.full((50, 5), 1e6)]
    assert hmm.predict_proba(odd).sum(axis=1) == pytest.approx([1, 1])
    assert np.isfinite(hmm.dissimilarity(odd, x[:2])).all()
    if not level:
        assert hmm.predict_proba(x) == pytest.approx(np.full((3, 3), 1 / 3))
    elif frames > 1:
        assert accuracy(hmm, x, list("ptk")) == 1


def test_templates_of_several_shapes_compete():
    x, y, phones, truth = corpus(0, features=20)
    rng = np.random.default_rng(1)
    lone = [sample(rng, truth, 3 * v + np.arange(3), 12) for v in (0, 1, 2) * 10]
    vowels = np.tile([0, 1, 2], 10)
    hmm = PhoneModels().fit(x + lone, [*y, *vowels], phones=phones + [(v,) for v in vowels])
    assert accuracy(hmm, x + lone, [*y, *vowels]) == 1
    lengths = np.array([len(p) for p in hmm.posteriorgrams(x + lone)])
    assert (lengths[80:] == 12).all()
    assert np.median(np.abs(lengths[:80] - [len(frames) / 3 for frames in x])) < 1.5


def test_map_weighs_the_old_mean_by_its_relevance():
    hmm = PhoneModels(states=1, mixtures=1, adaptation="map", relevance=30)
    hmm.fit([np.zeros((100, 1)), np.full((100, 1), 9.0)], ["a", "b"])
    for step in (1, 2, 3):
        hmm.partial_fit([np.full((10, 1), 2.0)], ["a"])
        assert hmm.model_.mean.ravel() == pytest.approx([20 * step / (30 + 10 * step), 9])
    assert hmm.incremental and not PhoneModels().incremental


def test_map_learns_an_accent_and_a_new_category():
    x, y, phones, truth = corpus(0, features=20)
    old = PhoneModels().fit(x[:60], y[:60], phones=phones[:60])
    shift = np.random.default_rng(0).normal(0, 1, 20)
    (x, y, phones, _), test = (corpus(seed, model=truth, features=20) for seed in (1, 2))
    new = deepcopy(old).partial_fit([f + shift for f in x], y, phones=phones)
    accented = [frames + shift for frames in test[0]]
    assert new.classes_.tolist() == [3, 4, 5, 6] and accuracy(new, accented, test[1]) > 0.95
    assert (new.log_likelihoods(accented).max(1) > old.log_likelihoods(accented).max(1)).all()


def test_abx_hears_the_category_and_not_its_neighbours():
    x, y, phones, _ = corpus(0, features=20)
    hmm, rows = PhoneModels().fit(x, y, phones=phones), np.arange(80)
    same, other = ([x[i] for i in pick] for pick in (rows ^ 1, (rows + 20) % 80))
    assert hmm.dissimilarity(x, same).max() < hmm.dissimilarity(x, other).min() <= 1
    assert hmm.dissimilarity(x, x) == pytest.approx(np.zeros(80), abs=1e-6)
    slow = [frames.repeat(2, axis=0) for frames in x]
    hmm.abx_duration = 1
    assert np.median(hmm.dissimilarity(x, slow)) == pytest.approx(np.log(2), abs=1e-3)


def test_wrong_input_is_named():
    x = [np.ones((9, 2))]
    with pytest.raises(InputError, match="must be one of the token's phones"):
        PhoneModels().fit(x, ["p"], phones=[("a", "b", "a")])
    with pytest.raises(ValueError, match="same features"):
        PhoneModels().fit(x, ["p"]).predict_proba([np.ones((9, 3))])
    with pytest.raises(ValueError, match="missing"):
        PhoneModels().fit([x[0] * np.nan], ["p"])
    for setting in {"states": 0}, {"floor": 2}, {"adaptation": "x"}, {"abx_duration": -1}:
        with pytest.raises(InputError, match=next(iter(setting))):
            make_learner("hmm", **setting)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_dtw(metric):
    a, b = np.split(np.random.default_rng(0).normal(size=(12, 4)).astype(np.float32), [5])
    dtw = make_learner("dtw", metric=metric).fit([a])
    found = dtw.dissimilarity([a, a, a * 0], [b, a.repeat(3, axis=0), a * 0])
    assert found == pytest.approx([mean_cost(cdist(a, b, metric)), 0, 0], abs=1e-6)
