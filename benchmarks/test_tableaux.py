"""The general tableau kernel, on the 702-constraint grammar as a file that Praat also opens."""

import numpy as np
import pandas as pd
import parselmouth
import pytest
from parselmouth.praat import call

import l2bench
from l2bench.authoring.workloads import grid
from l2bench.exchange.grammar_files import pairs_text
from tests.oracles import praat

X, Y, STIMULI = grid(categories=26)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """Our and Praat's reading of an untrained grammar, a trained one, and the pairs."""
    folder, names = tmp_path_factory.mktemp("tableaux"), [f"s{i}" for i in range(len(STIMULI))]
    for name, replications in (("fresh", 0), ("trained", 10_000)):
        ot = l2bench.make_learner("ot", replications=replications, random_state=0).fit(X, Y)
        assert ot.rankings_.size == 702
        l2bench.write_grammar(l2bench.grammar_of(ot, STIMULI, names), folder / name)
    pairs = pd.DataFrame({"input": np.repeat(names, len(X) // len(names)), "output": Y.astype(str)})
    (folder / "pairs").write_text(pairs_text(pairs.value_counts().reset_index(name="weight"), ""))
    readers = {"fresh": l2bench.read_grammar, "trained": l2bench.read_grammar}
    return {
        name: (read(folder / name), parselmouth.read(str(folder / name)))
        for name, read in (readers | {"pairs": l2bench.read_pairs}).items()
    }


def test_learning(race, both):
    """The paper's 4 x 100,000 x 10 steps. Praat is timed on a hundredth of them."""
    (grammar, theirs), (pairs, their_pairs) = both["fresh"], both["pairs"]
    copies = [theirs.copy() for _ in range(3)]

    def peer():
        praat.learn(copy := copies.pop(), their_pairs, 1000, chews=10)
        return copy

    def ours(replications=100_000):
        return grammar.learn(pairs, replications=replications, decrement=0.464, chews=10)

    title = "GLA on a Praat grammar, 702 constraints"
    _, answers = race(title, ours, {"Praat": peer}, 100, scale=100, rounds=3)
    expected = call([answers["Praat"], their_pairs], "Get fraction correct...", 2, 20_000)
    assert ours(1000).fraction_correct(pairs, 1000) == pytest.approx(expected, abs=0.025)


def test_evaluation(race, both):
    """Praat is timed on a hundredth of the draws."""
    grammar, theirs = both["trained"]
    ours, answers = race(
        "evaluating a Praat grammar, 339 x 10,000",
        lambda: grammar.distribution(10_000)["share"].to_numpy(),
        {"Praat": lambda: call(theirs, "To output Distributions...", 100, 2)},
        100,
        scale=100,
        rounds=3,
        peer_rounds=2,
    )
    errors = call(answers["Praat"], "To Matrix").values[:, 0] / 100 - ours
    assert (errors**2).sum() == pytest.approx((ours * (1 - ours) / 100).sum(), rel=0.25)
