import numpy as np
import pandas as pd
import pytest

from l2bench import make_learner
from l2bench.authoring.workloads import grid
from tests.oracles import praat

X, Y, STIMULI = grid(categories=26)


@pytest.fixture(scope="module")
def trained():
    ot = make_learner("ot", random_state=0).fit(X, Y)
    assert ot.rankings_.size == 702
    return ot


def fraction_correct(ot):
    return ot.predict_proba(X)[np.arange(len(Y)), Y].mean()


def test_learning(race, trained):
    """The paper's 4 x 100,000 x 10 steps. Praat is timed on a hundredth of them."""
    pairs = (
        pd.DataFrame(np.column_stack([trained.steps_.rows(X), Y]))
        .value_counts()
        .reset_index()
        .to_numpy()
    )
    distribution = praat.pairs(pairs[:, :3], pairs[:, 3], pairs[:, 4])
    grammars = [praat.grammar(np.full((27, 26), 100.0), pairs[:, :3]) for _ in range(3)]

    def peer():
        praat.learn(grammar := grammars.pop(), distribution, 1000, chews=10)
        return grammar

    def ours(replications=100_000):
        return make_learner("ot", replications=replications, chews=10, random_state=0).fit(X, Y)

    _, answers = race(
        "GLA learning, 702 constraints", ours, {"Praat": peer}, 1000, scale=100, rounds=3
    )
    light = ours(1000)
    expected = fraction_correct(light)
    light.rankings_ = praat.rankings(answers["Praat"], (27, 26))
    assert fraction_correct(light) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("title", "goal"),
    [("OT probabilities, 339 stimuli", 1000), ("OT noisy evaluation, 339 x 10,000", None)],
)
def test_probabilities(race, trained, title, goal):
    """10,000 draws give Praat a standard error of at most 0.005. It is timed on 100."""
    inputs = trained.steps_.rows(STIMULI)
    grammar = praat.grammar(trained.rankings_, inputs)
    ours, answers = race(
        title,
        lambda: (
            trained.predict_proba(STIMULI)
            if goal
            else trained.sample_counts(STIMULI, 10_000) / 10_000
        ),
        {"Praat": lambda: praat.probabilities(grammar, inputs, 100)},
        goal,
        scale=100,
        peer_rounds=2,
    )
    errors, variance = answers["Praat"] - ours, ours * (1 - ours) / 100
    assert (errors**2).sum() == pytest.approx(variance.sum(), rel=0.25)
