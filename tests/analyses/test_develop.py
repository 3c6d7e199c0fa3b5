from collections import Counter
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from l2bench import InputError, assimilate, compare, develop, make_learner, make_study
from l2bench_plugins.nb import NaiveBayes
from tests import simulated
from tests.simulated import VOWELS, row

L1 = {"I": (380, 2150), "A": (700, 1500), "U": (360, 1000)}
SOUNDS = simulated.stimuli(80)
OWN, FOREIGN = simulated.tokens(L1, 400, "yy"), simulated.tokens(n=300)
TABLE = {"yy:I": {"xx:i": 3, "xx:e": 1}, "yy:A": {"xx:a": 1}, "yy:U": {"xx:u": 1, "xx:a": 1}}
MATRIX = np.array([[0.75, 0.25, 0, 0], [0, 0, 1, 0], [0, 0, 0.5, 0.5]])  # I A U x i e a u


def learners(responses, group=None, **tables):
    groups = {"native": {"l1": "yy", "l2": "xx", **(group or {})}}
    settings = simulated.settings(groups=groups, mappings=TABLE)
    exposure = pd.concat([OWN, FOREIGN])
    return make_study(settings, stimuli=SOUNDS, responses=responses, exposure=exposure, **tables)


def bilingual(share):
    """The true probabilities for a listener with this share of L2 and the table's mapping."""
    prior = np.append(np.full(3, (1 - share) / 3), np.full(4, share / 4))
    p = simulated.posterior(SOUNDS, L1 | VOWELS) * prior
    return p / p.sum(axis=1, keepdims=True) @ np.vstack([MATRIX, np.eye(4)])


def inventory(path, means):
    table = pd.DataFrame({"category": list(means), "f1": list(means.values()), "f1_sd": 1.0})
    table.rename(columns={"f1": "x", "f1_sd": "x_sd"}).to_csv(path, index=False)
    return path


@pytest.fixture
def line(tmp_path):
    """One L1 category between two of L2's, and one that they share; all with SD 1."""
    return {
        "l1": inventory(tmp_path / "own.csv", {"E": 1.0, "U": 20.0}),
        "l2": inventory(tmp_path / "foreign.csv", {"e": 0.0, "a": 2.0, "u": 20.0}),
        "cues": "x",
    }


def test_a_curve_runs_from_the_mapped_monolingual_to_the_native(line):
    curves = develop(
        learners="nb", shares=[0, 0.5, 1], amounts=[2000], rule="best-guess", **line
    ).curves
    accuracy = curves.set_index(["test", "exposure"])["accuracy"]
    assert accuracy["l2", 0] == pytest.approx((0.5 + 0.5 + 1) / 3, abs=0.01)
    assert accuracy["l2", 1] == pytest.approx((2 * norm.cdf(1) + 1) / 3, abs=0.02)
    assert accuracy["l2", 0] < accuracy["l2", 0.5] < accuracy["l2", 1]
    assert accuracy["l1", 0] == pytest.approx(1)
    assert (curves["low"] <= curves["accuracy"]).all() and (
        curves["accuracy"] <= curves["high"]
    ).all()
    assert list(curves.query("test == 'l2'")["won_l1"].round(2))[::2] == [1, 0]


def test_tokens_are_added_or_replace_others(line):
    curves = develop(
        learners="nb", shares=[0.25, 0.5], amounts=[60], total="added,fixed", **line
    ).curves
    heard = curves.query("test == 'l2'").set_index(["total", "exposure"])[
        ["l1_tokens", "l2_tokens"]
    ] * [2, 3]
    assert heard.to_numpy() == pytest.approx(
        np.array([[120, 40], [120, 120], [90, 30], [60, 60]]), abs=2
    )


class Spy(NaiveBayes):
    lessons: ClassVar = []

    def fit(self, X, y, sample_weight=None):
        self.lessons.append((X.tobytes(), tuple(y)))
        return super().fit(X, y, sample_weight)


def test_a_sweep_trains_nothing_twice():
    Spy.lessons.clear()
    data = learners(simulated.responses(SOUNDS, bilingual(0.3)))
    develop(
        data, {"spy": Spy}, mapping="acoustic,table", order="mixed,l1-first", simulated_listeners=2
    )
    assert Spy.lessons and max(Counter(Spy.lessons).values()) == 1


def test_l1_first_is_heard_first_and_blending_merges_counterparts(tmp_path):
    Spy.lessons.clear()
    l1, l2 = (
        inventory(tmp_path / "a.csv", {"i": 0, "o": 9}),
        inventory(tmp_path / "b.csv", {"i": 1, "u": 5}),
    )
    how = {"shares": [0.4, 0.5], "order": "l1-first", "categories": "blended", "cues": "x"}
    develop(None, {"spy": Spy}, l1=l1, l2=l2, mapping="counterpart", simulated_listeners=2, **how)
    labels = Spy.lessons[-1][1]
    assert (set(labels[:200]), set(labels[200:])) == ({"b:i", "a:o"}, {"b:i", "b:u"})


def test_no_exposure_is_the_mapped_l1_learner_and_full_exposure_the_native():
    responses = simulated.responses(SOUNDS, bilingual(0.3))
    cells = responses["stimulus"].str[1:].astype(int), responses["response"].map("ieau".index)
    for share, tokens, onward in (
        (0, OWN, MATRIX[[1, 0, 2]]),
        (1, FOREIGN, np.eye(4)[[2, 1, 0, 3]]),
    ):
        nb = make_learner("nb").fit(tokens[["f1", "f2"]], tokens["category"])
        expected = (nb.predict_proba(SOUNDS[["f1", "f2"]]) @ onward)[cells].mean()
        result = compare(learners(responses, {"exposure": share}), "nb", mapping="table")
        assert row(result, "nb").match == pytest.approx(expected)


@pytest.mark.parametrize("share", [0.05, 0.3, 0.85])
def test_a_planted_exposure_is_recovered(share):
    responses = simulated.responses(SOUNDS, bilingual(share), listeners=40)
    found = row(compare(learners(responses), "nb", mapping="table"), "nb")
    assert found.exposure == share and found.exposure_low <= share <= found.exposure_high


def test_fitted_exposure_follows_proficiency():
    shares = np.linspace(0.02, 0.98, 16)
    parts = [
        simulated.responses(SOUNDS, bilingual(x), listeners=1, repeats=4, seed=i, prefix=f"P{i}-")
        for i, x in enumerate(shares)
    ]
    scores = pd.DataFrame({"listener": [p["listener"][0] for p in parts], "proficiency": shares})
    result = develop(learners(pd.concat(parts), listeners=scores), "nb", mapping="table")
    assert result.groups["rho"].item() > 0.9 and "rho with proficiency" in result.format()


def test_the_fitted_mapping_recovers_a_planted_one():
    responses = simulated.responses(SOUNDS, bilingual(0), listeners=60)
    result = compare(learners(responses, {"exposure": 0}), "nb", mapping="fitted,table,uniform")
    predicted = result.predictions.pivot(
        index=["stimulus", "response"], columns="learner", values="matching"
    )
    assert abs(predicted["nb[fitted]"] - predicted["nb[table]"]).max() < 0.04
    assert row(result, "nb[fitted]").fitted == 2 + 3 * 3
    assert row(result, "nb[uniform]").explained == pytest.approx(0, abs=1e-6)


def test_assimilation_finds_the_single_category_contrast(line):
    result = assimilate(**line)
    hardest = result.contrasts.iloc[0]
    assert list(hardest[["first", "second", "assimilation"]]) == ["a", "e", "single-category"]
    assert list(result.contrasts["overlap"]) == pytest.approx([1, 0, 0], abs=1e-6)


def test_observed_assimilation_and_ratings_stand_beside_the_prediction():
    sounds = pd.DataFrame({"stimulus": list(VOWELS), "category": list(VOWELS)})
    sounds[["f1", "f2"]] = list(VOWELS.values())
    responses = pd.DataFrame(
        [["i", "I", 4, 7], ["e", "I", 3, 2], ["e", "A", 1, 5], ["a", "A", 4, 6], ["u", "U", 4, 6]],
        columns=["stimulus", "response", "count", "rating"],
    ).assign(group="naive")
    settings = simulated.settings(groups={"naive": {"l1": "yy", "l2": "xx", "answers": "l1"}})
    result = assimilate(
        study=make_study(settings, stimuli=sounds, responses=responses, exposure=OWN)
    )
    cell = result.matrix.set_index(["category", "heard_as"]).loc["e", "I"]
    nb = make_learner("nb").fit(OWN[["f1", "f2"]], OWN["category"])
    assert list(cell[["predicted", "observed", "rating"]]) == pytest.approx(
        [nb.predict_proba([VOWELS["e"]])[0, 1], 0.75, 2]
    )
    assert (
        result.contrasts.set_index(["first", "second"]).loc[("e", "i"), "observed_overlap"] == 0.75
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"l1": "es"}, "both --l1 and --l2"),
        ({"shares": [0, 30]}, "from 0 to 1"),
        ({"total": "all"}, "added"),
        ({"l1": "es", "l2": "dutch"}, "inventory or file"),
    ],
)
def test_a_wrong_design_says_why(arguments, message):
    with pytest.raises(InputError, match=message):
        develop(**arguments)


def test_more_simulated_listeners_on_the_same_test_tokens_do_not_narrow_the_interval():
    data = learners(simulated.responses(SOUNDS, bilingual(0.3)))
    few, many = (develop(data, "nb", shares=[0, 1], simulated_listeners=n).curves for n in (5, 20))
    assert list(many["high"] - many["low"]) == pytest.approx(list(few["high"] - few["low"]))


def test_any_two_languages_of_a_study_make_a_pair_and_all_means_those_that_apply():
    data = learners(simulated.responses(SOUNDS, bilingual(0.3)))
    result = develop(data, "all", l1="xx", l2="yy", shares=[0, 1], simulated_listeners=2)
    assert set(result.curves["l2"]) == {"yy"} and result.groups.empty and not result.failures
    assert {"nb", "som"} <= set(result.curves["learner"]) and "hmm" not in set(
        result.curves["learner"]
    )
    with pytest.raises(InputError, match="zz"):
        develop(data, "nb", l1="xx", l2="zz")


def test_a_pair_of_a_studys_languages_takes_other_cues():
    result = develop("cutler2004", "nb", l1="en", l2="nl", cues="f1,f2", shares=[0, 1])
    assert result.run["studies"][0]["cues"] == ["f1", "f2"] and set(result.curves["l2"]) == {"nl"}
