"""A language's categories as means and SDs, from which tokens are drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd

from l2bench.arrays import Floats, Labels
from l2bench.cues.kinds import conversion, is_magnitude
from l2bench.errors import InputError, blame, listing, unknown
from l2bench.exposure.tokens import Tokens
from l2bench.plugin.registry import Registry
from l2bench.study.config import MAX_CATEGORIES
from l2bench.tables.reading import read_table
from l2bench.tables.table import Table


@dataclass(frozen=True)
class Inventory:
    """`table` has a row per category, and the columns category, f1, f1_sd, f2, f2_sd and so on."""

    table: pd.DataFrame
    units: Mapping[str, str] = field(default_factory=dict)
    citation: str = ""


@dataclass(frozen=True)
class Population:
    """An inventory in the cues and units of one study."""

    source: str
    labels: Labels
    mean: Floats
    sd: Floats
    log_normal: Sequence[bool]
    citation: str

    def hash(self) -> str:
        return sha256(self.labels.tobytes() + self.mean.tobytes() + self.sd.tobytes()).hexdigest()

    def draw(self, per_category: int, rng: np.random.Generator) -> Tokens:
        """Frequencies and durations are log-normal, other cues normal, with the given moments."""
        z = rng.standard_normal((per_category, *self.mean.shape))
        x = self.mean + self.sd * z
        for i in np.flatnonzero(self.log_normal):
            variance = np.log1p((self.sd[:, i] / self.mean[:, i]) ** 2)
            x[..., i] = self.mean[:, i] * np.exp(np.sqrt(variance) * z[..., i] - variance / 2)
        labels = np.tile(self.labels, per_category)
        return Tokens(x.reshape(len(labels), -1), labels, np.ones(len(labels)))


def open_inventory(
    name: str,
    cues: Sequence[str],
    units: Mapping[str, str],
    registry: Registry,
    folder: Path = Path(),
    encoding: str | None = None,
) -> Population:
    """A built-in inventory by its name, or a table by its path."""
    if name in registry.names("inventory"):
        with blame(f"The inventory {name}"):
            inventory = registry.get("inventory", name)()
        table = Table.of(f"The inventory {name!r}", inventory.table)
    elif (folder / name).is_file():
        table = read_table(folder / name, ["category"], encoding)
        inventory = Inventory(table.frame)
    else:
        raise unknown("inventory or file", name, registry.names("inventory"))
    if not 0 < len(table) <= MAX_CATEGORIES or not cues:
        raise InputError(f"{table.source} needs 1 to {MAX_CATEGORIES:,} categories, and cues.")
    labels = table.labels("category")
    table.check(labels.duplicated(), "category", "{} is listed twice. Keep one row")
    means, sds = [], []
    for cue in cues:
        column = f"{cue}_mean" if f"{cue}_mean" in table else cue
        mean, sd = table.numbers(column), table.numbers(f"{cue}_sd")
        table.check(sd < 0, f"{cue}_sd", "{} is negative. Give a standard deviation")
        if is_magnitude(cue, units):
            table.check(mean <= 0, column, "{} is not above 0. Correct it")
        own = inventory.units.get(cue) or units.get(cue, "")
        if (factor := conversion(own, units.get(cue, own))) is None:
            raise InputError(
                f"{table.source} has {cue} in {own}, but the study has it in {units[cue]}. Give "
                f"the stimuli in {own}; --normalise changes the scale ({listing(cues)})."
            )
        means.append(mean * factor)
        sds.append(sd * factor)
    return Population(
        table.source,
        labels.to_numpy(str),
        np.column_stack(means),
        np.column_stack(sds),
        [is_magnitude(cue, units) for cue in cues],
        inventory.citation,
    )
