import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from l2bench import compare, make_study
from l2bench.tasks.rule import Choice
from tests import simulated
from tests.simulated import row


@given(st.integers(0, 10**6), st.floats(0.01, 50))
def test_the_rule_is_a_softmax_over_the_options_offered(seed, sharpness):
    rng = np.random.default_rng(seed)
    log_p, offered = -rng.exponential(300, (6, 5)), rng.random((6, 5)) < 0.6
    offered[:, 0] = True
    found = Choice.of(log_p, None, offered * 1.0, np.arange(6)).probabilities(sharpness)
    expected = softmax(np.where(offered, sharpness * log_p, -np.inf), axis=1)
    np.testing.assert_allclose(found, expected, 1e-9, 1e-300)


def test_no_mass_on_any_option_is_a_guess_and_best_guess_shares_ties():
    log_p = np.array([[0, -np.inf, -np.inf], [-9, -1, -1]])
    choice = Choice.of(log_p, None, np.array([[0, 1, 1], [1, 1, 1.0]]), np.arange(2))
    assert choice.probabilities(np.inf).tolist() == [[0, 0.5, 0.5]] * 2


def test_planted_sharpness_and_lapse_are_recovered():
    study = simulated.study(sharpness=0.4, lapse=0.1, listeners=100, repeats=5)
    found = row(compare(study, {"truth": simulated.Truth}), "truth")
    assert (found.sharpness, found.lapse) == pytest.approx((0.4, 0.1), rel=0.1)
    assert found.fitted == 2 and 1 < found.explained < 1.02


def test_tiny_probabilities_are_not_floored():
    class Overconfident(simulated.Truth):
        def predict_proba(self, X):
            return simulated.posterior(pd.DataFrame(X, columns=["f1", "f2"]), sharpness=10)

    class Floored(Overconfident):
        def predict_proba(self, X):
            return np.maximum(super().predict_proba(X), 1e-6)

    learners = {"truth": simulated.Truth, "over": Overconfident, "floored": Floored}
    truth, over, floored = compare(simulated.study(sharpness=0.2), learners).scores["explained"][:3]
    assert over == pytest.approx(truth, abs=1e-4) and floored < truth - 0.04


def test_the_lapse_has_a_floor():
    study = simulated.study(sharpness=1000, lapse=0, listeners=5)
    lapses = compare(study, {"truth": simulated.Truth}, rule="best-guess").parameters["value"]
    np.testing.assert_allclose(lapses, 1 / (4 * 80 + 1))


def test_stand_ins_are_averaged_after_the_rule():
    ends = np.array([simulated.VOWELS[v] for v in "iiia" + "uuua"])
    sounds = pd.DataFrame(ends + np.arange(8)[:, None], columns=["f1", "f2"]).assign(
        stimulus=list("xxxxyyyy")
    )
    trials = pd.DataFrame(
        {"stimulus": list("xxyy"), "response": list("iaua"), "count": [750, 250] * 2}
    )
    study = make_study(
        simulated.settings(), stimuli=sounds, responses=trials, exposure=simulated.tokens()
    )
    result = compare(study, {"truth": simulated.Truth}, rule="best-guess")
    assert row(result, "truth").log_likelihood == pytest.approx(
        np.log([0.75, 0.25]) @ [0.75, 0.25], abs=2e-3
    )
    assert "stand-ins" in result.format()
