import sys

import numpy as np
import pandas as pd
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call

import l2bench
from l2bench import InputError, load_study, make_study, with_deltas
from l2bench.exposure.languages import Languages
from l2bench.exposure.space import FrameSpace
from l2bench.plugin.registry import Registry
from l2bench.sounds import frames

SETTINGS = {"name": "s", "groups": {"g": {"l1": "a"}}}


def sound(rate=16_000, seconds=0.3, peak=1000):
    """Harmonics of 110 Hz up to 6 kHz, with one resonance."""
    t, f = np.arange(int(rate * seconds)) / rate, np.arange(110, 6000, 110)
    return np.sin(2 * np.pi * np.outer(t, f)) @ (0.05 / (1 + np.abs(f - peak) / 200))


def exposure(sounds, **columns):
    table = pd.DataFrame({"language": "a", "category": "x"} | columns)
    return make_study(SETTINGS, sounds, exposure=table)


def frames_of(sounds, **columns):
    return exposure(sounds, **columns).frames["exposure"]


def test_format_rate_channels_and_level_do_not_matter(tmp_path):
    soundfile.write(tmp_path / "a.wav", sound(), 16_000)
    stereo = np.outer(sound(44_100), [0, 1.5]) + np.outer(sound(44_100, peak=3000), [0.3, -0.3])
    soundfile.write(tmp_path / "b.flac", stereo, 44_100, "PCM_24")
    soundfile.write(tmp_path / "c.wav", sound(peak=2000), 16_000)
    a, b, c = frames_of(tmp_path, audio=["a.wav", "b.flac", "c.wav"])
    assert a.shape == b.shape == (30, 39)
    assert np.abs(a - b).mean() < np.abs(a - c).mean() / 5
    assert np.array_equal(a, frames_of(tmp_path, audio=["a.wav"])[0])


def test_spans_cut_where_the_sound_changes(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.concatenate([np.zeros(8000), sound()]), 16_000)
    whole, silence = frames_of(tmp_path, audio=["a.wav"] * 2, start=[None, 0.1], end=[None, 0.4])
    assert np.flatnonzero(whole[:, 0] > -5)[0] in (49, 50)
    assert len(silence) == 30 and np.isfinite(silence).all()


def test_deltas_are_slopes():
    t = np.arange(20.0)
    assert with_deltas(t[:, None] ** 2)[4:-4] == pytest.approx(np.c_[t**2, 2 * t, t * 0 + 2][4:-4])


@pytest.mark.parametrize("suffix", ["wav", "flac"])
@pytest.mark.parametrize("kept", [0, 0.002, 0.5, 0.99])
def test_a_truncated_recording_is_an_error(tmp_path, suffix, kept):
    soundfile.write(path := tmp_path / f"a.{suffix}", sound(seconds=1), 16_000)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=r"row 1, column 'audio'.* (cut short|damaged|no samples)"):
        frames_of(tmp_path, audio=[path.name])


@pytest.mark.parametrize(
    ("samples", "columns", "message"),
    [
        (sound()[:0], {}, "no samples"),
        (sound() * np.nan, {}, "not finite"),
        (sound()[:20], {}, "no frame"),
        (sound(), {"end": 250}, "in seconds"),
        (sound(), {"start": 0.2, "end": 0.1}, "not after the start"),
        (sound(), {"audio": ["b.wav"]}, "Cannot read"),
        (sound(), {"tier": "words"}, "a.TextGrid"),
    ],
)
def test_wrong_recordings(tmp_path, samples, columns, message):
    soundfile.write(tmp_path / "a.wav", samples, 16_000, "FLOAT")
    with pytest.raises(InputError, match=message):
        frames_of(tmp_path, **{"audio": ["a.wav"]} | columns)


def test_a_missing_library_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "soundfile", None)
    with pytest.raises(InputError, match="extra 'audio'"):
        frames_of(tmp_path, audio=["a.wav"])


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
def test_a_textgrid_from_praat_gives_the_tokens(tmp_path, command):
    soundfile.write(tmp_path / "a.wav", sound(seconds=1), 16_000)
    grid = parselmouth.TextGrid(0, 1, ["target", "phones"])
    tiers = {
        1: {5e-5: "ʃ", 0.3: "", 0.5: 'p"'},
        2: {5e-5: "a", 0.1: "ʃ", 0.3: "", 0.5: 'p"', 0.7: "i"},
    }
    for tier, labels in tiers.items():
        for i, (start, label) in enumerate(labels.items(), 2):
            call(grid, "Insert boundary", tier, start)
            call(grid, "Set interval text", tier, i, label)
    call(grid, command, str(path := tmp_path / "a.TextGrid"))
    study = exposure(tmp_path, audio=["a.wav"], tier="target", phone_tier="phones")
    assert study.exposure[["category", "phones", "start", "end"]].to_numpy().tolist() == [
        ["ʃ", "a ʃ", 5e-5, 0.3],
        ['p"', 'p" i', 0.5, 1],
    ]
    assert [len(x) for x in study.frames["exposure"]] == [30, 50]
    with pytest.raises(InputError, match="Did you mean 'target'"):
        exposure(tmp_path, audio=["a.wav"], tier="targets")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="cut short"):
        exposure(tmp_path, audio=["a.wav"], tier="target", phone_tier="phones")


def test_matrices(tmp_path):
    x = np.arange(6).reshape(3, 2) / 4
    np.save(tmp_path / "a.npy", x)
    np.savetxt(tmp_path / "b.txt", x)
    pd.DataFrame(x).to_csv(tmp_path / "c.csv", sep=";", decimal=",", header=False, index=False)
    for found in frames_of(tmp_path, features=["a.npy", "b.txt", "c.csv"]):
        assert np.array_equal(found, x)
    before = exposure(tmp_path, features=["a.npy"]).hashes()
    for wrong, message in [
        (x.T, "3 features a frame"),
        (x[0], "shape"),
        (x * np.nan, "missing"),
        (x.astype(object), "not a whole .npy"),
    ]:
        np.save(tmp_path / "a.npy", wrong)
        with pytest.raises(InputError, match=f"row 2.*{message}"):
            frames_of(tmp_path, features=["b.txt", "a.npy"])
    assert exposure(tmp_path, features=["a.npy"]).hashes() != before


def test_normalisation_removes_each_talker_and_refuses_a_continuum():
    x = np.random.default_rng(0).normal(size=(2, 9, 3))
    arrays = {"0": x[0], "1": x[1], "2": 3 * x[0] + 5, "3": 3 * x[1] + 5, "played": 3 * x[0] + 5}
    heard = pd.DataFrame(
        {
            "language": "a",
            "category": list("xyxy"),
            "talker": list("ssTT"),
            "features": list("0123"),
        }
    )

    def space(talker):
        study = make_study(
            SETTINGS,
            arrays,
            exposure=heard,
            stimuli=pd.DataFrame({"stimulus": ["p"], "features": "played", "talker": talker}),
            responses=pd.DataFrame({"stimulus": "p", "response": ["x", "y"]}),
        )
        return FrameSpace(Languages(study, Registry(())), per_talker=True)

    expected = (x - x.mean(axis=(0, 1))) / x.std(axis=(0, 1))
    assert np.stack(space("T").recorded("a")) == pytest.approx(
        np.tile(expected, (2, 1, 1)), abs=1e-5
    )
    assert space("T").stimuli[0] == pytest.approx(expected[0], abs=1e-5)
    with pytest.raises(InputError, match="'new' has no exposure rows"):
        _ = space("new").stimuli


def test_a_folder_of_recordings_has_curves_and_is_analysed_once(tmp_path, monkeypatch):
    rows = []
    for language, talker in ("a", 0), ("a", 1), ("b", 2), ("b", 3):
        for label, peak in ("lo", 500), ("hi", 3000):
            rows.append((language, label, talker, f"{talker}{label}.wav"))
            soundfile.write(tmp_path / rows[-1][3], sound(peak=peak + 20 * talker), 16_000)
    table = pd.DataFrame(rows * 2, columns=["language", "category", "talker", "audio"])
    table.to_csv(tmp_path / "exposure.csv", index=False)
    (tmp_path / "study.toml").write_text('[groups.g]\nl1 = "a"\nl2 = "b"\n')
    read, original = [], frames.read_audio
    monkeypatch.setattr(frames, "read_audio", lambda path: read.append(path) or original(path))
    how = {"shares": [0, 0.5, 1], "categories": "separate,blended", "simulated_listeners": 2}
    result = l2bench.develop(tmp_path, "hmm,dtw", normalise="none,lobanov", **how)
    assert len(read) == 8 and result.curves["curve"].nunique() == 8
    assert result.curves["accuracy"].min() > 0.9
    with pytest.raises(InputError, match="no responses"):
        l2bench.compare(load_study(tmp_path), "hmm")
    with pytest.raises(InputError, match="none or lobanov"):
        l2bench.develop(tmp_path, "hmm", normalise="bark")


def test_listeners_who_labelled_the_intervals_of_a_textgrid(tmp_path):
    for name, shift in ("heard", 0), ("played", 30):
        halves = [sound(seconds=0.5, peak=peak + shift) for peak in (500, 3000)]
        soundfile.write(tmp_path / f"{name}.wav", np.concatenate(halves), 16_000)
        call(grid := parselmouth.TextGrid(0, 1, ["vowel"]), "Insert boundary", 1, 0.5)
        for interval, label in enumerate("ui", 1):
            call(grid, "Set interval text", 1, interval, label)
        grid.save(str(tmp_path / f"{name}.TextGrid"))
    answers = [f"{n},s_{i},{label}" for n in range(6) for i, label in enumerate("ui", 1)]
    files = {
        "study.toml": '[groups.g]\nl1 = "a"',
        "exposure.csv": "language,audio,tier\na,heard.wav,vowel",
        "stimuli.csv": "stimulus,audio,tier\ns,played.wav,vowel",
        "responses.csv": "\n".join(["listener,stimulus,response", *answers]),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    scores = l2bench.compare(tmp_path, "hmm,dtw").scores.set_index("learner").loc[["hmm", "dtw"]]
    assert (scores["log_likelihood"] > -0.1).all() and (scores["fitted"] == 2).all()
