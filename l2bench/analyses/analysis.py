"""What every analysis needs: the plugins, the learners, the runner, and a record of the run."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Any

import pandas as pd

from l2bench.analyses.entries import Entry, Learners, entries, names, tagged
from l2bench.analyses.material import Material
from l2bench.analyses.run import RunOptions, checked, provenance
from l2bench.cues.scales import method_name
from l2bench.errors import InputError, PluginError, PluginWarning
from l2bench.exposure.languages import Languages
from l2bench.exposure.pair import language_pair
from l2bench.exposure.schedule import Exposure
from l2bench.exposure.space import Space
from l2bench.learning.cache import Cache
from l2bench.learning.cohort import Cohort
from l2bench.learning.job import Question
from l2bench.learning.runner import Runner
from l2bench.learning.spec import LearnerSpec
from l2bench.learning.workers import one_thread
from l2bench.mapping.crossing import MappingSpec
from l2bench.plugin.registry import Registry
from l2bench.seeds import derive_seed
from l2bench.study.config import Group
from l2bench.study.loading import StudySource, open_study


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
    takes_any: bool = False  # "all" was asked for, so a learner that does not apply is no failure

    @classmethod
    @contextmanager
    def start(
        cls,
        command: str,
        learners: Learners,
        parameters: Mapping[str, Any] | None,
        options: RunOptions,
    ) -> Iterator["Analysis"]:
        seed, listeners = checked(command, options)
        cache = Cache.default() if options.get("cache") else None
        runner = Runner(
            options.get("jobs", 1), options.get("scheduler"), cache, options.get("progress")
        )
        self = cls(command, Registry(options.get("plugins", ())), runner, seed, listeners)
        self.takes_any = learners == "all"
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

    def hearers(self, material: Material) -> Iterator[Hearer]:
        """Each learner in each of the spaces that it can hear the study in."""
        study = material.languages.study
        for entry in self.entries:
            spaces = material.spaces[entry.learner.takes]
            most = getattr(entry.learner.example, "max_cues", inf)
            if not spaces or (entry.learner.takes == "cues" and len(study.cues) > most):
                need = (
                    f"at most {most} of the {len(study.cues)} cues of {study.name}; use --cues"
                    if spaces
                    else f"{entry.learner.takes}, which {study.name} lacks"
                )
                if not self.takes_any:
                    self.failures.append(f"The learner {entry.name} takes {need}.")
                continue
            for normalise, space in spaces.items():
                tag = "none" if (entry.learner.takes, normalise) == ("frames", "hz") else normalise
                tags = (*entry.tags, *[tag] * (len(spaces) > 1))
                yield Hearer(entry.learner, tags, normalise, space)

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
            self.takes_any = True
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
        opened = open_study(study, None if cues is None else names(cues), self.registry)
        if (l1, l2) not in [group.languages for group in opened.config.groups.values()]:
            opened = opened.learning(str(l1), str(l2))
        return replace(self.open(opened, None, normalise), pair=(str(l1), str(l2)))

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
        material = Material(languages, methods)
        self.notes += study.notes
        self.studies.append(material.record())
        return material

    def record(self, **settings: Any) -> dict[str, Any]:
        """Enough to repeat the run. Failures are also issued as warnings."""
        for failure in dict.fromkeys(self.failures):
            warnings.warn(failure, PluginWarning, stacklevel=3)
        return {
            **provenance(self.command, self.seed),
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
        return PluginError(" ".join(dict.fromkeys(self.failures)) or "No learner applies here.")


def stack(parts: Iterable[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    """One table that starts with these columns, also if it is empty."""
    filled = [part for part in parts if len(part)]
    table = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
    return table.reindex(columns=list(dict.fromkeys([*columns, *table.columns])))
