import numpy as np
import pandas as pd
import pytest

from l2bench import InputError, compare, make_study
from l2bench.cues.scales import Scale
from tests import simulated
from tests.simulated import row


@pytest.mark.parametrize(
    ("name", "expected"),
    [("hz", 1000), ("mel", 999.99), ("bark", 8.5274), ("erb", 15.289), ("log", 6.9078)],
)
def test_1000_hz_on_each_scale(name, expected):
    x = Scale(name, ["f1", "vot"], {})(np.array([[1000.0, -20.0]]))
    np.testing.assert_allclose(x, [[expected, -20]], 1e-4)


def seen_by_a_learner(study, normalise):
    seen = {}

    class Spy(simulated.Deaf):
        def fit(self, X, y):
            seen["exposure"] = X
            return super().fit(X, y)

        def predict_proba(self, X):
            seen["stimuli"] = X
            return super().predict_proba(X)

    compare(study, {"spy": Spy}, normalise=normalise)
    return seen


def two_talkers():
    small, large = simulated.tokens(seed=1), simulated.tokens(seed=2)
    large[["f1", "f2"]] *= 1.3
    return pd.concat([small.assign(talker="small"), large.assign(talker="large")])


@pytest.mark.parametrize("name", ["lobanov", "nearey", "nearey-formant"])
def test_talker_normalisation_equals_its_definition(name):
    exposure = two_talkers()
    parts = simulated.tables() | {"exposure": exposure}
    parts["stimuli"]["talker"] = "large"
    study = make_study(simulated.settings(languages={"xx": {"shuffle": False}}), **parts)
    own = exposure.loc[exposure["talker"] == "large", ["f1", "f2"]].to_numpy()
    definition = {
        "lobanov": lambda x: (x - own.mean(axis=0)) / own.std(axis=0),
        "nearey": lambda x: np.log(x) - np.log(own).mean(),
        "nearey-formant": lambda x: np.log(x) - np.log(own).mean(axis=0),
    }[name]
    seen = seen_by_a_learner(study, name)
    np.testing.assert_allclose(seen["exposure"][240:], definition(own), atol=1e-12)
    np.testing.assert_allclose(
        seen["stimuli"], definition(parts["stimuli"][["f1", "f2"]]), atol=1e-12
    )


def test_a_continuum_cannot_supply_its_own_talkers_mean():
    steps = np.linspace(simulated.VOWELS["i"], simulated.VOWELS["e"], 9)
    sounds = pd.DataFrame(steps, columns=["f1", "f2"]).assign(
        stimulus=list("123456789"), talker="new"
    )
    trials = simulated.responses(sounds, simulated.posterior(sounds, lapse=0.02), listeners=30)
    sounds[["f1", "f2"]] *= 1.15
    parts = {
        "stimuli": sounds.assign(category=list("iiiiieeee")),
        "responses": trials,
        "exposure": two_talkers(),
    }
    with pytest.raises(
        InputError, match=r"talkers\.csv, in the columns talker, f1_logmean, f2_logmean"
    ):
        compare(make_study(simulated.settings(), **parts), "nb", normalise="nearey")

    def explained(mean):
        talkers = pd.DataFrame([["new", *mean]], columns=["talker", "f1_logmean", "f2_logmean"])
        study = make_study(simulated.settings(), **parts, talkers=talkers)
        return row(compare(study, "nb", normalise="nearey-formant"), "nb").explained

    true, own = np.log(1.15 * np.array(list(simulated.VOWELS.values()))), np.log(1.15 * steps)
    assert explained(true.mean(axis=0)) > max(0.9, explained(own.mean(axis=0)) + 0.02)


def test_none_unless_asked_and_the_output_names_the_choice():
    assert "no talker normalisation" in compare(simulated.study(), "nb").format()
    result = compare(simulated.study(), "nb", normalise="hz,bark")
    assert (
        list(result.scores["learner"][:2]) == ["nb[hz]", "nb[bark]"] and "Bark" in result.format()
    )


def test_a_zero_formant_has_no_logarithm():
    parts = simulated.tables()
    parts["exposure"].loc[6, "f2"] = 0
    with pytest.raises(InputError, match="exposure, row 7, column 'f2': '0' is not above 0"):
        compare(make_study(simulated.settings(), **parts), "nb", normalise="log")
