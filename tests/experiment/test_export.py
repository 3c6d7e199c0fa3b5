import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import l2bench
from l2bench import InputError
from l2bench.experiment.store import VERSION
from tests.experiment.lab import CLASSROOM, GAME, HEAD, LABELS, SimulatedParticipant, read_csv

FORMATS = Path(__file__).parent / "formats"
ECHO = '''
from l2bench import hookimpl

class Echo:
    """Puts its border at one of the training sounds, which it knows by their F2."""

    needs_labels = False

    def __init__(self, place=-1):
        self.place = place

    def fit(self, X, y=None):
        training = X[X[:, 1] == 1575, 0]
        self.border = training[self.place] if len(training) else 730
        return self

    def dissimilarity(self, A, B):
        return 1.0 * ((A[:, 0] > self.border) != (B[:, 0] > 730))

@hookimpl
def l2bench_learners():
    return {"last": Echo, "first": lambda: Echo(0)}
'''


def test_the_default_experiment_is_the_papers_and_compare_scores_it(site, cli, tmp_path):
    server = site(None)
    for _ in range(2):
        SimulatedParticipant(server).finish()
    assert "2 listener(s), 352 rows" in cli("experiment", "export").stderr
    rows = read_csv(tmp_path / "study" / "responses.csv")
    bimodal = rows[rows["group"] == "bimodal"]
    assert list(bimodal["phase"]) == ["pre"] * 24 + ["training"] * 128 + ["post"] * 24
    heard = bimodal["stimulus"][bimodal["phase"] == "training"].value_counts().sort_index()
    assert list(heard) == [8, 32, 16, 8, 8, 16, 32, 8]
    scores = l2bench.compare(tmp_path / "study", ["ot", "nb", "knn"]).scores
    scored = scores[~scores["baseline"]]
    assert scored.groupby(["group", "learner"]).ngroups == 6
    assert (scored["log_likelihood"] < 0).all()
    assert l2bench.load_study(tmp_path / "study").config.language("nl").inventory == "nl-men"


def test_compare_finds_the_learner_that_follows_the_order_heard(site, export, tmp_path):
    """Simulated listeners put their border at the last sound of the game."""
    tests = CLASSROOM.replace('"step-4"', '"step-3", "step-4", "step-6"')
    server = site(HEAD + tests.format("pre") + GAME + tests.format("post"))
    for _ in range(24):
        participant, border = SimulatedParticipant(server), 4.5
        for number, step in enumerate(participant.steps):
            heard, choice = participant.hear(step["sound"]), None
            if step["phase"] == "game":
                border = heard
            else:
                left_is_high = participant.hear(step["left"]) == 7
                choice = "left" if left_is_high == (heard > border) else "right"
            assert participant.answer(number, choice) == 200
    export()
    (plugin := tmp_path / "echo.py").write_text(ECHO)
    scores = l2bench.compare(tmp_path / "study", ["last", "first"], plugins=[plugin]).scores
    worst = scores.groupby("learner")["log_likelihood"].min()
    assert worst["last"] > -0.02 and worst["first"] < -0.05, worst


def test_prototypes_called_b_and_a_are_not_swapped(site, export, tmp_path):
    (tmp_path / "v.csv").write_text("stimulus,f1,f2,duration\nb,620,1575,100\na,840,1575,100")
    phase = '[phases.pre]\ntask = "classroom"\nstimuli = "step-1"\nprototypes = ["b", "a"]'
    participant = SimulatedParticipant(site(f'{HEAD}[stimuli.v]\ntable = "v.csv"\n{phase}'))
    participant.answer(
        0, "left" if participant.hear(participant.steps[0]["left"]) == 2 else "right"
    )
    export()
    (row,) = l2bench.load_study(tmp_path / "study").responses.to_dict("records")
    assert row[row["response"]] == "b"


def test_labels_survive_and_start_no_formula(site, export, tmp_path):
    labels = ["@", "NA", "2", "a, b", '"q"']
    text = HEAD.replace('"nl"', '"xx"') + LABELS.replace('["ɛ", "a", "ɪ"]', json.dumps(labels))
    participant = SimulatedParticipant(site(text + "repeats = 3"))
    for number, label in enumerate(labels):
        participant.answer(number, label)
    assert not export().stack().str.match("[-=+@].").any()
    study = l2bench.load_study(tmp_path / "study")
    assert list(study.responses["response"]) == labels
    assert study.option_sets[0].options == tuple(sorted(labels))


def test_those_who_stopped_are_kept_and_marked_unless_they_never_agreed(site, tmp_path):
    server = site()
    people = [SimulatedParticipant(server) for _ in range(5)]
    for participant, until in zip(people, [None, 6, 3, 1, 0], strict=True):
        participant.finish(until)
    collected = l2bench.export_experiment(tmp_path / "experiment.sqlite", tmp_path / "study")
    assert list(collected.listeners["listener"]) == [p.listener for p in people[:4]]
    assert list(collected.listeners["finished"]) == ["yes", "no", "no", "no"]
    assert list(collected.responses.groupby("listener", sort=False).size()) == [12, 5, 2]
    assert [note[0] for note in collected.notes] == ["1", "3"]
    assert "nb" in set(l2bench.compare(tmp_path / "study", ["nb"]).scores["learner"])


def test_an_export_needs_answers_and_replaces_nothing(site, export, tmp_path):
    with pytest.raises(InputError, match="no database"):
        export()
    assert not any(tmp_path.iterdir())
    participant = SimulatedParticipant(site())
    with pytest.raises(InputError, match="no trials"):
        export()
    participant.finish()
    export()
    (edited := tmp_path / "study" / "listeners.csv").write_text("edited")
    with pytest.raises(InputError, match="replaces nothing"):
        export()
    assert edited.read_text() == "edited"


@pytest.mark.parametrize("kind", ["text", "foreign", "newer"])
def test_a_file_that_is_no_database_of_ours_is_left_alone(site, export, tmp_path, kind):
    database = tmp_path / "experiment.sqlite"
    if kind == "text":
        database.write_text("my notes" * 100)
    else:
        if kind == "newer":
            site()
        with closing(sqlite3.connect(database)) as db:
            db.execute("PRAGMA user_version = 1000")
    before = database.read_bytes()
    for command in (site, export):
        with pytest.raises(InputError, match="newer" if kind == "newer" else "not a database"):
            command()
    assert database.read_bytes() == before


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_database_of_every_version_is_exported_and_served(site, export, tmp_path, version):
    """Never remake these files: they stand for the databases that labs have on disk."""
    stored = FORMATS / str(version)
    with closing(sqlite3.connect(tmp_path / "experiment.sqlite")) as db:
        db.executescript((stored / "database.sql").read_text("utf-8"))
    expected = read_csv(stored / "responses.csv")
    assert export()[expected.columns].equals(expected)
    assert "nb" in set(l2bench.compare(tmp_path / "study", ["nb"]).scores["learner"])
    server = site((stored / "config.toml").read_bytes())
    token = (stored / "token.txt").read_text().strip()
    assert json.loads(server.send("PUT", "/api/participant", token=token)[1])["next"] == 5
    SimulatedParticipant(server).finish()
