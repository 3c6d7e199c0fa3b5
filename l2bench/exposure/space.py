"""A study's stimuli and exposure as arrays in one space: normalised cues, or frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from l2bench.arrays import Floats, Labels, Sounds
from l2bench.cues.scales import Scale
from l2bench.cues.talkers import Voice, covers, measure_voice, measure_voices, remove_voices
from l2bench.errors import InputError
from l2bench.exposure.languages import Languages
from l2bench.exposure.tokens import Tokens
from l2bench.tables.table import Table


class Space(Protocol):
    @property
    def stimuli(self) -> Sounds:
        """One entry for each row of the study's stimuli."""

    def recorded(self, language: str) -> Sounds:
        """One entry for each of the language's exposure rows."""

    def drawn(self, language: str, per_category: int, rng: np.random.Generator) -> Tokens:
        """Fresh tokens from the language's inventory."""


def _text(frame: pd.DataFrame, column: str) -> Labels:
    return frame[column].to_numpy(str)


@dataclass(frozen=True)
class CueSpace:
    languages: Languages
    scale: Scale

    @cached_property
    def stimuli(self) -> Floats:
        study, labels = self.languages.study, self.languages.labels
        rows, source = study.stimuli, study.tables["stimuli"].source
        x = self._scaled(rows, source)
        if not self.scale.method.statistics:
            return x
        talker, ones = _text(rows, "talker"), np.ones(len(x))
        category = rows["category"].map(lambda label: study.config.split(label)[1]).to_numpy(str)
        voices = measure_voices(x, talker, category, ones, [i for i in labels.values() if i])
        if len(set(talker)) == 1 and not (self.languages.recorded or self.languages.populations):
            voices = {talker[0]: measure_voice(x, category, ones)}  # any shift would do
        for language in self.languages.recorded:
            voices |= {k: voice for k, voice in self._recorded[language][1].items() if k}
        return remove_voices(x, talker, voices | self._declared, self.scale, source)

    def recorded(self, language: str) -> Floats:
        return self._recorded[language][0]

    def drawn(self, language: str, per_category: int, rng: np.random.Generator) -> Tokens:
        population = self.languages.populations[language]
        tokens = population.draw(per_category, rng)
        x = self.scale(tokens.x)
        if self.scale.method.statistics:
            nobody = np.full(len(x), "")
            x = remove_voices(
                x, nobody, {"": self._typical[language]}, self.scale, population.source
            )
        return replace(tokens, x=x)

    @cached_property
    def _typical(self) -> dict[str, Voice]:
        """An inventory counts as one talker."""
        samples = {
            k: p.draw(1000, np.random.default_rng(0)) for k, p in self.languages.populations.items()
        }
        return {k: measure_voice(self.scale(t.x), t.label, t.count) for k, t in samples.items()}

    @cached_property
    def _recorded(self) -> dict[str, tuple[Floats, Mapping[str, Voice]]]:
        found: dict[str, tuple[Floats, Mapping[str, Voice]]] = {}
        for language, rows in self.languages.recorded.items():
            source = self.languages.study.tables["exposure"].source
            x, voices = self._scaled(rows, source), {}
            if self.scale.method.statistics:
                talker, inventory = _text(rows, "talker"), self.languages.labels.get(language, ())
                count = rows["count"].to_numpy()
                voices = measure_voices(x, talker, _text(rows, "category"), count, [inventory])
                x = remove_voices(x, talker, voices | self._declared, self.scale, source)
            found[language] = x, voices
        return found

    @cached_property
    def _declared(self) -> dict[str, Voice]:
        """The voices of talkers.csv that have every statistic needed."""
        table, scale = self.languages.study.tables.get("talkers"), self.scale
        affected = scale.affected
        columns = [[f"{scale.cues[i]}_{s}" for i in affected] for s in scale.method.statistics]
        if table is None or not all(column in table for row in columns for column in row):
            return {}
        names = table.labels("talker")
        table.check(names.duplicated(), "talker", "{} is listed twice. Keep one row")
        values = np.ones((len(table), 2, len(scale.cues)))
        for statistic, row in enumerate(columns):
            for i, column in zip(affected, row, strict=True):
                values[:, statistic, i] = table.numbers(column, optional=True)
                if column.endswith("logmean"):
                    problem = "{} is too large. Give the mean of the natural logarithms"
                    table.check(values[:, 0, i] > 12, column, problem)
        return {k: Voice(*v) for k, v in zip(names, values, strict=True) if np.isfinite(v).all()}

    def _scaled(self, rows: pd.DataFrame, source: str) -> Floats:
        x: Floats = rows[list(self.scale.cues)].to_numpy(np.float64)
        for i in self.scale.affected if self.scale.method.scale else ():
            problem = (
                f"{{}} is not above 0, as {self.scale.name!r} needs. Correct it or delete the row"
            )
            Table(source, rows).check(x[:, i] <= 0, self.scale.cues[i], problem)
        return self.scale(np.ascontiguousarray(x))


@dataclass(frozen=True)
class FrameSpace:
    """With `per_talker`, each feature is a z-score among its talker's frames in that language."""

    languages: Languages
    per_talker: bool = False

    @cached_property
    def stimuli(self) -> Sounds:
        return self._heard("stimuli")

    def recorded(self, language: str) -> Sounds:
        return self._exposure[(self.languages.study.exposure["language"] == language).to_numpy()]

    def drawn(self, language: str, per_category: int, rng: np.random.Generator) -> Tokens:
        raise InputError(f"An inventory has no frames. Give {language!r} exposure rows instead.")

    @cached_property
    def _exposure(self) -> Sounds:
        return self._heard("exposure")

    def _heard(self, name: str) -> Sounds:
        study = self.languages.study
        if not self.per_talker:
            return study.frames[name]
        rows, x = getattr(study, name), study.frames[name].copy()
        table = Table(study.tables[name].source, rows)
        keys = pd.DataFrame({k: table.labels(k, optional=True) for k in ("talker", "language")})
        for own in keys.groupby(list(keys), observed=True).indices.values():
            talker, language = keys.iloc[own[0]]
            if not (sample := self._sample(talker, language, rows.iloc[own], x[own])):
                table.fail(
                    np.isin(np.arange(len(x)), own),
                    "talker",
                    f"{talker!r} has no exposure rows, and these sounds do not cover an inventory "
                    "(going by column 'category'), so they cannot supply the mean that 'lobanov' "
                    "needs. Add some, or use --normalise none",
                )
            frames = np.concatenate(sample, dtype=np.float64)
            mean, sd = frames.mean(axis=0), frames.std(axis=0)
            sd[sd <= 1e-9 * np.abs(mean)] = 1
            for i in own:
                x[i] = ((x[i] - mean) / sd).astype(np.float32)
        return x

    def _sample(self, talker: str, language: str, rows: pd.DataFrame, x: Sounds) -> list[Floats]:
        """The talker's tokens in the exposure, else these if they cover an inventory."""
        study = self.languages.study
        own = study.exposure["talker"] == talker
        if language:
            own &= study.exposure["language"] == language
        if own.any() and (talker or language):
            return list(study.frames["exposure"][own.to_numpy()])
        produced = {study.config.split(label)[1] for label in rows["category"]}
        return list(x) if covers(produced, filter(None, self.languages.labels.values())) else []


def frame_spaces(languages: Languages, methods: Sequence[str]) -> dict[str, FrameSpace]:
    """By normalisation. Beside cues, one that is only for cues leaves the frames as they are."""
    study = languages.study
    if not study.has_frames:
        return {}
    usable = [name if name == "lobanov" else "hz" for name in methods]
    if usable != list(methods) and not study.cues:
        raise InputError("Recordings and feature matrices take --normalise none or lobanov.")
    return {name: FrameSpace(languages, name == "lobanov") for name in usable}
