import numpy as np
import pandas as pd
import pytest

from l2bench import PluginError, PluginWarning, compare, make_learner, make_study
from tests import simulated
from tests.simulated import row

NB = type(make_learner("nb"))


def test_a_scikit_learn_classifier_is_a_learner():
    scores = compare(simulated.study(), "nb,sklearn.naive_bayes:GaussianNB").scores
    assert scores["log_likelihood"][0] == pytest.approx(scores["log_likelihood"][1], abs=1e-6)


def test_counts_become_repeated_rows_without_sample_weight():
    class Unweighted(NB):
        def fit(self, X, y):
            return super().fit(X, y)

    parts = simulated.tables()
    parts["exposure"]["count"] = np.arange(240) // 30
    scores = compare(make_study(simulated.settings(), **parts), {"a": NB, "b": Unweighted}).scores
    assert scores["log_likelihood"][0] == pytest.approx(scores["log_likelihood"][1], abs=1e-7)


def test_a_learner_that_overwrites_its_input_harms_no_other():
    class Vandal(simulated.Deaf):
        def fit(self, X, y):
            super().fit(X, y)
            X[:], y[:] = 0, "a"

        def predict_proba(self, X):
            X[:] = 0
            return super().predict_proba(X)

    alone, after = (
        row(compare(simulated.study(), x | {"nb": NB}), "nb") for x in ({}, {"v": Vandal})
    )
    assert alone.log_likelihood == after.log_likelihood


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda p: p * np.nan, "negative or NaN"),
        (lambda p: p - 0.5, "negative or NaN"),
        (lambda p: 2 * p, "do not sum to 1"),
        (lambda p: p[1:], "have shape"),
        (lambda p: 2 * p[:, :2], "one column for each of classes_"),
        (lambda p: 1 / 0, "ZeroDivisionError.*test_adapter.py"),
        (lambda p: exit(3), "SystemExit"),
    ],
)
def test_a_broken_learner_is_named_and_the_others_are_scored(answer, message):
    class Broken(simulated.Deaf):
        def predict_proba(self, X):
            return answer(super().predict_proba(X))

    with pytest.warns(PluginWarning, match=f"The learner broken failed: .*{message}"):
        result = compare(simulated.study(), {"broken": Broken, "nb": NB})
    assert list(result.scores["learner"]) == ["nb", "frequencies"]
    with pytest.raises(PluginError, match="broken"):
        compare(simulated.study(), {"broken": Broken})


def test_results_do_not_depend_on_order_company_or_workers():
    def scores(learners, **options):
        table = compare(simulated.study(), learners, **options).scores
        return table[table["learner"] == "ot"].reset_index(drop=True)

    alone = scores("ot")
    for other in (scores("knn,ot,nb"), scores("ot,nb", jobs=2)):
        pd.testing.assert_frame_equal(alone, other, check_exact=True)
    assert scores("ot", seed=1)["log_likelihood"][0] != alone["log_likelihood"][0]
