"""Each simulated listener hears what a human heard, in the same order."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import spearmanr

from l2bench import InputError, compare, make_study
from tests.simulated import row

STEPS = np.arange(0.0, 61, 5)
STIMULI = pd.DataFrame({"stimulus": STEPS.astype(int), "vot": STEPS})
EXPOSURE = pd.DataFrame({"language": "en", "category": ["b", "p"], "vot": [10.0, 50.0]})
SETTINGS = {
    "name": "toy",
    "cues": ["vot"],
    "simulated": True,
    "groups": {"low": {"l1": "en"}, "high": {"l1": "en"}},
}


class Follower:
    """Its boundary moves a tenth of the way to each token."""

    uses_unlabelled = incremental = True

    def fit(self, X, y):
        self.classes_, self.boundary = np.array(["b", "p"]), 30.0
        return self

    def partial_fit(self, X, y):
        for (vot,) in X:
            self.boundary += (vot - self.boundary) / 10
        return self

    def predict_proba(self, X):
        return expit(np.outer(X[:, 0] - self.boundary, [-0.3, 0.3]))


def sessions(answered_training):
    """Each row has the true probability of its response in `p`."""
    rng, rows = np.random.default_rng(0), []
    for listener in range(12):
        group, steps = (("low", STEPS[:8]), ("high", STEPS[5:]))[listener % 2]
        human = Follower().fit(None, None)
        for phase, heard in (("pre", STEPS), ("training", rng.choice(steps, 30)), ("post", STEPS)):
            for trial, vot in enumerate(heard):
                p = human.predict_proba(np.array([[vot]]))[0]
                said = rng.choice(2, p=p)
                response = "bp"[said] if answered_training or phase != "training" else ""
                rows.append([group, listener, phase, trial, int(vot), response, p[said]])
                if phase == "training":
                    human.partial_fit([[vot]], None)
    return pd.DataFrame(rows, columns="group listener phase trial stimulus response p".split())


def study(rows):
    return make_study(SETTINGS, stimuli=STIMULI, responses=rows, exposure=EXPOSURE)


@pytest.mark.parametrize("answered_training", [False, True])
def test_each_trial_is_predicted_from_the_trials_before_it(answered_training):
    rows = sessions(answered_training)
    result = compare(study(rows), {"follower": Follower})
    scores = result.scores.set_index(["learner", "group", "phase"]).sort_index()
    for (group, phase), own in rows[rows["response"] != ""].groupby(["group", "phase"]):
        assert scores.loc[("follower", group, phase), "match"] == pytest.approx(own["p"].mean())
    gain = scores.loc["follower", "match"] - scores.loc["follower[untrained]", "match"]
    assert gain["low", "pre"] == 0 and gain["low", "post"] > 0.05


def test_the_column_trial_gives_the_order():
    rows = sessions(True)
    numbered = rows.assign(trial=rows.groupby("listener").cumcount()).sample(frac=1, random_state=0)
    a, b = (compare(study(x), {"f": Follower}).scores for x in (rows, numbered))
    key = ["learner", "group", "phase"]
    assert a.sort_values(key)["match"].to_numpy() == pytest.approx(
        b.sort_values(key)["match"].to_numpy()
    )


def test_groups_that_differ_in_training_share_their_parameters_and_the_anova_has_the_phase():
    result = compare(study(sessions(False)), {"follower": Follower, "again": Follower})
    assert result.scores.query("learner == 'follower'")["sharpness"].nunique() == 1
    assert "learner × phase" in set(result.anova["effect"])


def test_a_learner_that_needs_labels_stays_as_it_was_unless_there_is_feedback():
    rows = sessions(False)
    fixed = compare(study(rows), "nb")
    assert "learns nothing" in " ".join(fixed.notes) and "nb[untrained]" not in set(
        fixed.scores["learner"]
    )
    feedback = np.where(rows["stimulus"] > 15, "p", "b")
    taught = compare(
        study(rows.assign(feedback=np.where(rows["phase"] == "training", feedback, ""))), "nb"
    )
    found = taught.predictions.query("group == 'low' and stimulus == '25' and response == 'p'")
    p = found.set_index(["learner", "phase"])["matching"]
    assert p["nb", "pre"] == p["nb[untrained]", "post"] < 0.5 < p["nb", "post"]


def test_a_repeated_trial_number_is_refused():
    rows = sessions(True)
    with pytest.raises(InputError, match="comes twice"):
        compare(study(rows.assign(trial=rows["trial"] // 2)), "nb")


def test_abx_reports_accuracy_and_the_rank_correlation_over_triplets():
    class Ruler:
        needs_labels = False

        def fit(self, X, y):
            return self

        def dissimilarity(self, A, B):
            return abs(A - B)[:, 0]

    rng, x = np.random.default_rng(0), np.tile([5, 15, 20, 25, 35, 40, 50], 40)
    said_b = rng.random(len(x)) < expit((x - 30) / 12)
    rows = pd.DataFrame({"group": "low", "listener": np.arange(len(x)) // 28, "stimulus": x})
    rows = rows.assign(a=0, b=60, response=np.where(said_b, "b", "a"))
    stimuli = STIMULI.assign(category=np.where(STEPS > 30, "p", "b"))
    result = compare(
        make_study(SETTINGS, stimuli=stimuli, responses=rows, exposure=EXPOSURE), {"r": Ruler}
    )
    right = pd.Series(said_b == (x > 30)).groupby(x).mean()
    said = result.predictions.query("learner == 'r'").astype({"stimulus": int})
    model = (
        said[(said["response"] == "b") == (said["stimulus"] > 30)]
        .groupby("stimulus")["predicted"]
        .mean()
    )
    found = row(result, "r")
    assert (found.human_accuracy, found.accuracy) == pytest.approx((right.mean(), model.mean()))
    assert found.rank_correlation == pytest.approx(spearmanr(model.round(12), right)[0])


def test_a_control_group_shares_the_parameters_too():
    rows = sessions(False).query("group == 'low' or phase != 'training'")
    scores = compare(study(rows), {"f": Follower}).scores.query("learner == 'f'")
    assert scores["sharpness"].nunique() == 1 and set(scores["group"]) == {"low", "high"}
