import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from l2bench import InputError, compare, make_study
from l2bench.exposure.inventory import open_inventory
from l2bench.exposure.tokens import Lottery, Tokens
from l2bench.plugin.registry import Registry
from tests import simulated
from tests.simulated import row

L1 = {"I": (340, 2200), "A": (700, 1500), "U": (360, 1000)}


def bilingual(trials=None, **group):
    parts = simulated.tables()
    parts["exposure"] = pd.concat([simulated.tokens(L1, language="yy"), parts["exposure"]])
    config = simulated.settings(groups={"native": {"l1": "yy", "l2": "xx", **group}})
    return make_study(config, **parts | ({} if trials is None else {"responses": trials}))


@pytest.mark.parametrize(
    ("share", "l1", "l2"), [(0, 180, 0), (0.25, 180, 60), (0.8, 60, 240), (1, 0, 240)]
)
def test_exposure_is_l2s_share_of_the_tokens(share, l1, l2):
    heard = []

    class Spy(simulated.Deaf):
        def fit(self, X, y):
            heard.append([sum(label.startswith(x) for label in y) for x in ("yy:", "xx:")])
            return super().fit(X, y)

    assert row(compare(bilingual(exposure=share), {"spy": Spy}), "spy").exposure == share
    assert heard[0] == [l1, l2]


@given(st.integers(0, 10**6), st.floats(0.01, 1), st.floats(0.01, 1))
def test_thinning_is_even_and_nested(seed, a, b):
    tokens = Tokens(np.arange(90.0)[:, None], np.repeat(list("abc"), [10, 30, 50]), np.ones(90))
    few, many = (
        Lottery(tokens, tokens.label, np.random.default_rng(seed)).draw(f) for f in sorted([a, b])
    )
    assert set(few.x.ravel()) <= set(many.x.ravel())
    assert abs((few.label == "b").sum() - 30 * min(a, b)) < 1 + 1e-9


@pytest.mark.parametrize("share", [0.0, 0.15, 1.0])
def test_a_planted_exposure_is_recovered(share):
    planted = compare(bilingual(exposure=share), "nb", rule="matching").predictions
    p = planted[planted["learner"] == "nb"].pivot(
        index="stimulus", columns="response", values="predicted"
    )
    trials = simulated.responses(
        simulated.stimuli(), p.to_numpy(), p.columns, listeners=40, repeats=10
    )
    found = row(compare(bilingual(trials), "nb"), "nb")
    assert found.exposure == share and found.fitted == 3
    assert share - 0.3 < found.exposure_low <= share <= found.exposure_high < share + 0.3


@pytest.mark.parametrize(
    ("name", "vowels"), [("en", 12), ("nl", 12), ("es", 5), ("pt", 7), ("es-lima-men", 5)]
)
def test_built_in_inventories_are_drawn_with_their_moments(name, vowels):
    population = open_inventory(name, ["f1", "duration"], {"duration": "s"}, Registry())
    x = population.draw(20_000, np.random.default_rng(0)).x.reshape(20_000, vowels, 2)
    np.testing.assert_allclose(x.mean(axis=0), population.mean, 0.01)
    np.testing.assert_allclose(x.std(axis=0), population.sd, 0.03)
    assert 0.05 < x[..., 1].mean() < 0.35


def test_an_inventory_table_serves_like_exposure_rows(tmp_path):
    parts = simulated.tables()
    del parts["exposure"]
    table = pd.DataFrame([(k, *v, *simulated.SD) for k, v in simulated.VOWELS.items()])
    parts["vowels"] = table.set_axis(["category", "F1", "F2", "F1_sd", "F2_sd"], axis=1)
    config = simulated.settings(languages={"xx": {"inventory": "vowels.csv"}})
    assert (
        row(compare(simulated.write(tmp_path / "toy", config, **parts), "nb"), "nb").explained > 0.9
    )


def test_a_language_is_learned_from_its_native_group():
    sounds = simulated.stimuli()
    p = simulated.posterior(sounds, lapse=0.02)
    trials = pd.concat(
        [
            simulated.responses(sounds, p),
            simulated.responses(sounds, p, group="expert", seed=5, prefix="E"),
        ]
    )
    groups = {"native": {"l1": "xx"}, "expert": {"l1": "yy", "l2": "xx", "exposure": 1}}
    result = compare(
        make_study(simulated.settings(groups=groups), stimuli=sounds, responses=trials), "knn"
    )
    assert row(result, "knn", "expert").explained > 0.95 > row(result, "knn", "native").explained

    groups["expert"]["exposure"] = 0.5
    with pytest.raises(InputError, match="Nothing is known of the language 'yy'"):
        compare(
            make_study(simulated.settings(groups=groups), stimuli=sounds, responses=trials), "knn"
        )
