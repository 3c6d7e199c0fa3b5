import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats

from l2bench import compare, make_learner
from l2bench.statistics.contrasts import holm, paired
from l2bench.statistics.verdict import verdict
from tests import simulated
from tests.simulated import row


def test_a_contrast_is_scipys_paired_t_test():
    differences = np.random.default_rng(0).normal(0.3, 1, 14)
    ours, theirs = paired(differences), stats.ttest_1samp(differences, 0)
    assert (ours.p, ours.low, ours.high) == pytest.approx(
        (theirs.pvalue, *theirs.confidence_interval())
    )


def test_holm_equals_pingouin():
    p = np.random.default_rng(0).random(9) ** 3
    np.testing.assert_allclose(holm(p), pingouin.multicomp(p, method="holm")[1])


def test_ot_differs_from_a_reseeded_ot_about_one_time_in_twenty():
    study, called, naive = simulated.study(listeners=60, repeats=10, sharpness=0.2), [], []
    for seed in range(120):
        settings = {"ot.random_state": [1, 2], "ot.replications": 500}
        result = compare(study, "ot", parameters=settings, seed=seed)
        called.append(
            result.contrasts.query("unit == 'listener' and not baseline")["p_holm"].item() < 0.05
        )
        units = result.units.query("unit == 'listener'").pivot(
            index="id", columns="learner", values="log_likelihood"
        )
        naive.append(stats.ttest_rel(units.iloc[:, 1], units.iloc[:, 2]).pvalue < 0.05)
    print(f"called different: {np.mean(called):.3f}; without the jackknife: {np.mean(naive):.3f}")
    assert 0.008 < np.mean(called) < 0.11
    assert np.mean(naive) > 0.4  # without the jackknife


def test_two_copies_of_one_learner_do_not_differ():
    nb = type(make_learner("nb"))
    result = compare(simulated.study(), {"a": nb, "b": nb})
    assert (result.contrasts.query("not baseline")["p_holm"] > 0.99).all()
    assert result.verdicts["winner"].isna().all()


def test_the_true_model_wins():
    result = compare(
        simulated.study(), {"truth": simulated.Truth, "knn": type(make_learner("knn"))}
    )
    assert result.verdicts["winner"][0] == "truth"
    assert "beats knn by listener and by item" in result.verdicts["verdict"][0]


@pytest.mark.parametrize(
    ("difference", "p", "winner"), [(1, 0.01, "a"), (1, 0.2, None), (-1, 0.01, None)]
)
def test_a_winner_needs_listeners_and_items_to_agree(difference, p, winner):
    scores = [
        {"learner": name, "log_likelihood": -i, "explained": 0.5, "baseline": False}
        for i, name in enumerate("ab")
    ]
    pair = {"learner": "a", "against": "b"}
    contrasts = [
        pair | {"unit": "listener", "difference": 1, "p_holm": 0.001},
        pair | {"unit": "item", "difference": difference, "p_holm": p},
    ]
    assert verdict(scores, contrasts)[0] == winner


class Shifted(simulated.Truth):
    def predict_proba(self, X):
        return super().predict_proba(X + np.array([150, 0]))


class Noisy(simulated.Truth):
    random_state = None

    def predict_proba(self, X):
        return super().predict_proba(
            X + np.random.default_rng(self.random_state).normal(0, 3, X.shape)
        )


class TestLikeness:
    def test_the_truth_is_equivalent_and_a_shifted_model_different(self):
        result = compare(
            simulated.study(listeners=30, repeats=4), {"truth": simulated.Truth, "off": Shifted}
        )
        assert [row(result, name).likeness for name in ("truth", "off")] == [
            "equivalent",
            "different",
        ]
        assert result.likeness.query("learner == 'truth'")["difference"].abs().max() < 0.07

    def test_few_data_are_inconclusive_not_equivalent(self):
        result = compare(
            simulated.study(listeners=5, repeats=1), {"truth": simulated.Truth}, margin=0.05
        )
        assert row(result, "truth").likeness == "inconclusive"

    def test_simulating_more_listeners_raises_no_false_alarm(self):
        study = simulated.study(listeners=30)
        few, many = (
            compare(study, {"noisy": Noisy}, simulated_listeners=n).likeness for n in (3, 60)
        )
        assert (many["listeners"] == few["listeners"]).all() and (many["p_different"] > 0.05).all()
        np.testing.assert_allclose(few["high"] - few["low"], many["high"] - many["low"], 0.02)

    def test_pooled_counts_get_no_verdict(self):
        assert pd.isna(
            row(compare(simulated.one_table().drop(columns="listener"), "nb"), "nb").likeness
        )
