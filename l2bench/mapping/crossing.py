"""What a mapping plugin is given, and how its answer becomes a matrix onto the options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats, normalise
from l2bench.errors import InputError, blame, listing, unknown
from l2bench.exposure.languages import Languages
from l2bench.plugin.registry import Registry
from l2bench.study.config import Config

Category = tuple[str, str]  # language and label


@dataclass(frozen=True)
class Crossing:
    """A listener has the `source` categories of one language and must answer in `target` labels."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    # The study's counterparts, as (source, target).
    pairs: tuple[tuple[str, str], ...]
    # The study's mapping table, as {(source, target): weight}.
    table: Mapping[tuple[str, str], float]
    # Source x target: the log share of the target language's tokens that have that label and that
    # a monolingual listener of the source language hears as that category.
    assimilation: Callable[[], Floats]


@dataclass(frozen=True)
class MappingSpec:
    name: str
    function: Callable[[Crossing], Floats]
    before: bool  # the choice, or else after it

    @classmethod
    def find(cls, name: str, registry: Registry) -> "MappingSpec":
        plain, _, when = name.partition(":")
        if when not in ("", "before", "after"):
            raise unknown("moment for a mapping", when, ["before", "after"])
        return cls(name, registry.get("mapping", plain), when == "before")

    def weights(self, crossing: Crossing) -> Floats:
        """Rows that sum to 1. A category that maps to nothing is a guess."""
        with blame(f"The mapping {self.name}"):
            weights = np.asarray(self.function(crossing), np.float64)
            if weights.shape != (len(crossing.source), len(crossing.target)):
                raise ValueError("it must give a source x target array")
            if not (np.isfinite(weights) & (weights >= 0)).all():
                raise ValueError("its weights must be finite and not negative")
        return normalise(weights)


def onto_targets(
    categories: Sequence[Category],
    targets: Sequence[Category],
    mapping: MappingSpec,
    languages: Languages,
    assimilation: Callable[[str], Floats],
) -> Floats:
    """Categories x targets. Those of a language without options go through the mapping."""
    column = {target: j for j, target in enumerate(targets)}
    matrix = np.zeros((len(categories), len(targets)))
    for i, category in enumerate(categories):
        if category in column:
            matrix[i, column[category]] = 1
    answered = {language for language, _ in targets}
    for source in {language for language, _ in categories} - answered:
        (target,) = answered
        known = languages.labels[target]
        labels = (*known, *(label for _, label in targets if label not in known))

        def heard_as(source: str = source, unknown: int = len(labels) - len(known)) -> Floats:
            return np.pad(assimilation(source).T, ((0, 0), (0, unknown)), constant_values=-np.inf)

        crossing = _crossing(languages, source, target, labels, heard_as)
        weights = mapping.weights(crossing)[:, [labels.index(label) for _, label in targets]]
        for i, (language, label) in enumerate(categories):
            if language == source:
                matrix[i] = weights[crossing.source.index(label)]
    return matrix


def _crossing(
    languages: Languages,
    source: str,
    target: str,
    labels: tuple[str, ...],
    heard_as: Callable[[], Floats],
) -> Crossing:
    config, known = languages.study.config, {source: languages.labels[source], target: labels}

    def between(
        pairs: Mapping[tuple[str, str], float], a: str, b: str
    ) -> dict[tuple[str, str], float]:
        found = {}
        for names, weight in pairs.items():
            (one, x), (other, y) = (_category(config, name) for name in names)
            if (one, other) == (a, b):
                for language, label in ((a, x), (b, y)):
                    if label not in known[language] and languages.labels[language]:
                        raise InputError(
                            f"study.toml links {language}:{label}, which is no category of "
                            f"{language} ({listing(known[language])}). Correct it."
                        )
                if x in known[a] and y in known[b]:
                    found[(x, y) if a == source else (y, x)] = weight
        return found

    pairs = dict.fromkeys(config.counterparts, 1.0)
    table = {(a, b): weight for a, row in config.mappings.items() for b, weight in row.items()}
    return Crossing(
        known[source],
        labels,
        tuple(between(pairs, source, target) | between(pairs, target, source)),
        between(table, source, target) or between(_by_row(table), target, source),
        heard_as,
    )


def _by_row(table: Mapping[tuple[str, str], float]) -> dict[tuple[str, str], float]:
    """Rows scaled to sum to 1, so that the table can be read backwards."""
    totals: dict[str, float] = {}
    for (row, _), weight in table.items():
        totals[row] = totals.get(row, 0) + weight
    return {key: weight / (totals[key[0]] or 1) for key, weight in table.items()}


def _category(config: Config, name: str) -> Category:
    language, label = config.split(name)
    if language is None:
        raise InputError(
            f"study.toml: {name!r} in counterparts or [mappings] needs one of the study's "
            f'languages in front, as in "{config.spoken[0]}:{label}".'
        )
    return language, label
