"""Reads a config into all that the database keeps of it: the script, sounds and study files."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import pandas as pd

from l2bench.errors import InputError
from l2bench.experiment.casting import cast
from l2bench.experiment.config import MAX_STIMULI, Settings
from l2bench.experiment.script import Script
from l2bench.experiment.sources import Sources
from l2bench.experiment.stimuli import UNITS, Stimulus, stimuli_of
from l2bench.experiment.study_files import study_config, study_files
from l2bench.experiment.synthesis import RATE
from l2bench.report.formats import csv_file
from l2bench.study.config import Config, read_toml, validate

DEFAULT = Path(__file__).parent / "templates" / "vanbalen2007.toml"
MAX_SOUND_BYTES = 100 * 10**6  # every participant's browser holds them all


@dataclass(frozen=True)
class Design:
    script: Script
    sounds: dict[str, str]  # from each stimulus to its file, whose name is random
    files: dict[str, bytes]  # the study folder, but for what the participants add
    fingerprint: str  # of the user's settings and files, and not of what l2bench makes of them


def read_design(path: Path) -> Design:
    given = read_toml(path)
    if isinstance(version := given.get("format"), int) and version > 1:
        raise InputError(f"{path} has format {version}, which needs a newer l2bench. Upgrade it.")
    settings = validate(Settings, given, str(path))
    study = study_config(settings, path)
    sources = Sources(path, study.encoding)
    stimuli, names = _gather(settings, study, sources)
    script = cast(settings, names, path)

    synthetic = [not stimulus.recording for stimulus in stimuli]
    if any(synthetic):
        study = _in_synthesis_units(study, path)
    files = study_files(settings, study, sources, all(synthetic))
    sounds = {stimulus.id: f"sounds/{secrets.token_hex(12)}.wav" for stimulus in stimuli}
    files |= zip(sounds.values(), _wavs(stimuli, sources), strict=True)
    rows = [stimulus.row | {"audio": sounds[stimulus.id]} for stimulus in stimuli]
    files["stimuli.csv"] = csv_file(pd.DataFrame(rows))
    fingerprint = sha256(json.dumps([given, sources.hashes], default=str).encode()).hexdigest()
    # A later release may reword the default, and must still go on with its databases.
    return Design(script, sounds, files, DEFAULT.stem if path == DEFAULT else fingerprint)


def _gather(
    settings: Settings, study: Config, sources: Sources
) -> tuple[list[Stimulus], dict[str, list[str]]]:
    """All stimuli, and the ids that each name in a phase stands for: a set's, or its own."""
    stimuli: list[Stimulus] = []
    names: dict[str, list[str]] = {name: [] for name in settings.stimuli}
    for name, given in settings.stimuli.items():
        for stimulus in stimuli_of(name, given, study.cues, sources):
            if stimulus.id in names:
                raise InputError(f"{stimulus.place}: {stimulus.id!r} is taken. Rename one of them.")
            stimuli.append(stimulus)
            names[name].append(stimulus.id)
            names[stimulus.id] = [stimulus.id]
        if len(stimuli) > MAX_STIMULI:
            raise InputError(f"{sources.config} is over the limit of {MAX_STIMULI:,} stimuli.")
    return stimuli, names


def _wavs(stimuli: list[Stimulus], sources: Sources) -> Iterator[bytes]:
    """Vowels are counted before they are made, so that too many are refused at once."""
    size = sum(2 * RATE * s.row["duration"] / 1000 for s in stimuli if not s.recording)
    for stimulus in stimuli:
        wav = stimulus.wav(sources)
        size += len(wav) if stimulus.recording else 0
        if size > MAX_SOUND_BYTES:
            raise InputError(
                f"{sources.config}: the sounds are over the limit of 100 MB. Use fewer."
            )
        yield wav


def _in_synthesis_units(study: Config, path: Path) -> Config:
    for cue, unit in UNITS.items():
        if study.units.get(cue, unit).lower() != unit.lower():
            raise InputError(f"{path}: study.units.{cue}: synthesis is in {unit}. Leave it out.")
    return study.model_copy(update={"units": study.units | UNITS})
