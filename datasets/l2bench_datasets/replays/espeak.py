"""Synthetic Mandarin and English V-C-V tokens, spoken by eSpeak NG."""

import shutil
import subprocess
import wave
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from l2bench import InputError, Study, make_study


class Language(NamedTuple):
    voice: str
    vowels: Mapping[str, str]  # from our label to eSpeak's phoneme
    consonants: Mapping[str, str]  # the first 16 are the other language's counterparts, in order
    talkers: Sequence[str]  # eSpeak's variants: none with an echo, and no two of one family


def _phonemes(labels: str, names: str) -> dict[str, str]:
    return dict(zip(labels.split(), names.split(), strict=True))


LANGUAGES = {
    # Mandarin ŋ is spelt ng: the same label would make it a counterpart, which the paper does not.
    "cmn": Language(
        "cmn",
        _phonemes("a i u", "A i u"),
        _phonemes(
            "pʰ p tʰ t kʰ k f s ʂ x m n l ɻ j w tsʰ ts ʈʂʰ ʈʂ tɕʰ tɕ ɕ ng",
            "ph p th t kh k f s s. X m n l z. j w tsh ts ts.h ts. tS;h tS; S; N",
        ),
        "Andrea anika belinda f1 Alex Denis Gene Hugo Lee Michael antonio ed iven m3 paul".split(),
    ),
    "en": Language(
        "en-us",
        _phonemes("æ i u", "a i: u:"),
        _phonemes(
            "p b t d k g f s ʃ h m n l ɹ j w tʃ dʒ v θ ð z ʒ ŋ",
            "p b t d k g f s S h m n l r j w tS dZ v T D z Z N",
        ),
        "Annie aunty linda steph Andy Diogo Jacky Mario Mike boris john m7 max quincy rob".split(),
    ),
}
COUNTERPARTS = 16
PAUSE = 0.5  # s of silence between tokens; over half as much never occurs within one


def _espeak(*arguments: str, text: str = "") -> str:
    if not (program := shutil.which("espeak-ng")):
        raise InputError(
            "The synthetic tokens need the program espeak-ng. Install eSpeak NG (apt install "
            "espeak-ng, brew install espeak-ng), or give recordings with --study."
        )
    done = subprocess.run(
        [program, *arguments], input=text, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise InputError(f"espeak-ng failed ({done.stderr.strip()}). Install it again.")
    return done.stdout


def _spans(path: Path) -> NDArray[np.float64]:
    """The start and end of each stretch of sound between pauses, in seconds."""
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        times = np.flatnonzero(samples) / file.getframerate()
    starts = np.diff(times, prepend=-np.inf) > PAUSE / 2
    return np.column_stack([times[starts], times[np.roll(starts, -1)]])


def _record(folder: Path, name: str, talker: str, speed: int) -> pd.DataFrame:
    """One recording of every consonant between every two vowels."""
    voice, vowels, consonants, _ = LANGUAGES[name]
    words = list(product(vowels, consonants, vowels))
    # The stress is on the second vowel, or English t would be a flap.
    spelt = [f"[[{vowels[a]}|{consonants[c]}|'{vowels[b]}]]" for a, c, b in words]
    path = folder / f"{name}-{talker}.wav"
    text = f' <break time="{PAUSE * 1000:.0f}ms"/> '.join(spelt)
    _espeak(
        "-m", "--stdin", "-v", f"{voice}+{talker}", "-s", str(speed), "-w", str(path), text=text
    )
    if len(spans := _spans(path)) != len(words):
        raise InputError(
            f"This eSpeak NG made {len(spans)} sounds of {len(words)} tokens in the voice "
            f"{voice}+{talker}. Use version 1.51, or give recordings with --study."
        )
    return pd.DataFrame(spans, columns=["start", "end"]).assign(
        audio=path.name,
        language=name,
        talker=talker,
        category=[consonant for _, consonant, _ in words],
        phones=[" ".join(word) for word in words],
    )


def study(folder: Path, talkers: int | None = None) -> Study:
    """Records into `folder`, with this many talkers a language. It is the same every time."""
    version = _espeak("--version").partition("Data at")[0].split()[-1]
    installed = _espeak("--voices=variant").split()
    recordings = []
    for name, language in LANGUAGES.items():
        for i, talker in enumerate(language.talkers[:talkers]):
            if f"!v/{talker}" not in installed:  # it would use its default voice without a word
                raise InputError(
                    f"eSpeak NG {version} lacks the voice {talker}. Use 1.51 or later."
                )
            recordings.append(_record(folder, name, talker, speed=130 + 10 * (i % 5)))
    cmn, en = LANGUAGES.values()
    pairs = [
        *zip(cmn.vowels, en.vowels, strict=True),
        *list(zip(cmn.consonants, en.consonants, strict=True))[:COUNTERPARTS],
    ]
    settings = {
        "name": "synthetic-vcv",
        "description": f"Synthetic Mandarin and English V-C-V tokens from eSpeak NG {version}, in "
        f"{len(recordings)} voices. No human spoke or heard them.",
        "simulated": True,
        "groups": {"learners": {"l1": "cmn", "l2": "en"}},
        "counterparts": [(f"cmn:{a}", f"en:{b}") for a, b in pairs],
    }
    return make_study(settings, folder, exposure=pd.concat(recordings))
