from io import BytesIO

import numpy as np
import parselmouth
import pytest
import soundfile
from hypothesis import assume, given
from hypothesis import strategies as st

from l2bench.experiment.design import DEFAULT, read_design
from l2bench.experiment.stimuli import RANGES
from l2bench.experiment.synthesis import LEVEL, RATE, vowel
from tests.experiment.lab import CLASSROOM, HEAD, formants, read_csv

GRID = """
[stimuli.grid]
f1 = { from = 240, to = 900, steps = 14, scale = "erb" }
f2 = { from = 580, to = 2700, steps = 10, scale = "erb" }
duration = [100, 141.42, 200]
grid = true
gap = 250
"""


def check_with_praat(design):
    stimuli = read_csv(BytesIO(design.files["stimuli.csv"]))
    for row in stimuli.itertuples():
        sound = parselmouth.Sound(*soundfile.read(BytesIO(design.files[row.audio])))
        assert formants(sound) == pytest.approx([float(row.f1), float(row.f2)], rel=0.03), row
        assert 1000 * sound.duration == pytest.approx(float(row.duration), abs=0.05)
    return stimuli.set_index("stimulus")


def test_praat_measures_the_default_vowels_as_asked():
    stimuli = check_with_praat(read_design(DEFAULT))
    assert list(stimuli["f1"][["step-2", "step-7"]].astype(float)) == [620, 840]


def test_praat_measures_the_grid_of_weiand_and_kastelein_as_asked(config):
    stimuli = check_with_praat(read_design(config(HEAD + GRID + CLASSROOM.format("pre"))))
    grid = stimuli[stimuli.index.str.startswith("grid")]
    assert len(grid) == 339
    f1 = np.unique(grid["f1"].astype(float))
    erb = 11.17 * np.log((f1 + 312) / (f1 + 14680))
    assert np.diff(erb) == pytest.approx(np.full(13, np.ptp(erb) / 13), rel=1e-3)


@given(st.integers(240, 1000), st.integers(580, 2800), st.integers(100, 400))
def test_praat_measures_any_vowel_as_asked(f1, f2, duration):
    assume(f2 > f1 + 250)
    sound = parselmouth.Sound(vowel(f1, f2, duration), RATE)
    assert formants(sound) == pytest.approx([f1, f2], rel=0.03)


@given(st.fixed_dictionaries({cue: st.sampled_from(ends) for cue, ends in RANGES.items()}))
def test_the_most_extreme_vowels_are_equally_strong_and_neither_clip_nor_click(cues):
    assume(cues["f2"] > cues["f1"])
    samples = vowel(**cues)
    assert np.sqrt(np.mean(samples**2)) == pytest.approx(LEVEL)
    assert np.abs(samples).max() < 1
    assert samples[0] == samples[-1] == 0


def test_praat_measures_the_pitch_as_asked():
    pitch = parselmouth.Sound(vowel(500, 1500, 300, f0=140), RATE).to_pitch()
    assert pitch.get_value_at_time(0.15) == pytest.approx(140, rel=0.02)
