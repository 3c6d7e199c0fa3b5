import numpy as np
import pandas as pd
import pytest

from l2bench import InputError, compare, load_study, make_study
from tests import simulated
from tests.simulated import row


def changed(table, column, value, at=3):
    parts = simulated.tables(listeners=5)
    frame = parts[table].assign(**{column: parts[table].get(column, 1)}).astype({column: object})
    frame.loc[at, column] = value
    return parts | {table: frame}


def test_a_folder_gives_the_scores_of_its_frames(tmp_path):
    folder = simulated.write(tmp_path / "toy", **simulated.tables())
    pd.testing.assert_frame_equal(
        compare(folder, "nb").scores, compare(simulated.study(), "nb").scores
    )


@pytest.mark.parametrize(
    ("table", "column", "value", "problem"),
    [
        ("responses", "stimulus", "nope", "'nope' is not in stimuli.csv"),
        ("responses", "count", -1, "'-1' is negative"),
        ("responses", "count", 0.5, "'0.5' is not a whole number"),
        ("responses", "group", "other", "'other' is not a group"),
        ("responses", "response", "ii", "'ii' is no category of xx"),
        ("responses", "listener", "", "the cell is empty"),
        ("stimuli", "f1", None, "the number is missing"),
        ("stimuli", "f2", np.inf, "'inf' is not finite"),
        ("exposure", "f1", "high", "'high' is not a number"),
        ("exposure", "language", "XX", "'XX' is no language"),
    ],
)
def test_errors_name_file_row_and_column(tmp_path, table, column, value, problem):
    folder = simulated.write(tmp_path / "toy", **changed(table, column, value))
    with pytest.raises(InputError, match=f"{table}.csv, row 5, column '{column}': {problem}"):
        compare(folder, "nb")


def test_a_response_outside_the_options():
    with pytest.raises(
        InputError, match=r"row 4, column 'response': 'I' is not among the options \(i, e"
    ):
        make_study(
            simulated.settings(options=list("ieau")), **changed("responses", "response", "I")
        )


def test_different_units_are_refused():
    parts = simulated.tables()
    parts["stimuli"]["f2"] /= 1000
    with pytest.raises(InputError, match="'f2' seems to be in different units"):
        compare(make_study(simulated.settings(), **parts), "nb")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "newer l2bench"),
        ({"cue": ["f1"]}, "cue: no such setting"),
        ({"cues": ["f1", "f9"]}, "no column 'f9'"),
        ({"cues": [f"c{i}" for i in range(1001)]}, "at most 1000"),
        ({"groups": {"native": {"l1": "xx", "l2": "yy", "exposure": 30}}}, "native.exposure"),
        ({"groups": {"native": {"l1": "xx", "exposure": 0.3}}}, "need an l2"),
        ({"encoding": "klingon"}, "not an encoding"),
    ],
)
def test_wrong_settings(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        load_study(
            simulated.write(tmp_path / "toy", simulated.settings(**changes), **simulated.tables())
        )


def test_too_many_categories():
    trials = pd.DataFrame({"f1": np.arange(1001) + 1.5, "response": np.arange(1001)})
    with pytest.raises(InputError, match="limit of 1,000 categories"):
        load_study(trials)


def test_unanswered_trials_and_excluded_listeners_are_counted_in_notes():
    listeners = pd.DataFrame({"listener": ["L001", "L002"], "exclude": ["Yes", ""]})
    study = make_study(
        simulated.settings(), **changed("responses", "response", ""), listeners=listeners
    )
    assert len(study.responses) == 4 * 80 - 1
    assert study.notes == (
        "1 listener(s) marked 'exclude' are left out.",
        "1 trial(s) without a response are skipped.",
    )


def test_counts_equal_repeated_rows_in_any_order():
    parts = simulated.tables()
    counted = parts["responses"].value_counts().reset_index().sample(frac=1, random_state=0)
    shuffled = make_study(simulated.settings(), **parts | {"responses": counted})
    pd.testing.assert_frame_equal(compare(shuffled).scores, compare(simulated.study()).scores)


def test_options_of_trial_condition_group_and_study_in_that_order():
    trials = pd.DataFrame(
        [("g", "c", "i|e"), ("g", "c", ""), ("g", "", ""), ("h", "", "")],
        columns=["group", "condition", "options"],
    )
    groups = {"g": {"l1": "xx", "options": ["i", "u"]}, "h": {"l1": "xx"}}
    config = simulated.settings(
        groups=groups, conditions={"c": {"options": ["i", "a"]}}, options=list("ieau")
    )
    study = make_study(
        config, stimuli=simulated.stimuli(), responses=trials.assign(stimulus="s000", response="i")
    )
    assert ["".join(study.option_sets[i].options) for i in study.responses["option_set"]] == [
        "ei",
        "ai",
        "iu",
        "aeiu",
    ]


@pytest.mark.parametrize("split_by", ["group", "condition"])
def test_a_deaf_model_explains_nothing_when_options_differ(split_by):
    sounds, other = simulated.stimuli(), dict(zip("IEAU", simulated.VOWELS.values(), strict=True))
    p = simulated.posterior(sounds)
    trials = pd.concat(
        [
            simulated.responses(sounds, p, labels).assign(**{split_by: name})
            for name, labels in (("p", "ieau"), ("q", other))
        ]
    )
    groups = {name: {"l1": "xx"} for name in trials["group"].unique()}
    exposure = pd.concat([simulated.tokens(), simulated.tokens(other)])
    study = make_study(
        simulated.settings(groups=groups), stimuli=sounds, responses=trials, exposure=exposure
    )
    scores = compare(study, {"deaf": simulated.Deaf}).scores
    np.testing.assert_allclose(scores["chance"], -np.log(4))
    np.testing.assert_allclose(scores.loc[scores["learner"] == "deaf", "explained"], 0, atol=1e-9)


class TestOneTable:
    def test_reaction_times_and_ages_are_no_cues(self):
        trials = simulated.one_table()
        noisy = trials.assign(
            rt=np.arange(len(trials)), years=trials["listener"].str[1:].astype(int)
        )
        assert load_study(noisy).cues == ["f1", "f2"]
        assert load_study(noisy.rename(columns={"f1": "tilt", "f2": "burst"})).cues == [
            "burst",
            "tilt",
        ]
        assert "rt, years" in load_study(noisy).notes[0]

    def test_leaving_a_cue_out_keeps_the_items(self):
        trials = simulated.one_table().assign(f1=lambda t: t["f1"].round(-2))
        both, one = (row(compare(trials, "nb", cues=cues), "nb") for cues in ("f1,f2", "F1"))
        assert both.ceiling == pytest.approx(one.ceiling) and both.explained > one.explained

    def test_one_id_with_two_sounds_is_refused(self):
        with pytest.raises(InputError, match="column 'stimulus': 's' comes with different cues"):
            load_study(simulated.one_table().assign(stimulus="s"))

    def test_labels_stay_text(self, tmp_path):
        labels = {"i": "NA", "e": "2", "a": "?", "u": "02"}
        simulated.one_table().replace({"response": labels}).to_csv(tmp_path / "t.csv", index=False)
        assert load_study(tmp_path / "t.csv").option_sets[0].options == ("02", "2", "?", "NA")

    def test_the_order_of_rows_and_columns_does_not_matter(self):
        trials = simulated.one_table()
        a, b = (compare(t, simulated_listeners=2).scores for t in (trials, trials.iloc[::-1, ::-1]))
        pd.testing.assert_frame_equal(a, b)
