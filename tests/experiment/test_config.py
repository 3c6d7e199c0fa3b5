from pathlib import Path

import numpy as np
import pytest
import soundfile

import l2bench
from l2bench import InputError
from l2bench.experiment.design import read_design
from tests.experiment.lab import CONSENT, GAME, HEAD, SHORT, SimulatedParticipant, read_csv

RECORDED = """
[listeners]
l1 = "xx"

[study]
simulated = true
cues = ["f1"]

[stimuli.words]
table = 'my words\\list.csv'

[phases.test]
task = "identification"
stimuli = "words"
options = ["kettle", "cattle"]
"""
TABLE = "Stimulus;Audio;F1;VOT\r\nkettle;wav\\kettle.flac;620,5;-30\r\ncattle;wav/cattle.flac;840;12\r\n"


@pytest.fixture
def words(tmp_path):
    """Two recordings with telling names and tags, and their table as Excel saves it."""
    (folder := tmp_path / "my words" / "wav").mkdir(parents=True)
    for seed, name in enumerate(["kettle", "cattle"]):
        with soundfile.SoundFile(folder / f"{name}.flac", "w", 16_000, 1) as file:
            file.title = name
            file.write(np.random.default_rng(seed).uniform(-0.5, 0.5, 1600))
    (folder.parent / "list.csv").write_bytes(TABLE.encode("utf-8-sig"))
    return folder


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_is_the_same_experiment(config, encoding):
    plain = read_design(config(SHORT))
    saved = read_design(config(SHORT.replace("\n", "\r\n").encode(encoding)))
    assert (saved.script, saved.fingerprint) == (plain.script, plain.fingerprint)


def test_the_config_in_the_manual_gives_a_study(site, export, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "experiment.md").read_text("utf-8")
    SimulatedParticipant(site(manual.split("```toml")[1].split("```")[0])).finish()
    assert len(export()) == 128 + 8 + 8
    assert "nb" in set(l2bench.compare(tmp_path / "study", ["nb"]).scores["learner"])


def test_recordings_keep_their_samples_and_cues_but_lose_their_names(site, words, export):
    server = site(RECORDED)
    participant = SimulatedParticipant(server)
    for step in participant.steps:
        status, wav = server.send("GET", f"/{step['sound']}")
        assert status == 200 and b"ttle" not in wav and "ttle" not in step["sound"]
    participant.finish()
    export()
    study = words.parents[1] / "study"
    for row in read_csv(study / "stimuli.csv").itertuples():
        original = soundfile.read(words / f"{row.stimulus}.flac")
        np.testing.assert_equal(soundfile.read(study / row.audio), original)
    stimuli = l2bench.load_study(study).with_cues(["f1", "vot"]).stimuli
    assert stimuli[["f1", "vot"]].to_numpy().tolist() == [[840, 12], [620.5, -30]]


@pytest.mark.parametrize(
    ("samples", "message"),
    [(np.zeros(800), "silent"), (np.full(88_000, 0.1), "over 10 s"), (None, "not a sound file")],
)
def test_a_bad_recording_is_named_with_its_row(site, words, samples, message):
    if samples is None:
        (words / "cattle.flac").write_text("text")
    else:
        soundfile.write(words / "cattle.flac", samples, 8000)
    with pytest.raises(InputError, match=f"row 3: .*cattle.flac .*{message}"):
        site(RECORDED)


def test_a_database_does_not_go_on_with_other_settings_or_sounds(site, words):
    participant = SimulatedParticipant(site(RECORDED))
    with pytest.raises(InputError, match="have changed"):
        site(RECORDED + "repeats = 2")
    participant.server = site(RECORDED + "# a comment changes nothing")
    assert participant.progress()["listener"] == participant.listener
    soundfile.write(words / "cattle.flac", np.full(800, 0.1), 8000)
    with pytest.raises(InputError, match="have changed"):
        site(RECORDED)


def test_the_tables_of_a_language_go_into_the_export(site, export, tmp_path):
    table = "category;f1;f1_sd;f2;f2_sd\nä;486;40;1800;100\na;674;50;1300;100\n"
    (tmp_path / "de.csv").write_bytes(table.encode("cp1252"))
    text = SHORT.replace('"nl"', '"de"').replace('["ɛ", "a", "ɪ"]', '["ä", "a"]')
    text = text.replace("[study]", '[study]\nlanguages.de.inventory = "de.csv"')
    SimulatedParticipant(site(text)).finish()
    (tmp_path / "de.csv").unlink()
    export()
    assert "nb" in set(l2bench.compare(tmp_path / "study", ["nb"]).scores["learner"])


MANY_LONG = (
    "[stimuli.long]\nf1 = { from = 300, to = 900, steps = 2000 }\nf2 = 1500\nduration = 2000"
)
MISTAKES = {
    "backslash": (RECORDED.replace("'my words\\list.csv'", '"C:\\Users\\x.csv"'), "backslash"),
    "tab": (RECORDED.replace("'my words\\list.csv'", '"data\\table.csv"'), "backslash"),
    "no table": (RECORDED, "Cannot read .*list.csv"),
    "curly quotes": (SHORT.replace('"nl"', "“nl”"), "straight quotes"),
    "misspelt setting": (SHORT.replace("levels", "level"), "level: no such setting"),
    "unknown task": (SHORT.replace('"game"', '"arkanoid"'), "phases.game: .*'classroom'"),
    "unknown stimulus": (SHORT.replace('"step-4"', '"stpe-4"'), "Did you mean 'step-4'"),
    "set as prototype": (
        SHORT.replace('s = ["step-2", "step-7"]', 's = ["step", "step-7"]'),
        "two",
    ),
    "seconds": (SHORT.replace("duration = 100", "duration = 0.1"), "30 to 2000 ms"),
    "swapped formants": (SHORT.replace("f2 = 1575", "f2 = 600"), "f2 is not above f1"),
    "uneven cues": (SHORT.replace("f2 = 1575", "f2 = [1500, 1600]"), "grid = true"),
    "frequencies": (SHORT.replace("[1, 2, 1]", "[1, 2]"), "2 numbers for 3 stimuli"),
    "no test": (HEAD + CONSENT + GAME, "no test"),
    "test called training": (SHORT.replace("phases.pre", "phases.Training"), "Rename"),
    "formula": (SHORT.replace("bimodal =", '"=1+1" ='), "formula"),
    "unknown language": (
        HEAD.replace('"nl"', '"de"') + SHORT[len(HEAD) : SHORT.index(GAME)],
        "'de'",
    ),
    "label of no category": (
        SHORT.replace('["ɛ", "a", "ɪ"]', '["pet", "pit"]'),
        "could not be scored.*pit",
    ),
    "newer format": ("format = 2" + SHORT, "newer l2bench"),
    "too many trials": (SHORT + "repeats = 6000", "limit of 10,000 trials"),
    "too many stimuli": (SHORT + MANY_LONG.replace("1500", "[1, 2, 3]\ngrid = true"), "5,000"),
    "too much sound": (SHORT + MANY_LONG, "limit of 100 MB"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_explained_before_anything_is_written(site, tmp_path, mistake):
    text, message = MISTAKES[mistake]
    with pytest.raises(InputError, match=message):
        site(text)
    assert [path.name for path in tmp_path.iterdir()] == ["short.toml"]
