"""A study, opened for one analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from l2bench.cues.scales import METHODS, Scale
from l2bench.exposure.languages import Languages
from l2bench.exposure.space import CueSpace, Space, frame_spaces
from l2bench.plots.labels import spellings
from l2bench.study.config import Group
from l2bench.study.study import Study


@dataclass(frozen=True)
class Material:
    languages: Languages
    normalisations: Sequence[str]
    pair: tuple[str, str] | None = None  # if only the groups with these languages are wanted

    def of_study(self, study: Study) -> Self:
        return replace(self, languages=replace(self.languages, study=study))

    @property
    def learner_groups(self) -> dict[str, Group]:
        groups = self.languages.study.config.groups.items()
        return {name: g for name, g in groups if g.l2 and self.pair in (None, g.languages)}

    @cached_property
    def spaces(self) -> Mapping[str, Mapping[str, Space]]:
        """For learners that take cues or frames: the space of each normalisation."""
        languages, study = self.languages, self.languages.study
        methods = self.normalisations if study.cues else ()
        return {
            "cues": {
                m: CueSpace(languages, Scale(m, study.cues, study.config.units)) for m in methods
            },
            "frames": frame_spaces(languages, self.normalisations),
        }

    def record(self) -> dict[str, Any]:
        study, populations = self.languages.study, self.languages.populations
        citations = [study.config.citation, *(p.citation for p in populations.values())]
        return {
            "name": study.name,
            "description": study.config.description,
            "simulated": study.config.simulated,
            "stand_ins": study.has_stand_ins,
            "cues": study.cues,
            "normalise": {
                name: METHODS[name].title for name in self.spaces["cues"] or self.spaces["frames"]
            },
            "citations": [text for text in dict.fromkeys(citations) if text],
            "licence": study.config.licence,
            "hashes": study.hashes() | {f"inventory {k}": p.hash() for k, p in populations.items()},
            "spellings": spellings(study.config),
            "groups": {},
        }
