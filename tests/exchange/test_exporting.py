from types import ModuleType

import numpy as np
import pandas as pd
import parselmouth
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call
from scipy.io import arff

import l2bench
from l2bench import InputError
from tests import simulated


def counts(table, keys=("stimulus", "response")):
    weights = table["count"] if "count" in table else pd.Series(1, table.index)
    return weights.groupby([table[key].astype(str) for key in keys]).sum().to_dict()


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    tables, folder = (
        simulated.tables(n=12, listeners=20, repeats=10),
        tmp_path_factory.mktemp("out"),
    )
    tables["responses"]["rt"] = "0,5"
    tables["listeners"] = pd.DataFrame({"listener": ["L000"], "age": [31]})
    study = l2bench.make_study(simulated.settings(simulated=False), **tables)
    l2bench.export_study(study, folder, {"truth": simulated.Truth})
    return tables, folder


def test_the_long_table_has_the_humans_and_their_simulated_twins(exported):
    tables, folder = exported
    long = pd.read_csv(folder / "long.csv")
    human, twins = (long[long["source"] == source] for source in ("human", "simulated"))
    assert counts(human, ["listener", "f1", "response"]) == counts(
        tables["responses"].merge(tables["stimuli"]), ["listener", "f1", "response"]
    )
    assert set(human["rt"]) == {0.5} and set(human["age"].dropna()) == {31}
    assert twins[["rt", "age"]].isna().all(axis=None)
    assert list(twins["listener"]) == list("simulated truth " + human["listener"])
    assert list(twins["stimulus"]) == list(human["stimulus"])
    planted = simulated.posterior(tables["stimuli"], sharpness=0.5, lapse=0.05)
    shares = pd.crosstab(twins["stimulus"], twins["response"], normalize="index")
    np.testing.assert_allclose(shares[list(simulated.VOWELS)], planted, atol=0.1)


def test_scipy_reads_the_arff(exported):
    tables, folder = exported
    data = pd.DataFrame(arff.loadarff(folder / "human-native.arff")[0])
    assert counts(
        data.assign(response=data["response"].str.decode("ascii")), ["f2", "response"]
    ) == (counts(tables["responses"].merge(tables["stimuli"]), ["f2", "response"]))


def test_praat_reads_the_pair_distribution(exported):
    tables, folder = exported
    pairs = parselmouth.read(str(folder / "human-native.PairDistribution"))
    found = {
        (call(pairs, "Get string1...", i), call(pairs, "Get string2...", i)): weight
        for i in range(1, 1 + int(call(pairs, "Get number of pairs")))
        if (weight := call(pairs, "Get weight...", i))
    }
    assert found == counts(tables["responses"])


@pytest.mark.parametrize("suffix", ["csv", "arff"])
@pytest.mark.parametrize("stem", ["human-native", "simulated-truth-native"])
def test_simulated_listeners_come_back_as_simulated(exported, tmp_path, stem, suffix):
    result = l2bench.import_study(exported[1] / f"{stem}.{suffix}", tmp_path, wide=suffix == "csv")
    assert result.study.config.simulated == ("simulated" in stem) == ("simulated l" in repr(result))


def test_humans_and_simulated_listeners_are_not_scored_together(exported):
    with pytest.raises(InputError, match="simulated, and others are not"):
        l2bench.load_study(exported[1] / "long.csv")


def test_simulated_listeners_keep_to_each_trials_options_and_task():
    tables = simulated.tables(n=6, listeners=6)
    trials = tables["responses"]
    trials["options"] = np.where(trials["response"].isin(["a", "e"]), "a|e", "i|u")
    abx = trials.assign(a="s000", b="s001", options="", response=np.resize(["a", "b"], len(trials)))
    tables["responses"] = pd.concat([trials, abx])
    result = l2bench.export_study(l2bench.make_study(simulated.settings(), **tables), learners="nb")
    assert set(result.long["source"]) == {"simulated"} and len(result.long) == 4 * len(trials)
    assert all(row.response in row.options.split("|") for row in result.long.itertuples())
    assert "options" in result.wide["simulated-nb-native"]
    assert {"sound_a", "a"} < set(result.wide["simulated-nb-native-abx"])


def test_a_study_without_cues_has_its_stimuli_in_the_arff(tmp_path):
    tables = simulated.tables(n=3, listeners=2)
    stimuli = tables["stimuli"][["stimulus"]].assign(features="x.npy")
    study = l2bench.make_study(
        simulated.settings(cues=[]), stimuli=stimuli, responses=tables["responses"]
    )
    l2bench.export_study(study, tmp_path, formats="arff")
    data = pd.DataFrame(arff.loadarff(tmp_path / "simulated-native.arff")[0]).map(bytes.decode)
    assert counts(data) == counts(tables["responses"])


def test_a_folder_of_the_user_is_left_alone(tmp_path):
    (tmp_path / "long.csv").write_text("mine")
    with pytest.raises(InputError, match="did not make it"):
        l2bench.export_study("cutler2004", tmp_path)


@settings(max_examples=12)
@given(
    st.lists(
        st.text("aAɛ2@?%{:,'\"=-", min_size=1, max_size=3), min_size=2, max_size=3, unique=True
    ),
    st.lists(st.integers(1, 4), min_size=6, max_size=6),
)
def test_any_labels_survive_each_format(tmp_path_factory, labels, numbers):
    folder = tmp_path_factory.mktemp("trip")
    cells = [(f1, label) for f1 in (-1.5, 1.234) for label in labels]
    table = pd.DataFrame(cells, columns=["f1", "response"]).assign(count=numbers[: len(cells)])
    l2bench.export_study(table.assign(group="../x"), folder / "out")
    for name in ("long.csv", "human-x.csv", "human-x.arff"):
        wide = name == "human-x.csv"
        study = l2bench.import_study(folder / "out" / name, folder / name, wide=wide).study
        back = study.responses.merge(study.stimuli, on="stimulus")
        assert counts(back, ["f1", "response"]) == counts(table, ["f1", "response"])
    pairs = parselmouth.read(str(folder / "out/human-x.PairDistribution"))
    assert {call(pairs, "Get string2...", i + 1) for i in range(len(cells))} == set(labels)


def test_listing_the_catalogue_opens_no_study():
    def far_away():
        """Needs a download.

        And more.
        """
        raise AssertionError

    plugin = ModuleType("plugin")
    plugin.l2bench_studies = l2bench.hookimpl(lambda: {"far": far_away})
    descriptions = l2bench.list_studies([plugin]).set_index("study")["description"]
    assert descriptions["far"] == "Needs a download." and "cutler2004" in descriptions


def test_fetching_and_describing(mirror):
    fetched = l2bench.fetch_studies("persson2025-natural")
    summary = l2bench.describe_study("persson2025-natural")
    assert fetched["responses"].item() == len(summary.study.responses)
    assert summary.responses["count"].sum() == len(summary.study.responses)
    with pytest.raises(InputError, match="Did you mean 'cutler2004'"):
        l2bench.fetch_studies("cutler")
