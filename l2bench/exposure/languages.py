"""Where each language of a study is learned from, and which categories it has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from l2bench.cues.kinds import units_differ
from l2bench.errors import InputError, listing
from l2bench.exposure.inventory import Population, open_inventory
from l2bench.plugin.registry import Registry
from l2bench.study.study import FRAME_COLUMNS, Study
from l2bench.tables.rows import number_rows
from l2bench.tables.table import as_labels


@dataclass(frozen=True)
class Languages:
    """A language comes from an inventory, from exposure rows, or else from native responses."""

    study: Study
    registry: Registry

    @cached_property
    def populations(self) -> dict[str, Population]:
        study, config = self.study, self.study.config
        return {
            name: open_inventory(
                source, study.cues, config.units, self.registry, study.folder, config.encoding
            )
            for name in config.spoken
            if (source := config.language(name).inventory)
        }

    @cached_property
    def recorded(self) -> dict[str, pd.DataFrame]:
        """Each language's exposure rows. Column `is_stimulus` has the id that a token has as one."""
        exposure = self.study.exposure
        if not len(exposure):
            return {}
        exposure = exposure.assign(is_stimulus=_as_stimuli(self.study))
        return {str(k): rows for k, rows in exposure.groupby("language", observed=True)}

    @cached_property
    def answered(self) -> dict[str, pd.DataFrame]:
        """The native listeners' labels, in column `category`, for languages with nothing else."""
        config, responses, found = self.study.config, self.study.responses, {}
        for name in config.spoken:
            if name in self.populations or name in self.recorded or not len(responses):
                continue
            natives = [key for key, group in config.groups.items() if group.languages == (name,)]
            usable = responses["group"].isin(natives) & (responses["option_set"] >= 0)
            rows = responses.loc[
                usable & (responses["a"] == ""),
                ["group", "listener", "stimulus", "response", "count"],
            ]
            if len(rows):
                meant = {o: config.meaning(o)[1] for o in rows["response"].cat.categories}
                found[name] = rows.assign(category=as_labels(rows["response"].map(meant)))
        if found and self.study.has_stand_ins:
            raise InputError(
                f"The language {listing(found)} cannot be learned from responses to stand-ins "
                "(several rows of stimuli.csv with one id). Give it exposure rows or an inventory."
            )
        return found

    @cached_property
    def labels(self) -> dict[str, tuple[str, ...]]:
        """The categories of each language; none if nothing is known of it."""
        found = {name: p.labels.tolist() for name, p in self.populations.items()} | {
            name: rows["category"].unique()
            for name, rows in (self.recorded | self.answered).items()
        }
        return {
            name: tuple(sorted(set(found.get(name, ())) - {""}))
            for name in self.study.config.spoken
        }

    def is_known(self, language: str) -> bool:
        return any(language in s for s in (self.populations, self.recorded, self.answered))

    def links(
        self, weights: Mapping[tuple[str, str], float], a: str, b: str
    ) -> dict[tuple[str, str], float]:
        """Of links written like ("es:a", "nl:A"), those from language a to b, as bare labels."""
        config, found = self.study.config, {}
        for names, weight in weights.items():
            (one, x), (other, y) = ends = [config.split(name) for name in names]
            for language, label in ends:
                if language is None:
                    raise InputError(
                        f"study.toml: {label!r} in counterparts or [mappings] needs one of the "
                        f'study\'s languages in front, as in "{config.spoken[0]}:{label}".'
                    )
                if self.labels[language] and label not in self._symbols[language]:
                    raise InputError(
                        f"study.toml links {language}:{label}, which is no category of "
                        f"{language} ({listing(self.labels[language])}). Correct it."
                    )
            if (one, other) == (a, b):
                found[x, y] = weight
        return found

    def counterparts(self, a: str, b: str, labels: Collection[str] = ()) -> list[tuple[str, str]]:
        """The study's pairs; for a symbol of a that is in none, the same one in b or in `labels`."""
        pairs = dict.fromkeys(self.study.config.counterparts, 1.0)
        listed = [*self.links(pairs, a, b), *((x, y) for y, x in self.links(pairs, b, a))]
        same = (self._symbols[a] - {x for x, _ in listed}) & {*self._symbols[b], *labels}
        return list(dict.fromkeys([*listed, *((x, x) for x in sorted(same))]))

    @cached_property
    def _symbols(self) -> dict[str, set[str]]:
        """Each language's categories, and the other phones of its transcripts."""
        symbols = {name: set(labels) for name, labels in self.labels.items()}
        for name, rows in self.recorded.items():
            if "phones" in rows and name in symbols:
                symbols[name].update(" ".join(as_labels(rows["phones"]).cat.categories).split())
        return symbols

    def check_units(self) -> None:
        study = self.study
        tables = [
            ("stimuli", study.stimuli),
            *(("exposure", rows) for rows in self.recorded.values()),
        ]
        samples = [
            (f"{study.tables[name].source} (row {rows.index[0]} on)", rows[study.cues].to_numpy())
            for name, rows in tables
            if len(rows)
        ]
        (first, reference), *others = samples + [
            (p.source, p.mean) for p in self.populations.values()
        ]
        for source, x in others:
            for cue, one, other in zip(study.cues, reference.T, x.T, strict=True):
                if units_differ(one, other):
                    raise InputError(
                        f"Column {cue!r} seems to be in different units: about {np.median(one):.3g} in "
                        f"{first}, and {np.median(other):.3g} in {source}. Convert one. A built-in "
                        f'inventory is converted for you if study.toml says, say, [units] {cue} = "s".'
                    )


def _as_stimuli(study: Study) -> "pd.Series[str]":
    """For each exposure row, the id of the stimulus that it is, or "".

    It is one if it has a stimulus's file, or all its cues and one more fact in common with one.
    A value that the exposure repeats is a step of a grid, not one recording.
    """
    stimuli, exposure = study.stimuli, study.exposure
    files = [column for column in FRAME_COLUMNS if column in stimuli and column in exposure]
    labels = [
        c for c in ("talker", "category") if all((t[c] != "").any() for t in (stimuli, exposure))
    ]
    spans = [column for column in ("start", "end") if column in stimuli and column in exposure]
    keys = files[:1] + spans if files else [*study.cues, *labels]
    if not len(stimuli) or (not files and (len(keys) < 2 or not study.cues)):
        return pd.Series("", index=exposure.index)
    number, first = number_rows(pd.concat([stimuli[keys], exposure[keys]]))
    ids = np.full(len(first), "", object)
    ids[number[: len(stimuli)]] = stimuli["stimulus"].to_numpy()
    heard = number[len(stimuli) :]
    if not files and "talker" not in keys:
        ids[np.bincount(heard, exposure["count"], len(first)) > 1] = ""
    return pd.Series(ids[heard], index=exposure.index)
