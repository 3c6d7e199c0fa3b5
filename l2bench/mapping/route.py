"""The matrix from a learner's categories to the categories that can be answered with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from l2bench.arrays import Floats
from l2bench.errors import InputError
from l2bench.exposure.languages import Languages
from l2bench.exposure.schedule import Category
from l2bench.mapping.crossing import Crossing, MappingSpec, Training


@dataclass(frozen=True)
class Route:
    matrix: Floats  # categories x targets, or that for each item
    fitted: int = 0  # free weights that came from responses


def no_responses() -> tuple[Floats, Floats, Mapping[str, Floats]]:
    raise InputError("A fitted mapping needs a group that answers in that language; use another.")


def route(
    categories: Sequence[Sequence[Category]],
    targets: Sequence[Category],
    mapping: MappingSpec,
    languages: Languages,
    assimilation: Callable[[str], Floats],
    training: Callable[[], tuple[Floats, Floats, Mapping[str, Floats]]] = no_responses,
) -> Route:
    """Categories of a language that has no options go through the mapping; others are themselves.

    `training` gives items x targets counts, items x categories probabilities, and the cues.
    """
    column, answered = {target: j for j, target in enumerate(targets)}, {x for x, _ in targets}
    direct, foreign = np.zeros((len(categories), len(targets))), {}
    for i, meanings in enumerate(categories):
        own = [meaning for meaning in meanings if meaning[0] in answered]
        for meaning in column.keys() & own:
            direct[i, column[meaning]] = 1 / len(own)
        if not own:
            source, foreign[i] = meanings[0]
    if not foreign:
        return Route(direct)

    (target,) = answered
    known = languages.labels[target]
    sources, labels = languages.labels[source], (*known, *(x for _, x in targets if x not in known))
    rows, columns = (
        [sources.index(x) for x in foreign.values()],
        [labels.index(x) for _, x in targets],
    )
    asked = []

    def heard_as() -> Floats:
        unheard = ((0, 0), (0, len(labels) - len(known)))
        return np.pad(assimilation(source).T, unheard, constant_values=-np.inf)

    def responses() -> Training:
        asked.append(True)
        counts, p, cues = training()
        heard, (wide_counts, wide_direct) = (
            np.zeros((len(p), len(sources))),
            np.zeros((2, len(p), len(labels))),
        )
        heard[:, rows], wide_counts[:, columns], wide_direct[:, columns] = (
            p[:, list(foreign)],
            counts,
            p @ direct,
        )
        return Training(wide_counts, heard, wide_direct, cues)

    pairs = languages.counterparts(source, target, labels)
    crossing = Crossing(
        sources,
        labels,
        tuple((a, b) for a, b in pairs if a in sources and b in labels),
        _table(languages, source, target),
        heard_as,
        responses,
    )
    weights = mapping.weights(crossing)[..., rows, :][..., columns]
    matrix = np.broadcast_to(direct, (*weights.shape[:-2], *direct.shape)).copy()
    matrix[..., list(foreign), :] = weights
    versions = len(np.unique(weights, axis=0)) if weights.ndim == 3 else 1
    return Route(matrix, versions * len(rows) * (len(columns) - 1) if asked else 0)


def _table(languages: Languages, source: str, target: str) -> dict[tuple[str, str], float]:
    """The study's table for this direction, else the other one read backwards."""
    shares = {
        (a, b): weight / (sum(row.values()) or 1)
        for a, row in languages.study.config.mappings.items()
        for b, weight in row.items()
    }
    backwards = {(x, y): w for (y, x), w in languages.links(shares, target, source).items()}
    return languages.links(shares, source, target) or backwards
