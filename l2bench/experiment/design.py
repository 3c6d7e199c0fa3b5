"""Reads a config into all that the database keeps of it: the script, sounds and study files."""

import json
import secrets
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
from l2bench.experiment.study_files import csv_file, study_config, study_files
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

    if not all(stimulus.recording for stimulus in stimuli):
        study = _in_synthesis_units(study, path)
    files = study_files(settings, study, sources)
    sounds = {stimulus.id: f"sounds/{secrets.token_hex(12)}.wav" for stimulus in stimuli}
    size = 0
    for stimulus in stimuli:
        wav = files[sounds[stimulus.id]] = stimulus.wav(sources)
        if (size := size + len(wav)) > MAX_SOUND_BYTES:
            raise InputError(f"{path}: the sounds are over the limit of 100 MB. Use fewer.")
    rows = [stimulus.row | {"audio": sounds[stimulus.id]} for stimulus in stimuli]
    files["stimuli.csv"] = csv_file(pd.DataFrame(rows))
    fingerprint = sha256(json.dumps([given, sources.hashes], default=str).encode()).hexdigest()
    return Design(script, sounds, files, fingerprint)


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


def _in_synthesis_units(study: Config, path: Path) -> Config:
    for cue, unit in UNITS.items():
        if study.units.get(cue, unit).lower() != unit.lower():
            raise InputError(f"{path}: study.units.{cue}: synthesis is in {unit}. Leave it out.")
    return study.model_copy(update={"units": study.units | UNITS})
