import numpy as np
import pandas as pd
import pytest

from l2bench import InputError, compare, make_learner, make_study
from tests import simulated
from tests.simulated import row

L1 = {"i": (340, 2200), "A": (700, 1500), "U": (360, 1000)}
SOUNDS, OWN, FOREIGN = simulated.stimuli(), simulated.tokens(L1, language="yy"), simulated.tokens()
NB = make_learner("nb").fit(OWN[["f1", "f2"]], OWN["category"])  # its classes are A, U, i
TABLE = {"yy:i": {"xx:i": 3, "xx:e": 1}, "yy:A": {"xx:a": 1}, "yy:U": {"xx:u": 1, "xx:a": 1}}
AS_MATRIX = np.array([[1, 0, 0, 0], [0.5, 0, 0, 0.5], [0, 0.25, 0.75, 0]])


def naive(trials=None, group=None, **settings):
    groups = {"native": {"l1": "yy", "l2": "xx", "exposure": 0, **(group or {})}}
    trials = simulated.tables()["responses"] if trials is None else trials
    config = simulated.settings(groups=groups, **settings)
    return make_study(config, stimuli=SOUNDS, responses=trials, exposure=pd.concat([OWN, FOREIGN]))


def expected_match(study, p, labels="aeiu"):
    """Probability matching has no fitted parameter, so `match` shows the mapping exactly."""
    trials = study.responses
    return p[trials["stimulus"].cat.codes, [labels.index(r) for r in trials["response"]]].mean()


def test_each_mapping_equals_its_definition():
    heard = (
        pd.DataFrame(NB.predict_proba(FOREIGN[["f1", "f2"]])).groupby(FOREIGN["category"]).sum().T
    )
    matrices = {
        "acoustic": heard.div(heard.sum(axis=1), axis=0).to_numpy(),
        "counterpart": np.array([[1, 0, 0, 0], [0.25] * 4, [0, 0, 1, 0]]),
        "table": AS_MATRIX,
    }
    study = naive(counterparts=[["xx:a", "yy:A"]], mappings=TABLE)
    result, p = compare(study, "nb", mapping=list(matrices)), NB.predict_proba(SOUNDS[["f1", "f2"]])
    for name, matrix in matrices.items():
        assert row(result, f"nb[{name}]").match == pytest.approx(expected_match(study, p @ matrix))


@pytest.mark.parametrize(
    ("rule", "same"), [("matching", True), ("fitted", False), ("best-guess", False)]
)
def test_before_equals_after_only_under_probability_matching(rule, same):
    before, after = compare(naive(), "nb", mapping="acoustic:before,acoustic", rule=rule).scores[
        "log_likelihood"
    ][:2]
    assert (abs(before - after) < 1e-9) == same


def test_answers_in_l1_after_l2_go_through_the_reverse_mapping():
    trials = simulated.responses(SOUNDS, simulated.posterior(SOUNDS, L1), L1)
    study = naive(trials, {"answers": "l1", "exposure": 1}, mappings=TABLE)
    p = (
        make_learner("nb")
        .fit(FOREIGN[["f1", "f2"]], FOREIGN["category"])
        .predict_proba(SOUNDS[["f1", "f2"]])
    )
    backwards = (AS_MATRIX / AS_MATRIX.sum(axis=0)).T
    result = compare(study, "nb", mapping="table,acoustic")
    assert row(result, "nb[table]").match == pytest.approx(
        expected_match(study, p @ backwards, "AUi")
    )
    assert row(result, "nb[acoustic]").explained > row(result, "nb[table]").explained


def test_answers_in_both_languages_fit_a_language_bias():
    both = {f"yy:{k}": v for k, v in L1.items()} | {
        f"xx:{k}": v for k, v in simulated.VOWELS.items()
    }
    p = simulated.posterior(SOUNDS, both) * np.exp([0, 0, 0, 1, 1, 1, 1])
    trials = simulated.responses(SOUNDS, p / p.sum(axis=1, keepdims=True), both, listeners=30)
    group = {"answers": "both", "exposure": 4 / 7}
    found = row(compare(naive(trials, group), "nb"), "nb")
    assert found.language_bias == pytest.approx(1, abs=0.2) and found.fitted == 3
    with pytest.raises(InputError, match="could be of either"):
        compare(naive(trials.replace("xx:i", "i"), group), "nb")


def test_buttons_stand_for_categories():
    parts = simulated.tables()
    plain = row(compare(make_study(simulated.settings(), **parts), "nb"), "nb")
    parts["responses"] = parts["responses"].replace({"response": {"i": "feel", "a": "a:"}})
    buttons = simulated.settings(responses={"feel": "xx:i", "a:": "a"})
    assert row(compare(make_study(buttons, **parts), "nb"), "nb").explained == pytest.approx(
        plain.explained
    )


@pytest.mark.parametrize(
    ("mapping", "settings", "message"),
    [
        ("table", {}, r"needs weights under \[mappings\]"),
        ("table", {"mappings": {"yy:i": {"xx:Q": 1}}}, "xx:Q, which is no category"),
        ("counterpart", {"counterparts": [["A", "a"]]}, "languages in front"),
        ("accoustic", {}, "Did you mean 'acoustic'"),
    ],
)
def test_a_mapping_that_cannot_work_says_why(mapping, settings, message):
    with pytest.raises(InputError, match=message):
        compare(naive(**settings), "nb", mapping=mapping)
