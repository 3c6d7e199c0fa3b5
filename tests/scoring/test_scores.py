import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from l2bench import compare, make_study
from tests import simulated
from tests.simulated import row


def slow_ceiling(trials, pooled):
    counts = pd.crosstab(trials["stimulus"], trials["response"])
    same, total = [], []
    for trial in trials.itertuples():
        own = trials[
            (trials["listener"] == trial.listener) & (trials["stimulus"] == trial.stimulus)
        ]
        same.append(
            counts.loc[trial.stimulus, trial.response]
            - (1 if pooled else (own["response"] == trial.response).sum())
        )
        total.append(counts.loc[trial.stimulus].sum() - (1 if pooled else len(own)))
    s = np.geomspace(1e-3, 100, 3000)[:, None]
    return np.log((same + s) / (total + 4 * s)).mean(axis=1).max()


@pytest.mark.parametrize("pooled", [False, True])
def test_the_ceiling_equals_its_definition(pooled):
    parts = simulated.tables(n=12, listeners=6, repeats=4)
    trials = parts["responses"].sample(frac=0.8, random_state=0)
    parts["responses"] = trials.drop(columns="listener") if pooled else trials
    found = row(compare(make_study(simulated.settings(), **parts), "nb"), "nb")
    assert found.ceiling == pytest.approx(slow_ceiling(trials, pooled), abs=1e-6)
    assert found.explained == pytest.approx(
        (found.log_likelihood + np.log(4)) / (found.ceiling + np.log(4))
    )


def test_held_out_scores_equal_a_plain_script():
    """Five listeners make five folds of one, so the script needs none of our code."""
    parts = simulated.tables(listeners=5, lapse=0.15)
    trials = parts["responses"]
    cell = trials["stimulus"].str[1:].astype(int), trials["response"].map("ieau".index)

    def log_p(point):
        return np.log(
            simulated.posterior(parts["stimuli"], sharpness=point[0], lapse=point[1])[cell]
        )

    scores, rates = [], []
    for listener in trials["listener"].unique():
        test = (trials["listener"] == listener).to_numpy()
        best = minimize(
            lambda x, t=test: -log_p(x)[~t].sum(), [1, 0.1], bounds=[(0.01, 9), (1 / 321, 1)]
        )
        scores.append(log_p(best.x)[test].mean())
        rates.append(np.log((np.bincount(cell[1][~test]) + 1) / 324)[cell[1][test]].mean())
    result = compare(make_study(simulated.settings(), **parts), {"truth": simulated.Truth})
    units = result.units.query("learner == 'truth' and unit == 'listener'")
    np.testing.assert_allclose(units["log_likelihood"], scores, atol=1e-4)
    assert row(result, "truth").match == pytest.approx(
        simulated.posterior(parts["stimuli"])[cell].mean()
    )
    assert row(result, "frequencies").log_likelihood == pytest.approx(np.mean(rates))


def test_knn_trained_on_the_scored_responses_is_no_look_up_table():
    found = row(compare(simulated.one_table(n=150, lapse=0.1), "knn"), "knn")
    assert 0.85 < found.explained < 1.05


@pytest.mark.parametrize("pooled", [False, True])
def test_what_only_memory_could_predict_is_not_predicted(pooled):
    """Each stimulus has a label of its own that nothing in its cues gives away."""
    sounds, rng = simulated.stimuli(200), np.random.default_rng(0)
    trials = simulated.responses(sounds, 0.02 + 0.92 * np.eye(4)[rng.integers(0, 4, 200)]).merge(
        sounds
    )
    result = compare(trials.drop(columns=["listener"] * pooled), "knn,nb,ot", simulated_listeners=2)
    assert result.scores["explained"].max() < 0.02 and result.scores["ceiling"][0] > -0.5


@pytest.mark.parametrize(("talkers", "held_out"), [(10, "talkers"), (0, "stimuli")])
def test_stimuli_that_are_the_exposure_are_held_out_of_it(talkers, held_out):
    rng = np.random.default_rng(0)
    sounds = simulated.stimuli(200).assign(category=rng.choice(list("ieau"), 200))
    if talkers:
        sounds["talker"] = np.arange(200) % talkers
    trials = sounds[["stimulus"]].assign(response=sounds["category"], count=20)
    exposure = sounds.drop(columns="stimulus").assign(language="xx")
    result = compare(
        make_study(simulated.settings(), stimuli=sounds, responses=trials, exposure=exposure), "knn"
    )
    assert row(result, "knn").explained < 0.02 < 0.99 < row(result, "intended").explained
    assert f"Held-out {held_out}" in result.format()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("own_responses", [False, True])
def test_on_random_responses_no_learner_scores_above_chance(seed, own_responses):
    parts = simulated.tables(lapse=1, listeners=30, seed=seed)
    if own_responses:
        del parts["exposure"]
    result = compare(make_study(simulated.settings(), **parts), simulated_listeners=2)
    scores = result.scores
    assert (scores["log_likelihood"] < scores["chance"] + 0.002).all()
    assert scores["explained"].isna().all() and "not clearly above chance" in " ".join(result.notes)


def test_explained_needs_five_listeners():
    for listeners in (1, 4):
        result = compare(simulated.study(listeners=listeners), "nb")
        assert np.isnan(row(result, "nb").explained) and "at least 5 listeners" in " ".join(
            result.notes
        )
        assert row(result, "nb").log_likelihood > -0.9


def test_the_verdict_says_when_response_rates_do_as_well():
    sounds = simulated.stimuli()
    trials = simulated.responses(sounds, np.tile([0.85, 0.05, 0.05, 0.05], (40, 1))).merge(sounds)
    result = compare(trials, "nb")
    assert row(result, "frequencies").explained > 0.95
    assert "does not clearly beat the baseline 'frequencies'" in result.verdicts["verdict"][0]


def test_a_group_with_one_response_is_left_out_with_a_note():
    parts = simulated.tables()
    parts["responses"].loc[0, ["group", "listener"]] = "dropout"
    groups = {name: {"l1": "xx"} for name in ("native", "dropout")}
    result = compare(
        make_study(simulated.settings(groups=groups, options=list("aeiu")), **parts), "nb"
    )
    assert set(result.scores["group"]) == {"native"} and "left out" in " ".join(result.notes)
