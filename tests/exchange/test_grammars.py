import numpy as np
import pandas as pd
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

import l2bench
from l2bench import InputError
from l2bench.exchange.grammar import Grammar, Tableau
from tests import simulated
from tests.oracles import praat


def ours(thing, tmp_path, how="TEXT", read=l2bench.read_grammar):
    thing.save(str(tmp_path / "object.txt"), how)
    return read(tmp_path / "object.txt")


def in_praat(grammar, tmp_path):
    l2bench.write_grammar(grammar, tmp_path / "ours.OTGrammar")
    return parselmouth.read(str(tmp_path / "ours.OTGrammar"))


def shares(grammar, draws):
    return (
        call(call(grammar, "To output Distributions...", draws, 2), "To Matrix").values[:, 0]
        / draws
    )


def test_a_trained_ot_gives_its_distribution_in_praat(tmp_path):
    praat.seed(1)
    tokens, x = simulated.tokens(), simulated.stimuli(5)[["f1", "f2"]].to_numpy()
    ot = l2bench.make_learner("ot", bins=4, random_state=0)
    ot.fit(tokens[["f1", "f2"]], tokens["category"].replace("e", 'ɛ"'))
    opened = in_praat(l2bench.grammar_of(ot, x, cues=["F1", "F2"]), tmp_path)
    np.testing.assert_allclose(shares(opened, 5000), ot.predict_proba(x).ravel(), atol=0.025)
    assert call(opened, "Get candidate...", 1, 4) == 'ɛ"'


def test_a_sound_halfway_on_a_grid_gets_both_tableaux():
    ot = l2bench.make_learner("ot", random_state=0).fit([[1], [2]] * 9, ["a", "b"] * 8 + ["b"] * 2)
    found = l2bench.grammar_of(ot, [[1.5]]).distribution()
    assert list(found["input"].unique()) == ["1.5 (1)", "1.5 (2)"]
    mean = found.groupby("output")["share"].mean()
    np.testing.assert_allclose(mean, ot.predict_proba([[1.5]])[0], atol=0.01)


def test_a_studys_grammar_fits_its_exported_pairs(tmp_path):
    study = simulated.study()
    l2bench.export_study(study, tmp_path / "out", formats="praat")
    pairs = tmp_path / "out/simulated-native.PairDistribution"
    grammar = l2bench.train_grammar(study, "ot")
    theirs = call(
        [in_praat(grammar, tmp_path), parselmouth.read(str(pairs))],
        "Get fraction correct...",
        2,
        10_000,
    )
    assert grammar.fraction_correct(l2bench.read_pairs(pairs), 2000) == pytest.approx(
        theirs, abs=0.02
    )
    assert theirs > 0.5 and "simulated listener" in (tmp_path / "ours.OTGrammar").read_text()
    with pytest.raises(InputError, match="no grammar"):
        l2bench.train_grammar(study, "nb")
    with pytest.raises(InputError, match="--exposure"):
        l2bench.train_grammar("cutler2004", "ot", group="dutch")


@pytest.mark.parametrize("how", ["TEXT", "SHORT_TEXT"])
def test_a_grammar_with_fixed_rankings_learns_as_in_praat(tmp_path, how):
    praat.seed(2)
    adult = call("Create tongue-root grammar...", "Nine", "Wolof")
    pairs = call(adult, "To PairDistribution...", 100, 2)
    child = call("Create tongue-root grammar...", "Nine", "Equal")
    grammar, data = ours(child, tmp_path, how), ours(pairs, tmp_path, how, l2bench.read_pairs)
    assert grammar.fixed

    def by_praat():
        praat.learn(twin := child.copy(), pairs, 1000, plasticities=2)
        return praat.rankings(twin, (9, 1))[:, 0]

    def by_us(**how):
        settings = {"replications": 1000, "plasticities": 2, "decrement": 0.464, **how}
        return [grammar.learn(data, seed=seed, **settings).rankings for seed in range(30)]

    theirs, mine = np.array([by_praat() for _ in range(30)]), np.array(by_us())
    error = np.sqrt((theirs.var(axis=0) + mine.var(axis=0)) / 30)
    assert (np.abs(theirs.mean(axis=0) - mine.mean(axis=0)) < 4 * error).all()
    assert all(r[higher] > r[lower] for r in mine for higher, lower in grammar.fixed)
    free = np.mean(by_us(honour_fixed=False), axis=0)
    assert (np.abs(theirs.mean(axis=0) - free) > 6 * error).any()


def test_evaluation_equals_praats(tmp_path):
    praat.seed(3)
    grammar = call("Create tongue-root grammar...", "Five", "Equal")
    found = ours(grammar, tmp_path).distribution(20_000)
    np.testing.assert_allclose(found["share"], shares(grammar, 5000), atol=0.03)


OLD = '"ooTextFile"\n"OTGrammar"\n2 ! old\n"*ɛ" 90 90\n"F" 100 100\n0\n1\n"ɛ" 2\n"ɛ" 1 0\n"e" 0 1\n'
PAIRS = pd.DataFrame({"input": ["ɛ"], "output": ["e"], "weight": [1]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_old_file_in_any_encoding(tmp_path, encoding):
    (tmp_path / "g").write_text(OLD, encoding, newline="\r\n")
    grammar = l2bench.read_grammar(tmp_path / "g")
    assert (
        grammar.fraction_correct(PAIRS) < 0.01 < 0.99 < grammar.learn(PAIRS).fraction_correct(PAIRS)
    )


NEW = '"ooTextFile" "OTGrammar 2" <OptimalityTheory> 0 2 "A" 90 90 1 "B" 99 99 0 0 1 "ɛ" 2 "ɛ" 1 0 "e" 0 1'


@pytest.mark.parametrize(
    ("old", "new", "settings", "message"),
    [
        ("OptimalityTheory", "HarmonicGrammar", {}, "decision strategy HarmonicGrammar"),
        ("> 0", "> 0.01", {}, "leak"),
        ("OTGrammar 2", "OTMulti 2", {}, "OTMulti"),
        ("", "", {"update_rule": "EDCD"}, "update rule 'EDCD'"),
        ("", "", {"noise": 0}, "noise of 0"),
        ("", "", {"replications": -1}, "replications"),
        ("0 0 1", "0 2 1 2 2 1 1", {}, "circle"),
        ("0 0 1", "0 1 1 3 1", {}, "fixed ranking needs two"),
        ('"ɛ" 1', '"e" 1', {}, "two candidates of one name"),
        ('"e"', '"i"', {}, "'e' is no candidate"),
        ('"ɛ" 2', '"ɛ" 3', {}, "not the end"),
        ('"ɛ" 2', '"ɛ" 1', {}, "more than its counts"),
        ('"e" 0 1', '"e" 0 0.5', {}, "whole numbers"),
    ],
)
def test_what_is_not_implemented_or_wrong_is_named(tmp_path, old, new, settings, message):
    (tmp_path / "g").write_text(NEW.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        l2bench.read_grammar(tmp_path / "g").learn(PAIRS, **settings)


def test_a_constraint_without_plasticity_stays_and_the_users_file_too(tmp_path):
    (tmp_path / "g").write_text(NEW, "utf-8")
    trained = l2bench.read_grammar(tmp_path / "g").learn(PAIRS, replications=100)
    assert trained.rankings[1] == 99 < trained.rankings[0]
    with pytest.raises(InputError, match="did not make it"):
        l2bench.write_grammar(trained, tmp_path / "g")


@given(st.lists(st.text('aɛ"!\\ 1<\n', max_size=4), min_size=3, max_size=3), st.integers(0, 99))
def test_any_grammar_survives_a_trip_through_praat(tmp_path, names, seed):
    rng = np.random.default_rng(seed)
    tableau = Tableau(names[0], names, rng.integers(-2, 300, (3, 3)))
    grammar = Grammar(names, rng.normal(0, 100, 3), rng.random(3), [tableau], [(2, 0)], 0.5)
    back = ours(in_praat(grammar, tmp_path), tmp_path)
    for name in ("constraints", "rankings", "plasticities", "fixed", "leak"):
        np.testing.assert_equal(getattr(back, name), getattr(grammar, name))
    np.testing.assert_equal(tuple(back.tableaux[0]), tuple(tableau))
