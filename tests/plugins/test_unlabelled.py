"""tdke, som and ot-warp, against the figures of Van Balen, Van Leussen & Schuch (2007)."""

from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gaussian_kde

from l2bench import make_learner
from l2bench_datasets.replays.vanbalen2007 import L1, TRAINING

PEAKED = [("tdke", {}), ("som", {}), ("som", {"mode": "batch"})]
EVERY = [*PEAKED, ("ot-warp", {"random_state": 0})]


def vowels(means, n, sd, seed=0):
    rng = np.random.default_rng(seed)
    return rng.permutation(rng.normal(means, sd, (n, len(means))).ravel())[:, None]


def trained(language, **settings):
    tdke = make_learner("tdke", **settings).fit(vowels(L1[language], 10_000, 45))
    return tdke.partial_fit(np.random.default_rng(0).permutation(TRAINING)[:, None])


def test_memory_weights():
    tdke = trained("Dutch")
    weights = tdke.weights_
    assert weights[[0, -1]] == pytest.approx([0.006693, 0.993307], abs=1e-6)
    assert (weights[:20_000].sum(), weights[20_000:].sum()) == pytest.approx(
        (232.27, 119.66), abs=0.01
    )
    assert tdke.bandwidth_ == pytest.approx([30], abs=3)


@pytest.mark.parametrize("bandwidth", [None, 22, 35])
def test_training_gives_dutch_two_peaks_and_german_three(bandwidth):
    assert [len(trained(x, bandwidth=bandwidth).peaks_) for x in ("Dutch", "German")] == [2, 3]


@given(st.integers(0, 10_000), st.integers(50, 5000), st.sampled_from([1, 6, 70]))
def test_the_gridded_density_equals_scipys_to_a_thousandth_of_its_peak(seed, n, w):
    x = vowels(L1["German"], n, 45, seed)
    tdke = make_learner("tdke", w=w).fit(x)
    exact = gaussian_kde(x.T, weights=tdke.weights_)(tdke.grid_[0])
    assert tdke.density_ == pytest.approx(exact, abs=1e-3 * exact.max())


@pytest.mark.parametrize("cues", [1, 2])
@pytest.mark.parametrize(("name", "settings"), PEAKED)
def test_the_number_of_categories_is_found(name, settings, cues):
    rng = np.random.default_rng(1)
    for centres in ([0], [0, 7], [0, 8, 16]):
        x = rng.normal(size=(12_000, cues))
        x[:, 0] += rng.choice(centres, len(x))
        found = make_learner(name, **settings).fit(x).peaks_[:, 0]
        assert found == pytest.approx(centres, abs=1.5)


def test_a_category_splits_and_merges_again():
    tdke, counts = make_learner("tdke", w=6), []
    for means, n in (([700], 2000), ([600, 800], 1000), ([700], 20_000)):
        counts.append(len(tdke.partial_fit(vowels(means, n, 30)).peaks_))
    assert counts == [1, 2, 1]


def border(learner):
    line = np.arange(450.0, 850)[:, None]
    return line[abs(learner.predict_proba(line)[:, 0] - 0.5).argmin(), 0]


@pytest.mark.parametrize("mode", ["sequential", "batch"])
@pytest.mark.parametrize(("language", "expected"), [("Dutch", 690), ("German", 578)])
def test_the_maps_border(mode, language, expected):
    som = make_learner("som", mode=mode).fit(vowels(L1[language], 250, 30))
    assert len(som.peaks_) == 2 and border(som) == pytest.approx(expected, abs=8)
    ridge = som.nodes_.ravel()[som.u_matrix_.argmax()]
    assert ridge == pytest.approx(expected, abs=45)


def test_a_broad_or_high_peak_draws_the_border_toward_the_other():
    rng = np.random.default_rng(0)
    broad = np.append(rng.normal(500, 60, 5000), rng.normal(800, 20, 2500))[:, None]
    high = np.append(rng.normal(500, 30, 9000), rng.normal(800, 30, 1000))[:, None]
    for x, extension in ((broad, {"distance": "relative"}), (high, {"prior": True})):
        plain, extended = (make_learner("tdke", r=0, **s).fit(x) for s in ({}, extension))
        assert border(plain) == pytest.approx(650, abs=8) and border(extended) > border(plain) + 15


@pytest.mark.parametrize("tokens", [5_000, 50_000])
def test_ot_warps_many_inputs_onto_a_few_outputs_near_the_modes(tokens):
    ot = make_learner("ot-warp", low=300, high=1100, random_state=0)
    x = vowels(L1["Dutch"], tokens, 45)
    heard = np.histogram(x, np.arange(290, 1111, 20))[0] / len(x)
    outputs = heard @ ot.fit(x).warping()

    def effective(p):
        return np.exp(-(p[p > 0] @ np.log(p[p > 0])))

    assert effective(heard) == pytest.approx(18, abs=1) and 4 <= effective(outputs) <= 9
    assert outputs[-1] < 0.01
    for mode in L1["Dutch"]:
        assert outputs[:-1][abs(ot.steps_ - mode) < 45].sum() > 0.4


@pytest.mark.parametrize(("name", "settings"), [EVERY[0], EVERY[1], EVERY[3]])
def test_online_prediction_equals_predicting_and_learning_in_turn(name, settings):
    learner = make_learner(name, **settings).fit(vowels(L1["German"], 500, 45))
    twin, x, prototypes = (
        deepcopy(learner),
        vowels([620, 840], 150, 40),
        np.array([[486.0], [674.0]]),
    )
    expected = []
    for token in x:
        expected.append(twin.dissimilarity([token, token], prototypes))
        twin.partial_fit([token])
    gaps = abs(learner.predict_online(x, [None] * len(x), prototypes) - expected)
    # On another grid, a peak at the very edge of prominence may count or not.
    assert np.quantile(gaps, 0.97) < 0.01


@pytest.mark.parametrize("x", [[[500.0]], [[500.0]] * 40, [[0.0]] * 3], ids=["one", "same", "zero"])
@pytest.mark.parametrize(("name", "settings"), EVERY)
def test_one_value_is_one_category(name, settings, x):
    learner = make_learner(name, **settings).fit(x)
    assert np.isfinite(learner.predict_online([[480.0], [700.0]], None, [[500.0]])).all()
    if name != "ot-warp":
        assert make_learner(name, **settings).fit(x).peaks_ == pytest.approx(
            np.array(x[:1]), abs=0.01
        )


@pytest.mark.parametrize(("name", "settings"), PEAKED)
def test_a_constant_cue_does_no_harm(name, settings):
    x = vowels(L1["Dutch"], 5000, 30)
    peaks = make_learner(name, **settings).fit(np.column_stack([x, np.full(len(x), 1575)])).peaks_
    assert peaks == pytest.approx(np.array([[583, 1575], [795, 1575]]), abs=25)
