"""Toy learners of each other kind go through the same pipeline, unchanged."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.special import expit
from sklearn.mixture import GaussianMixture

from l2bench import InputError, PluginWarning, compare, make_learner, make_study
from tests import simulated
from tests.simulated import row


class Clusters:
    needs_labels = False

    def fit(self, X, y):
        assert all(label is None for label in y)
        self.mixture = GaussianMixture(4, covariance_type="tied", random_state=0, n_init=3).fit(
            X / simulated.SD
        )

    def predict_proba(self, X):
        return self.mixture.predict_proba(X / simulated.SD)


class Ruler:
    needs_labels = False

    def fit(self, X, y):
        pass

    def dissimilarity(self, A, B):
        return 1000 * np.linalg.norm((A - B) / simulated.SD, axis=1)


class MeanFrame:
    takes = "frames"

    def fit(self, X, y):
        assert isinstance(X, list) and len({len(frames) for frames in X}) > 1
        self.nb = make_learner("nb").fit([frames.mean(axis=0) for frames in X], y)
        self.classes_ = self.nb.classes_

    def predict_log_proba(self, X):
        return self.nb.predict_log_proba([frames.mean(axis=0) for frames in X])


def abx_trials(distance, sharpness):
    rng, sounds = np.random.default_rng(0), simulated.stimuli()
    x, a, b = np.array([rng.choice(40, 3, replace=False) for _ in range(60)]).repeat(40, axis=0).T
    cues, ids = sounds[["f1", "f2"]].to_numpy(), sounds["stimulus"].to_numpy()
    p = expit(sharpness * (distance(cues[x], cues[b]) - distance(cues[x], cues[a])))
    said = np.where(rng.random(len(p)) < p, "a", "B")
    trials = pd.DataFrame({"stimulus": ids[x], "a": ids[a], "b": ids[b], "response": said})
    return trials.assign(listener=np.arange(len(p)) % 40, group="native")


def with_trials(trials):
    return make_study(simulated.settings(), **simulated.tables() | {"responses": trials})


def test_learners_without_labels_identify_by_prototypes():
    result = compare(simulated.study(), {"clusters": Clusters, "ruler": Ruler})
    assert row(result, "clusters").explained > 0.75 and row(result, "ruler").explained > 0.95


def test_abx_recovers_the_sharpness_of_a_dissimilarity():
    found = row(
        compare(with_trials(abx_trials(Ruler().dissimilarity, 8e-4)), {"ruler": Ruler}), "ruler"
    )
    assert found.sharpness == pytest.approx(8e-4, rel=0.15)
    assert found.chance == pytest.approx(-np.log(2)) and found.items == 60 and found.explained > 1


def test_abx_defaults_to_the_jensen_shannon_distance():
    truth = simulated.Truth()
    trials = abx_trials(
        lambda a, b: jensenshannon(truth.predict_proba(a), truth.predict_proba(b), axis=1), 4
    )
    by_id = trials.assign(response=trials["a"].where(trials["response"] == "a", trials["b"]))
    found, again = (
        row(compare(with_trials(t), {"truth": simulated.Truth}), "truth") for t in (trials, by_id)
    )
    assert found.sharpness == pytest.approx(4, rel=0.15) and found.explained == again.explained


def test_a_group_that_did_both_tasks_is_scored_on_each():
    trials = pd.concat([simulated.tables()["responses"], abx_trials(Ruler().dissimilarity, 8e-4)])
    assert list(compare(with_trials(trials), "nb").verdicts["group"]) == ["native", "native (ABX)"]


@pytest.fixture
def with_frames(tmp_path):
    parts = simulated.tables()
    for name in ("stimuli", "exposure"):
        parts[name]["features"] = [f"{name}{i}.npy" for i in range(len(parts[name]))]
        for i, token in enumerate(parts[name].itertuples()):
            np.save(tmp_path / token.features, np.tile([token.f1, token.f2], (2 + i % 5, 1)))
    return simulated.write(tmp_path, **parts)


def test_a_sequence_learner_is_compared_with_a_cue_learner(with_frames):
    scores = compare(with_frames, {"frames": MeanFrame, "nb": type(make_learner("nb"))}).scores
    assert scores["log_likelihood"][0] == pytest.approx(scores["log_likelihood"][1])


def test_nothing_is_unpickled(with_frames):
    np.save(with_frames / "stimuli2.npy", np.array([[{}]], object))
    with pytest.raises(InputError, match=r"stimuli\.csv, row 4, column 'features'"):
        compare(with_frames, {"frames": MeanFrame})


def test_a_sequence_learner_without_frames_is_named():
    with pytest.warns(PluginWarning, match="frames takes frames, which toy lacks"):
        compare(simulated.study(), {"frames": MeanFrame, "truth": simulated.Truth})
