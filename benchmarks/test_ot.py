import numpy as np
import pandas as pd
import pytest

from l2bench import compare, make_learner
from l2bench.authoring.workloads import grid
from l2bench_datasets.replays.weiand2006 import PAPER_OT, design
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

    def ours(replications=100_000, seed=0):
        return make_learner("ot", replications=replications, chews=10, random_state=seed).fit(X, Y)

    praat.seed(0)
    _, answers = race(
        "GLA learning, 702 constraints", ours, {"Praat": peer}, 1000, scale=100, rounds=3
    )
    light = ours(1000)
    expected = np.mean([fraction_correct(ours(1000, seed)) for seed in range(20)])  # SD .006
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


def test_replay(race):
    """All of the replay's comparison for ot. Praat is timed on a hundredth of one simulated
    listener's steps in each group, with that group's grammar and pairs."""
    study, samples = design(), []
    for group in study.config.groups.values():
        share = {group.l1: 1, group.l2: group.exposure / (1 - group.exposure) if group.l2 else 0}
        rows = study.exposure.assign(
            count=lambda t, s=share: t["count"] * t["language"].astype(str).map(s)
        )
        rows = rows[rows["count"] > 0]
        labels, outputs = np.unique(
            rows["language"].astype(str) + rows["category"].astype(str), return_inverse=True
        )
        steps = np.column_stack(
            [np.unique(rows[cue], return_inverse=True)[1] for cue in study.cues]
        ) + np.array([0, 14, 24])
        start = np.full((27, len(labels)), 100.0)
        samples.append((praat.grammar(start, steps), praat.pairs(steps, outputs, rows["count"])))

    def peer():
        for grammar, pairs in samples:
            praat.learn(grammar, pairs, 1000, chews=10)

    def ours():
        return compare(study, "ot", mapping="table", parameters=PAPER_OT)

    result, _ = race(
        "OT in replay weiand2006", ours, {"Praat": peer}, 500, scale=100 * 10, rounds=1
    )
    assert result.scores.set_index(["learner", "group"])["explained"]["ot", "spanish"] > 0.9
