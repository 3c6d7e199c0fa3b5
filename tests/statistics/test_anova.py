import numpy as np
import pandas as pd
import pingouin
import pytest

from l2bench import compare, make_study
from l2bench.statistics.anova import learner_by_group
from tests import simulated

GROUPS = {"p": 7, "q": 12, "r": 9}


def scores(learners, ids, seed):
    rng = np.random.default_rng(seed)
    mixing = rng.normal(size=(learners, learners))
    return pd.DataFrame(
        rng.normal(0.3, 1, (len(ids), learners)) @ mixing, ids, list("wxyz")[:learners]
    )


def long(tables):
    frame = pd.concat(tables, names=["group", "id"]).reset_index()
    return frame.melt(["group", "id"], var_name="learner")


def assert_agrees(ours, theirs):
    ours, theirs = pd.DataFrame(ours).sort_values("F"), theirs.dropna(subset="F").sort_values("F")
    corrected = theirs.get("p_GG_corr", theirs["p_unc"]).fillna(theirs["p_unc"])
    np.testing.assert_allclose(ours["F"], theirs["F"])
    np.testing.assert_allclose(ours["p"], corrected, atol=1e-12)
    np.testing.assert_allclose(ours["eta_squared"], theirs["np2"])
    np.testing.assert_allclose(
        ours["df1"] / ours["epsilon"], theirs.get("DF1", theirs.get("ddof1", theirs.get("DF")))
    )


@pytest.mark.parametrize("learners", [2, 3, 4])
@pytest.mark.parametrize("seed", range(3))
class TestAgainstPingouin:
    def test_one_group(self, learners, seed):
        tables = {"p": scores(learners, range(9), seed)}
        theirs = pingouin.rm_anova(
            long(tables), "value", "learner", "id", correction=True, effsize="np2"
        )
        assert_agrees(learner_by_group(tables), theirs)

    def test_group_between(self, learners, seed):
        tables = {
            g: scores(learners, [f"{g}{i}" for i in range(n)], seed + n) for g, n in GROUPS.items()
        }
        theirs = pingouin.mixed_anova(
            long(tables), "value", "learner", "id", "group", correction=True
        )
        assert_agrees(learner_by_group(tables), theirs)

    def test_group_within(self, learners, seed):
        tables = {
            g: scores(learners, range(11), seed + n).sample(frac=1, random_state=n)
            for g, n in GROUPS.items()
        }
        theirs = pingouin.rm_anova(long(tables), "value", ["learner", "group"], "id", effsize="np2")
        assert_agrees(learner_by_group(tables), theirs)


def test_groups_that_share_some_units_get_an_anova_each():
    effects = learner_by_group({"p": scores(3, range(8), 0), "q": scores(3, range(5, 14), 1)})
    assert [effect.effect for effect in effects] == ["learner in p", "learner in q"]


def test_compare_has_group_between_listeners_and_within_items():
    parts = simulated.tables()
    other = simulated.tables(sharpness=0.2, listeners=8, group="other", prefix="O", seed=9)
    parts["responses"] = pd.concat([parts["responses"], other["responses"]])
    groups = {"native": {"l1": "xx"}, "other": {"l1": "xx"}}
    result = compare(make_study(simulated.settings(groups=groups), **parts))
    units = result.units[result.units["learner"] != "frequencies"]
    by_listener, by_item = (units[units["unit"] == unit] for unit in ("listener", "item"))
    assert_agrees(
        result.anova.query("unit == 'listener'"),
        pingouin.mixed_anova(
            by_listener, "log_likelihood", "learner", "id", "group", correction=True
        ),
    )
    assert_agrees(
        result.anova.query("unit == 'item'"),
        pingouin.rm_anova(by_item, "log_likelihood", ["learner", "group"], "id", effsize="np2"),
    )
