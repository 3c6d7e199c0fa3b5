"""Real listeners, against figures that were computed independently of this code."""

import numpy as np
import pytest
from scipy.stats import ttest_rel

from l2bench import compare, load_study, make_study
from tests.simulated import row


def test_cutler2004():
    result = compare("cutler2004", "nb")
    for group, ceiling, explained, intended in (
        ("american", -0.82, 0.85, 0.83),
        ("dutch", -1.07, 0.76, 0.61),
    ):
        found = row(result, "nb", group)
        assert (found.chance, found.ceiling) == pytest.approx((-np.log(12), ceiling), abs=0.005)
        assert found.explained == pytest.approx(explained, abs=0.04)
        assert row(result, "intended", group).explained == pytest.approx(intended, abs=0.02)
    assert found.exposure_low <= found.exposure <= found.exposure_high


@pytest.mark.parametrize(
    ("kind", "sizes", "ceiling", "nb", "knn"),
    [
        ("natural", (28, 72, 3983), -0.557, 0.85, 0.79),
        ("synthetic", (31, 146, 8970), -1.258, 0.68, 0.55),
    ],
)
def test_persson2025(mirror, kind, sizes, ceiling, nb, knn):
    result = compare(f"persson2025-{kind}", "nb,knn", parameters={"knn.k": 25})
    found = row(result, "nb")
    assert (found.listeners, found.items, found.responses) == sizes
    assert (found.chance, found.ceiling) == pytest.approx((-2.079, ceiling), abs=0.001)
    assert (found.explained, row(result, "knn").explained) == pytest.approx((nb, knn), abs=0.02)


def test_the_talker_of_the_stimuli_is_not_in_the_exposure(mirror):
    study = load_study("persson2025-natural")
    assert len(study.exposure) == 1168 and "E2" not in set(study.exposure["talker"])
    assert row(compare(study, "knn", normalise="hz"), "knn").explained == pytest.approx(
        0.42, abs=0.05
    )


def test_hillenbrand1995(mirror):
    result = compare("hillenbrand1995", "ideal", parameters={"ideal.noise": 0, "ideal.shift": 0})
    found = row(result, "ideal")
    assert result.run["studies"][0]["groups"]["native"]["held_out"] == ["talkers"]
    assert (found.items, found.ceiling, found.explained) == pytest.approx(
        (1665, -0.202, 0.94), abs=0.01
    )
    assert row(result, "intended").match == pytest.approx(0.946, abs=0.001)


def test_parrish_listeners_and_monolingual_learners_differ_in_the_same_direction(mirror):
    study = load_study("parrish-continuum")
    told = study.responses[study.responses["stimulus"].isin(["1", "5", "11"])]
    shares = (told["response"] == "u").groupby([told["group"], told["stimulus"].astype(int)]).mean()
    assert list(shares["en told en"]) == pytest.approx([0.03, 0.78, 0.99], abs=0.006)
    assert list(shares["es told en"]) == pytest.approx([0.05, 0.39, 0.96], abs=0.006)

    settings = study.config.model_dump(exclude_none=True)
    settings["groups"] = {name: {"l1": group["l1"]} for name, group in settings["groups"].items()}
    tables = {name: table.frame for name, table in study.tables.items()}
    result = compare(make_study(settings, **tables), "nb,ot,knn")
    rows = result.predictions.query("response == 'u' and learner != 'frequencies'")
    u = rows.pivot_table(["observed", "matching"], "learner", "group")
    for source in ("observed", "matching"):
        assert (u[source, "en told en"] > u[source, "es told es"] + 0.05).all()


def test_kleinschmidt_boundaries_and_a_learner_that_follows_them(mirror):
    result = compare("kleinschmidt-vot", "tdke", simulated_listeners=2)
    found = result.boundaries.query("learner == 'tdke'")
    assert list(found["observed"]) == pytest.approx([18.4, 22.7, 28.5, 32.4, 36.3], abs=0.05)
    assert result.scores.query("learner == 'tdke'")["listeners"].sum() == 138
    gains = result.units.query("unit == 'listener'").pivot(
        index="id", columns="learner", values="log_likelihood"
    )
    assert ttest_rel(gains["tdke"], gains["tdke[untrained]"], alternative="greater").pvalue < 0.001


def test_the_weiand_grid_has_339_stimuli():
    stimuli = load_study("weiand2006").stimuli
    assert len(stimuli) == 339 and list(stimuli[["f1", "f2", "duration"]].nunique()) == [14, 10, 3]
