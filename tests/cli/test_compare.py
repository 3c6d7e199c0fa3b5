import json
import subprocess
import sys

import pytest

from tests import simulated

PLUGIN = """
from dataclasses import dataclass
from l2bench import hookimpl, make_learner

@dataclass
class Mine:
    k: int = 5

    def fit(self, X, y):
        print("chatter")
        self.knn = make_learner("knn", k=self.k).fit(X, y)
        self.classes_ = self.knn.classes_

    def predict_proba(self, X):
        return self.knn.predict_proba(X)

class Crash(Mine):
    def fit(self, X, y):
        raise RuntimeError("boom")

@hookimpl
def l2bench_learners():
    return {"mine": Mine, "crash": Crash}
"""


@pytest.fixture(autouse=True)
def files(tmp_path):
    simulated.write(tmp_path / "toy", **simulated.tables())
    simulated.one_table().to_csv(tmp_path / "trials.csv", index=False)
    (tmp_path / "mine.py").write_text(PLUGIN)


def learners(done):
    return [row["learner"] for row in json.loads(done.stdout)["scores"] if not row["baseline"]]


def test_json_has_the_public_names(cli):
    output = json.loads(cli("compare", "--study", "toy", "--format", "json").stdout)
    assert list(output) == ["scores", "anova", "contrasts", "run"]
    assert output["scores"][0].keys() >= set(
        "study group learner log_likelihood chance ceiling explained match fitted".split()
    )
    assert output["anova"][0].keys() >= set(
        "study measure unit effect df1 df2 F p eta_squared".split()
    )


def test_several_studies_settings_and_a_folder(cli, tmp_path):
    done = cli(
        *"compare --learners knn --set knn.k=3,all --study toy --study trials.csv".split(),
        "--out=o",
        "--format=json",
    )
    assert learners(done) == ["knn[k=3]", "knn[k=all]"] * 2
    assert (tmp_path / "o" / "scores.csv").exists() and "Note:" in done.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_crashing_plugin_is_named_and_the_rest_appears(cli, jobs):
    arguments = (
        "compare --learners crash,mine,nb --plugin mine.py --study trials.csv --format json --jobs"
    )
    done = cli(*arguments.split(), jobs, status=1)
    assert learners(done) == ["mine", "nb"]
    assert "The learner crash failed: RuntimeError: boom" in done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "import nothing_like_it",
        "def (",
        "x = 1",
        PLUGIN.replace("l2bench_learners", "l2bench_learner"),
    ],
)
def test_a_plugin_that_fails_to_load_is_named(cli, tmp_path, source):
    (tmp_path / "bad.py").write_text(source)
    done = cli(
        *"compare --learners mine,nb --plugin bad.py --study toy --format json".split(), status=1
    )
    assert learners(done) == ["nb"] and "Loading the plugin bad.py failed" in done.stderr


def test_a_broken_installed_plugin_spoils_nothing_else(cli, tmp_path):
    info = tmp_path / "site" / "broken-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[l2bench]\nbroken = not_there\n")
    done = cli(
        *"compare --learners nb --study toy --format json".split(),
        env={"PYTHONPATH": str(info.parent)},
    )
    assert learners(done) == ["nb"] and "plugin broken failed" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--learners knnn", "Did you mean 'knn'"),
        ("--study cutler", "Did you mean 'cutler2004'"),
        ("--set knn.k=-1", "k must be a whole number above 0"),
        ("--set k=3", "like --set knn.k=3,15"),
        ("--plugin nowhere.py", "not an existing Python file"),
        ("--format xml", "'xml' is not one of"),
        ("--out toy", "did not make it"),
    ],
)
def test_a_wrong_call_exits_with_2(cli, arguments, message):
    done = cli("compare", *arguments.split(), status=2)
    assert message in done.stderr and not done.stdout


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "l2bench", "compare", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--learners" in done.stdout and "typer" in done.stderr
    assert not [name for name in ("pandas", "scipy", "numpy") if name in done.stderr]
