import os
import threading

import numpy as np
import pytest
from scipy.special import softmax

import l2bench
from l2bench import InputError, PluginError, Tunable, hookimpl
from l2bench.authoring.contract import CHECKS
from l2bench.plugin.registry import Registry
from tests import simulated


@pytest.mark.parametrize("name", Registry().names("learner"))
def test_every_built_in_learner_keeps_the_contract(name):
    assert l2bench.check_learner(name)["passed"].all()


class Nearest:
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.means = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self

    def predict_proba(self, X):
        return softmax(-np.abs(X[:, None] - self.means).sum(axis=2) / 100, axis=1)


class Unlabelled:
    needs_labels, max_cues = False, 1
    tunable = {"scale": Tunable(0.1, 10, 1, per_cue=True)}  # noqa: RUF012
    scale = 1

    def fit(self, X, y):
        assert X.shape[1] == 1 and set(y) == {None}

    def dissimilarity(self, A, B):
        return np.abs((A - B) * self.scale)[:, 0]

    def predict_online(self, X, y, prototypes):
        return np.abs(X - prototypes.T)


class Frames(Nearest):
    takes = "frames"

    def fit(self, X, y):
        return super().fit(np.array([x.mean(axis=0) for x in X]), y)

    def predict_proba(self, X):
        return super().predict_proba(np.array([x.mean(axis=0) for x in X]))


@pytest.mark.parametrize(
    "learner", [Nearest, Unlabelled, Frames, "sklearn.tree:DecisionTreeClassifier"]
)
def test_each_kind_of_learner_can_pass(learner):
    assert l2bench.check_learner(learner)["passed"].all()


class Zeros(Nearest):
    def predict_proba(self, X):
        return 0 * super().predict_proba(X)


class WrongLog(Nearest):
    def predict_log_proba(self, X):
        return np.log(softmax(self.predict_proba(X), axis=1))


class Misordered(Nearest):
    def fit(self, X, y):
        super().fit(X, y).classes_ = np.array(list(dict.fromkeys(y)))


class Unseeded(Nearest):
    def fit(self, X, y):
        super().fit(X + np.random.default_rng().random(X.shape), y)


class Scribbles(Nearest):
    def predict_proba(self, X):
        X -= 1
        return super().predict_proba(X)


class ScribblesOnFrames(Frames):
    def fit(self, X, y):
        X[0] *= 1.01
        super().fit(X, y)


class NeedsTwoCategories(Nearest):
    def fit(self, X, y):
        super().fit(X, y).classes_[1]


class NeedsTwoTokens(Nearest):
    def fit(self, X, y):
        super().fit(X, y).means[0] = X[1]


class NoNewCategories(Nearest):
    incremental = True

    def partial_fit(self, X, y):
        pass


class Remembers(Nearest):
    fits = 0

    def fit(self, X, y):
        self.fits += 1
        super().fit(X * self.fits, y)


class Peeks(Nearest):
    def predict_online(self, X, y):
        return np.equal.outer(y, self.classes_) * 1.0


class Untunable(Nearest):
    tunable = {"width": Tunable(0.1, 10, 1)}  # noqa: RUF012


class KnowsItsProcess(Nearest):
    def __init__(self):
        self.offset = os.getpid()

    def fit(self, X, y):
        super().fit(X + self.offset % 1000 / 100, y)


BROKEN = [
    (Zeros, "probabilities sum to 1"),
    (WrongLog, "probabilities sum to 1"),
    (Misordered, "columns follow classes_"),
    (Unseeded, "a seed repeats"),
    (Scribbles, "inputs are not modified"),
    (ScribblesOnFrames, "inputs are not modified"),
    (NeedsTwoCategories, "one category"),
    (NeedsTwoTokens, "one token"),
    (NoNewCategories, "more exposure"),
    (Remembers, "more exposure"),
    (Peeks, "trial by trial"),
    (Untunable, "tunable parameters"),
    (KnowsItsProcess, "runs in a worker"),
    (lambda lock=threading.Lock(): Nearest(), "runs in a worker"),  # noqa: B008
]


@pytest.mark.parametrize(("learner", "check"), BROKEN)
def test_each_check_catches_a_broken_learner(learner, check):
    assert {check for _, check in BROKEN} == set(CHECKS)
    with pytest.raises(PluginError, match=f"\n  {check}: "):
        l2bench.check_learner(learner)


def test_the_command_fails_with_the_check(cli, tmp_path):
    done = cli("plugin", "check", "sklearn.linear_model:LogisticRegression", status=1)
    assert "FAILED" in done.stdout and "one category" in done.stderr


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "path",
    [
        "sklearn.naive_bayes:GaussianNB",
        "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis",
        "sklearn.neighbors:KNeighborsClassifier",
        "sklearn.tree:DecisionTreeClassifier",
    ],
)
def test_a_scikit_learn_classifier_needs_only_its_path(path):
    result = l2bench.compare(simulated.study(), path, simulated_listeners=2)
    assert simulated.row(result, path).explained > 0.5


class Rival:
    @hookimpl
    def l2bench_learners(self):
        return {"nb": Nearest}


def test_the_list_shows_defaults_origins_and_clashes():
    table = l2bench.list_plugins([Rival()]).set_index(["name", "origin"])
    assert table["parameters"]["knn", "l2bench_plugins"]["k"] == 3
    assert "l2bench_plugins, Rival" in table["problem"]["nb", "Rival"]
    with pytest.raises(InputError, match="More than one plugin"):
        l2bench.make_learner("nb", plugins=[Rival()])


@pytest.mark.parametrize("name", ["nb", "all", "../up", 'a"b', "9lives", ""])
def test_a_new_plugin_needs_a_free_and_plain_name(name, tmp_path):
    with pytest.raises(InputError):
        l2bench.new_plugin(name, tmp_path)


def test_a_new_plugin_overwrites_nothing(tmp_path):
    l2bench.new_plugin("class", tmp_path)
    l2bench.check_learner("class", plugins=[tmp_path / "class_learner.py"])
    with pytest.raises(InputError, match="exists already"):
        l2bench.new_plugin("class", tmp_path)
