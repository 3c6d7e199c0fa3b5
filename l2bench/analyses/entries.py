"""From what the user asked for to the list of things that are compared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from l2bench.errors import InputError, PluginError, unknown
from l2bench.learning.spec import LearnerSpec, find_learner
from l2bench.plugin.registry import Registry
from l2bench.scoring.baselines import BASELINES

# Names, as a list or separated by commas; or a dictionary from names to classes.
Learners = str | Iterable[str] | Mapping[str, Callable[..., Any]]


def names(value: str | Iterable[str]) -> list[str]:
    parts = value.split(",") if isinstance(value, str) else value
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def tagged(name: str, tags: Sequence[str]) -> str:
    return f"{name}[{','.join(tags)}]" if tags else name


@dataclass(frozen=True)
class Entry:
    learner: LearnerSpec
    tags: tuple[str, ...]  # the parameters that tell it from other entries of the same learner

    @property
    def name(self) -> str:
        return tagged(self.learner.name, self.tags)


def entries(
    learners: Learners, parameters: Mapping[str, Any], registry: Registry, failures: list[str]
) -> list[Entry]:
    """One entry for each learner and each combination of the values listed for it."""
    asked = registry.names("learner") if learners == "all" else names(learners)
    if not asked:
        raise InputError("Name at least one learner, as in --learners ot,nb,knn.")
    for name in set(asked) & set(BASELINES):
        raise InputError(f"{name!r} is a baseline, which every comparison has. Use another name.")
    grids: dict[str, dict[str, list[Any]]] = {name: {} for name in asked}
    for key, values in parameters.items():
        name, _, parameter = key.rpartition(".")
        if name not in grids:
            raise unknown(f"learner in the setting {key!r}:", name, asked)
        listed = values if isinstance(values, list) else [values]
        if not listed:
            raise InputError(f"The setting {key!r} needs at least one value.")
        grids[name][parameter] = list({repr(value): value for value in listed}.values())

    found = []
    for name, grid in grids.items():
        try:
            factory = (
                learners[name] if isinstance(learners, Mapping) else find_learner(name, registry)
            )
            for values in product(*grid.values()):
                spec = LearnerSpec(name, factory, dict(zip(grid, values, strict=True)))
                if spec.takes not in ("cues", "frames"):
                    raise PluginError(f"The learner {name} must take 'cues' or 'frames'.")
                tags = (f"{k}={v}" for k, v in spec.parameters.items() if len(grid[k]) > 1)
                found.append(Entry(spec, tuple(tags)))
        except PluginError as error:
            failures.append(str(error))
    return found
