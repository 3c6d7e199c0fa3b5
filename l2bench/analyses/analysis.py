"""What every analysis needs: the plugins, the learners, the runner, and a record of the run."""

import platform
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from l2bench._kernels import isa
from l2bench.analyses.entries import Entry, Learners, entries, names
from l2bench.cues.scales import METHODS, Scale, method_name
from l2bench.errors import InputError, PluginError, PluginWarning
from l2bench.exposure.languages import Languages
from l2bench.exposure.space import CueSpace, FrameSpace, Space
from l2bench.learning.runner import Runner
from l2bench.mapping.crossing import MappingSpec
from l2bench.plugin.registry import Plugin, Registry
from l2bench.study.loading import StudySource, open_study
from l2bench.study.study import FRAME_COLUMNS

RESULTS_FORMAT = 1


@dataclass(frozen=True)
class Material:
    """A study, opened for one analysis."""

    languages: Languages
    cue_spaces: Mapping[str, CueSpace]  # by normalisation
    frame_space: FrameSpace | None

    def spaces(self, takes: str) -> Mapping[str, Space]:
        if takes == "frames":
            return {"": self.frame_space} if self.frame_space else {}
        return self.cue_spaces


@dataclass
class Analysis:
    command: str
    registry: Registry
    runner: Runner
    seed: int
    simulated_listeners: int
    entries: list[Entry] = field(default_factory=list)
    studies: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @classmethod
    def start(
        cls,
        command: str,
        learners: Learners,
        parameters: Mapping[str, Any] | None,
        plugins: Iterable[Plugin],
        runner: Runner,
        seed: int,
        simulated_listeners: int,
    ) -> "Analysis":
        if simulated_listeners < 2:
            raise InputError("At least 2 simulated listeners are needed to measure their noise.")
        self = cls(command, Registry(plugins), runner, seed, simulated_listeners)
        self.entries = entries(learners, parameters or {}, self.registry, self.failures)
        for origin, message in self.registry.broken.items():
            if not any(message in failure for failure in self.failures):
                (self.failures if origin in self.registry.asked_for else self.notes).append(message)
        return self

    def mappings(self, asked: str | Sequence[str]) -> list[MappingSpec]:
        if not names(asked):
            raise InputError("Name at least one mapping, as in --mapping acoustic.")
        return [MappingSpec.find(name, self.registry) for name in names(asked)]

    def open(
        self,
        source: StudySource,
        cues: str | Sequence[str] | None,
        normalise: str | Sequence[str] | None,
    ) -> Material:
        study = open_study(source, None if cues is None else names(cues), self.registry)
        config = study.config
        if any(record["name"] == study.name for record in self.studies):
            raise InputError(f"Two of the studies are named {study.name!r}. Rename one.")
        languages = Languages(study, self.registry)
        languages.check_units()
        methods = [method_name(name) for name in names(normalise or config.normalise)]
        spaces = {
            m: CueSpace(languages, Scale(m, study.cues, config.units))
            for m in methods
            if study.cues
        }
        has_frames = any(column in study.stimuli for column in FRAME_COLUMNS)
        self.notes += study.notes
        citations = [config.citation, *(p.citation for p in languages.populations.values())]
        self.studies.append(
            {
                "name": study.name,
                "description": config.description,
                "simulated": config.simulated,
                "stand_ins": study.has_stand_ins,
                "cues": study.cues,
                "normalise": {name: METHODS[name].title for name in spaces},
                "citations": [text for text in dict.fromkeys(citations) if text],
                "licence": config.licence,
                "hashes": study.hashes()
                | {f"inventory {k}": p.hash() for k, p in languages.populations.items()},
                "groups": {},
            }
        )
        return Material(languages, spaces, FrameSpace(languages) if has_frames else None)

    def record(self, **settings: Any) -> dict[str, Any]:
        """Enough to repeat the run. Failures are also issued as warnings."""
        for failure in dict.fromkeys(self.failures):
            warnings.warn(failure, PluginWarning, stacklevel=4)
        return {
            "format": RESULTS_FORMAT,
            "command": self.command,
            "versions": {
                "python": platform.python_version(),
                **{name: version(name) for name in ("l2bench", "numpy", "scipy", "pandas")},
            },
            "instruction_set": isa.active,
            "seed": self.seed,
            "parameters": {
                "learners": {entry.name: entry.learner.settings for entry in self.entries},
                "plugins": self.registry.asked_for,
                "simulated_listeners": self.simulated_listeners,
                **settings,
            },
            "studies": self.studies,
            "notes": list(dict.fromkeys(self.notes)),
            "failures": list(dict.fromkeys(self.failures)),
        }

    def give_up(self) -> PluginError:
        return PluginError(" ".join(dict.fromkeys(self.failures)))
