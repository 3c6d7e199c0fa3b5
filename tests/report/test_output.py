import io
import json

import pandas as pd
import pytest

from l2bench import InputError, compare, make_study
from tests import simulated

NASTY = "=1+[bold]<b>$\\&_%|\x1b"


@pytest.fixture(scope="module")
def result():
    config = simulated.settings(groups={NASTY: {"l1": "xx"}})
    return compare(make_study(config, **simulated.tables(group=NASTY)))


def test_tables_fit_80_columns_and_end_in_the_verdict(result):
    text = result.format(detail=True)
    assert max(map(len, text.splitlines())) <= 80 and "…" not in text
    assert " ".join(text.split()).endswith(result.verdicts["verdict"][0])
    assert "bins=10" in result.format()


def test_every_table_of_a_simulated_study_says_so(result):
    sheets = [block for block in result.blocks(detail=True) if hasattr(block, "rows")]
    assert len(sheets) == 5 and all("simulated listeners" in sheet.title for sheet in sheets)
    assert result.scores["simulated"].all()


def test_labels_stay_text(result):
    assert "=1+[bold]<b>$\\&_%|" in result.format() and "\x1b" not in result.format()
    assert r"=1+\[bold\]\<b\>\$\\\&\_%\|" in result.format("markdown")
    assert r"=1+{[}bold{]}\textless{}b\textgreater{}\$\textbackslash{}\&\_\%" in result.format(
        "latex"
    )
    assert pd.read_csv(io.StringIO(result.format("csv")))["group"][0] == "'" + NASTY
    assert json.loads(result.format("json"))["scores"][0]["group"] == NASTY


def test_the_record_is_enough_to_repeat_the_run():
    study = simulated.study()
    first = compare(study, "ot", parameters={"ot.bins": 6}, seed=7, rule="matching")
    run = json.loads(first.format("json"))["run"]
    settings = {f"ot.{k}": v for k, v in run["parameters"]["learners"]["ot"].items()}
    again = compare(
        study, "ot", parameters=settings, seed=run["seed"], rule=run["parameters"]["rule"]
    )
    pd.testing.assert_frame_equal(first.scores, again.scores)
    hashes = simulated.study(seed=3).hashes()
    assert [k for k, v in run["studies"][0]["hashes"].items() if v != hashes[k]] == ["responses"]


@pytest.mark.filterwarnings("ignore:Glyph 27")
def test_saving_replaces_its_own_files_and_keeps_the_users(result, tmp_path):
    result.save(tmp_path / "out")
    (tmp_path / "out" / "mine.txt").write_text("notes")
    compare(simulated.study(), "nb").save(tmp_path / "out")
    assert list(pd.read_csv(tmp_path / "out" / "scores.csv")["learner"]) == ["nb", "frequencies"]
    assert (tmp_path / "out" / "mine.txt").read_text() == "notes"
    assert not list(tmp_path.rglob(".*"))


@pytest.mark.parametrize("name", ["scores.csv", "run.json"])
@pytest.mark.filterwarnings("ignore:Glyph 27")
def test_saving_refuses_a_folder_that_it_did_not_make(result, tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="did not make it"):
        result.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["{}"]
