"""The benchmark on data whose source is known."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from l2bench import InputError, Tunable, compare, load_study, make_study, recover
from l2bench.tasks.simulation import simulate
from l2bench.tasks.trials import trials_of
from tests import simulated
from tests.simulated import SD, VOWELS, Deaf, Truth, row


def test_each_source_is_recognised_on_the_synthetic_persson_design(mirror):
    table = recover("persson2025-synthetic", "ot,nb,knn,ideal", listeners=30, runs=2).recovery
    assert list(table.query("source == learner")["first"]) == [1] * 4


def test_twins_share_first_place_and_neither_wins():
    result = recover(
        simulated.study(), {"a": Truth, "b": Truth, "deaf": Deaf}, listeners=5, runs=10
    )
    twins = result.recovery.query("source == 'a' and learner != 'deaf'")
    assert set(twins["first"]) == {0.5} and not twins["winner"].any()
    assert "not enough" in result.format() and "simulated listeners" in result.format()
    with pytest.raises(InputError, match="two learners"):
        recover(simulated.study(), "nb")


def test_learners_that_learn_from_responses_learn_from_the_simulated_ones():
    """The listeners are deaf in simulation, so nb cannot do better than chance."""
    parts = simulated.tables()
    del parts["exposure"]
    found = recover(
        make_study(simulated.settings(), **parts), {"deaf": Deaf, "truth": Truth}, runs=2
    )
    deaf = found.experiments.query("source == 'deaf'")
    assert deaf["log_likelihood"].to_numpy() == pytest.approx(-np.log(4), abs=0.02)


def test_simulated_listeners_keep_the_design_and_follow_the_probabilities():
    (trials,) = trials_of(simulated.study(listeners=3, repeats=2))
    p = np.random.default_rng(0).dirichlet(np.ones(4), len(trials.items))
    many = simulate(trials, p, 2000, np.random.default_rng(1))
    assert len(many.listeners) == 2000 and set(many.units["listener"].responses) == {80}
    assert many.counts / 4000 == pytest.approx(p, abs=0.03)


def test_with_shuffled_responses_nothing_beats_the_response_rates(mirror):
    study = load_study("persson2025-synthetic")
    order = np.random.default_rng(0).permutation(len(study.responses))
    shuffled = study.responses.assign(response=study.responses["response"].array[order])
    scores = compare(replace(study, responses=shuffled), "all", simulated_listeners=2).scores
    best, rates = (scores.query(x)["log_likelihood"].max() for x in ("not baseline", "baseline"))
    assert scores["learner"].nunique() > 8 and best < rates + 0.005


def test_intervals_cover_about_95_percent():
    """The listeners differ in sharpness. The target is the mean score of all such experiments."""
    sounds, found = simulated.stimuli(20), []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        p = [
            simulated.posterior(sounds, sharpness=s, lapse=0.05) for s in rng.lognormal(-1, 0.5, 15)
        ]
        chosen = (rng.random((3, 15, 20, 1)) > np.cumsum(p, axis=2)[..., :-1]).sum(axis=3)
        _, who, which = np.indices(chosen.shape).reshape(3, -1)
        responses = {"listener": who, "stimulus": sounds["stimulus"].to_numpy()[which]}
        responses = pd.DataFrame(responses).assign(
            group="native", response=np.take(list(VOWELS), chosen.ravel())
        )
        study = make_study(
            simulated.settings(), stimuli=sounds, responses=responses, exposure=simulated.tokens()
        )
        found.append(compare(study, "nb").scores.iloc[0])
    found = pd.DataFrame(found)
    target = found["explained"].mean()
    covered = ((found["explained_low"] <= target) & (target <= found["explained_high"])).mean()
    print(f"covered: {covered:.3f}")
    assert 0.91 <= covered <= 0.99


class Shifted(Truth):
    response_bias = True
    tunable: ClassVar = {"shift": Tunable(-3, 3, 0, per_cue=True)}

    def __init__(self, shift=0.0):
        self.shift = shift

    def predict_proba(self, X):
        return super().predict_proba(X - self.shift * SD)


def test_planted_listener_parameters_are_recovered_and_counted():
    class Unbiased(Shifted):
        response_bias = False

    sounds = simulated.stimuli(100)
    p = Shifted(np.array([0.8, -0.5])).predict_proba(sounds[["f1", "f2"]].to_numpy())
    favoured = softmax(np.log(simulated.posterior(sounds)) + np.array([0, 0, 0, 1.5]), axis=1)
    parts = {"stimuli": sounds, "exposure": simulated.tokens()}
    a, b = (
        make_study(
            simulated.settings(), responses=simulated.responses(sounds, x, listeners=50), **parts
        )
        for x in (p, favoured)
    )
    found = row(compare(a, {"x": Unbiased}), "x")
    assert (found.shift_f1, found.shift_f2, found.fitted) == pytest.approx((0.8, -0.5, 4), abs=0.05)
    found = row(compare(b, {"x": Shifted}, parameters={"x.shift": 0.0}), "x")
    assert (found.bias_u - found.bias_i, found.fitted) == pytest.approx((1.5, 5), abs=0.3)
