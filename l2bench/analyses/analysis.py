"""What every analysis needs: the plugins, the learners, the runner, and a record of the run."""

import platform
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Any, TypedDict

import numpy
import pandas as pd
import scipy

import l2bench
from l2bench._kernels import isa
from l2bench.analyses.entries import Entry, Learners, entries, names, tagged
from l2bench.cues.scales import METHODS, Scale, method_name
from l2bench.errors import InputError, PluginError, PluginWarning
from l2bench.exposure.languages import Languages
from l2bench.exposure.pair import language_pair
from l2bench.exposure.schedule import Exposure
from l2bench.exposure.space import CueSpace, FrameSpace, Space
from l2bench.learning.cache import Cache
from l2bench.learning.cohort import Cohort
from l2bench.learning.job import Question
from l2bench.learning.runner import Progress, Runner
from l2bench.learning.spec import LearnerSpec
from l2bench.learning.workers import one_thread
from l2bench.mapping.crossing import MappingSpec
from l2bench.plots.labels import spellings
from l2bench.plugin.registry import Plugin, Registry
from l2bench.seeds import derive_seed
from l2bench.study.config import Group
from l2bench.study.loading import StudySource, open_study
from l2bench.study.study import FRAME_COLUMNS

RESULTS_FORMAT = 1


@dataclass(frozen=True)
class Material:
    """A study, opened for one analysis."""

    languages: Languages
    cue_spaces: Mapping[str, CueSpace]  # by normalisation
    frame_space: FrameSpace | None
    pair: tuple[str, str] | None = None  # if only the groups with these languages are wanted

    @property
    def learner_groups(self) -> dict[str, Group]:
        groups = self.languages.study.config.groups.items()
        return {name: g for name, g in groups if g.l2 and self.pair in (None, g.languages)}

    def spaces(self, takes: str) -> Mapping[str, Space]:
        if takes == "frames":
            return {"": self.frame_space} if self.frame_space else {}
        return self.cue_spaces


class RunOptions(TypedDict, total=False):
    """What every analysis also takes."""

    plugins: Iterable[Plugin]  # Python files, or objects with hook implementations
    seed: int  # 0
    simulated_listeners: int  # 10, where chance plays a part
    jobs: int  # 1 process; -1 for every core
    scheduler: str | None  # the address of a Dask cluster
    cache: bool  # False: whether finished jobs are kept on disk
    progress: Progress | None


@dataclass(frozen=True)
class Hearer:
    learner: LearnerSpec
    tags: tuple[str, ...]
    normalise: str
    space: Space

    def name(self, *tags: str) -> str:
        return tagged(self.learner.name, [*self.tags, *tags])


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
    @contextmanager
    def start(
        cls,
        command: str,
        learners: Learners,
        parameters: Mapping[str, Any] | None,
        options: RunOptions,
    ) -> Iterator["Analysis"]:
        for name in options.keys() - RunOptions.__annotations__.keys():
            raise TypeError(f"{command}() got an unexpected keyword argument {name!r}")
        listeners = options.get("simulated_listeners", 10)
        if not 2 <= listeners <= 10_000:
            raise InputError("From 2 to 10,000 listeners can be simulated; their noise needs two.")
        cache = Cache.default() if options.get("cache") else None
        runner = Runner(
            options.get("jobs", 1), options.get("scheduler"), cache, options.get("progress")
        )
        self = cls(
            command, Registry(options.get("plugins", ())), runner, options.get("seed", 0), listeners
        )
        self.entries = entries(learners, parameters or {}, self.registry, self.failures)
        for origin, message in self.registry.broken.items():
            if not any(message in failure for failure in self.failures):
                (self.failures if origin in self.registry.asked_for else self.notes).append(message)
        with one_thread(), closing(runner):
            yield self

    @contextmanager
    def forgiving(self) -> Iterator[None]:
        """A plugin that fails is named, and the others go on."""
        try:
            yield
        except PluginError as error:
            self.failures.append(str(error))

    def hearers(self, material: Material, quietly: bool = False) -> Iterator[Hearer]:
        """Each learner in each of the spaces that it can hear the study in."""
        study = material.languages.study
        for entry in self.entries:
            spaces, most = (
                material.spaces(entry.learner.takes),
                getattr(entry.learner.example, "max_cues", inf),
            )
            if not spaces or (entry.learner.takes == "cues" and len(study.cues) > most):
                need = (
                    f"at most {most} cue(s), so choose with --cues"
                    if spaces
                    else entry.learner.takes
                )
                lack = (
                    f"; {study.name} has {len(study.cues)}"
                    if spaces
                    else f", which {study.name} lacks"
                )
                (self.notes if quietly else self.failures).append(
                    f"The learner {entry.name} takes {need}{lack}."
                )
                continue
            for normalise, space in spaces.items():
                yield Hearer(
                    entry.learner, (*entry.tags, *[normalise] * (len(spaces) > 1)), normalise, space
                )

    def exposure(self, material: Material, hearer: Hearer, group: Group, **how: Any) -> Exposure:
        """All learners hear the same tokens."""
        seed = derive_seed(self.seed, material.languages.study.name)
        return Exposure(material.languages, hearer.space, group, seed, **how)

    def cohort(
        self,
        name: str,
        hearer: Hearer,
        exposure: Exposure,
        shares: tuple[float, ...],
        questions: Mapping[str, Callable[[int], Question]],
    ) -> Cohort:
        study = exposure.languages.study.name
        title, seed = f"{study}, {name}: {hearer.name()}", derive_seed(self.seed, study, name)
        return Cohort(
            title,
            hearer.learner,
            exposure,
            shares,
            questions,
            self.simulated_listeners,
            seed,
            self.runner,
        )

    def mappings(self, asked: str | Sequence[str]) -> list[MappingSpec]:
        if not names(asked):
            raise InputError("Name at least one mapping, as in --mapping acoustic.")
        return [MappingSpec.find(name, self.registry) for name in names(asked)]

    def open_each(
        self,
        sources: Iterable[StudySource],
        cues: str | Sequence[str] | None,
        normalise: str | Sequence[str] | None,
    ) -> list[Material]:
        """ "all" stands for each study of real listeners in the catalogue that can be had."""
        found = []
        for source in sources:
            if not (isinstance(source, str) and source == "all"):
                found.append(self.open(source, cues, normalise))
                continue
            for name in self.registry.names("study"):
                try:
                    if not (study := open_study(name, None, self.registry)).config.simulated:
                        found.append(self.open(study, cues, normalise))
                except InputError as error:
                    self.notes.append(f"{name} is left out. {error}")
        return found

    def open_languages(
        self,
        study: StudySource | None,
        l1: str | Path | None,
        l2: str | Path | None,
        cues: str | Sequence[str] | None,
        normalise: str | Sequence[str] | None,
    ) -> Material:
        """A study, or two languages without one; by default, the default study."""
        if l1 is None and l2 is None:
            return self.open("cutler2004" if study is None else study, cues, normalise)
        if l1 is None or l2 is None:
            raise InputError("Give both --l1 and --l2, or neither.")
        if study is None:
            return self.open(
                language_pair(l1, l2, names(cues or ()), self.registry), None, normalise
            )
        material = self.open(study, cues, normalise)
        config = material.languages.study.config
        if (l1, l2) not in [group.languages for group in config.groups.values()]:
            raise InputError(
                f"No group of {config.name} has L1 {l1} and L2 {l2}. Leave --l1 and --l2 out."
            )
        return replace(material, pair=(str(l1), str(l2)))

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
                "spellings": spellings(config),
                "groups": {},
            }
        )
        return Material(languages, spaces, FrameSpace(languages) if has_frames else None)

    def record(self, **settings: Any) -> dict[str, Any]:
        """Enough to repeat the run. Failures are also issued as warnings."""
        for failure in dict.fromkeys(self.failures):
            warnings.warn(failure, PluginWarning, stacklevel=3)
        return {
            "format": RESULTS_FORMAT,
            "command": self.command,
            "versions": {
                "python": platform.python_version(),
                **{module.__name__: module.__version__ for module in (l2bench, numpy, scipy, pd)},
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

    def describe_group(self, study: str, name: str, group: Group, **facts: Any) -> None:
        record = next(record for record in self.studies if record["name"] == study)
        languages = {"l1": group.l1, "l2": group.l2, "answers": list(group.answer_languages)}
        record["groups"][name] = languages | {"exposure": group.exposure} | facts

    def give_up(self) -> PluginError:
        return PluginError(" ".join(dict.fromkeys(self.failures or self.notes)))


def stack(parts: Iterable[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    """One table that starts with these columns, also if it is empty."""
    filled = [part for part in parts if len(part)]
    table = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
    return table.reindex(columns=list(dict.fromkeys([*columns, *table.columns])))
