"""A learner with its parameters, before it is made."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf
from pkgutil import resolve_name
from typing import Any

from l2bench.errors import InputError, blame, unknown
from l2bench.learning.adapter import Listener
from l2bench.learning.fingerprint import code_of
from l2bench.learning.tunable import Tunable
from l2bench.plugin.registry import Plugin, Registry
from l2bench.seeds import derive_seed

_signature = lru_cache(64)(inspect.signature)


@dataclass(frozen=True)
class LearnerSpec:
    name: str
    factory: Callable[..., Any]
    parameters: Mapping[str, Any]

    @cached_property
    def accepted(self) -> Mapping[str, inspect.Parameter]:
        return _signature(self.factory).parameters

    @property
    def settings(self) -> dict[str, Any]:
        """Every parameter with its value, the defaults included."""
        defaults = {k: p.default for k, p in self.accepted.items() if p.default is not p.empty}
        if defaults.get("random_state", 0) is None:
            del defaults["random_state"]
        return defaults | dict.fromkeys(self.tunable, "fitted") | dict(self.parameters)

    @cached_property
    def example(self) -> Any:
        """An untrained learner, which shows what it declares. Wrong parameters surface here."""
        with blame(f"The learner {self.name}"):
            if self.parameters and not any(p.kind is p.VAR_KEYWORD for p in self.accepted.values()):
                for name in self.parameters.keys() - self.accepted.keys():
                    raise unknown(f"parameter of {self.name}:", name, self.accepted)
            try:
                return self.factory(**self.parameters)
            except (TypeError, ValueError) as error:
                if not self.parameters:
                    raise
                raise InputError(f"Wrong setting for {self.name}: {error}.") from error

    @property
    def identity(self) -> tuple[str, ...]:
        """What tells it from the other learners of one run."""
        return (
            self.name,
            getattr(self.factory, "__qualname__", ""),
            repr(sorted(self.parameters.items())),
        )

    @cached_property
    def code(self) -> str | None:
        return code_of(self.factory, dict(self.parameters))

    @property
    def is_stochastic(self) -> bool:
        """It draws random numbers, or it cares in which order it hears the shuffled tokens."""
        draws = "random_state" in self.accepted or hasattr(self.example, "random_state")
        return draws or bool(getattr(self.example, "ordered", False))

    @cached_property
    def tunable(self) -> dict[str, Tunable]:
        """The parameters that it leaves to the fitter, unless the user has set them."""
        with blame(f"The learner {self.name}"):
            declared = {k: Tunable(*v) for k, v in getattr(self.example, "tunable", {}).items()}
            if not all(
                t.low <= t.start <= t.high and 0 < t.high - t.low < inf for t in declared.values()
            ):
                raise ValueError("each tunable needs finite bounds around its start")
        return {name: bounds for name, bounds in declared.items() if name not in self.parameters}

    @cached_property
    def untrained(self) -> Listener:
        return Listener(self.example, 0)

    @property
    def takes(self) -> str:
        return str(getattr(self.example, "takes", "cues"))

    def make(self, seed: int) -> Any:
        """A seed that the user set still gives each simulated listener a seed of its own."""
        if "random_state" in self.parameters:
            seed = derive_seed(seed, self.parameters["random_state"])
        if "random_state" in self.accepted:
            return self.factory(**{**self.parameters, "random_state": seed})
        learner = self.factory(**self.parameters)
        if hasattr(learner, "random_state"):
            learner.random_state = seed
        return learner


def find_learner(name: str, registry: Registry) -> Any:
    """A plugin's learner by its name, or any class by a path like package.module:Class."""
    if ":" not in name:
        return registry.get("learner", name)
    with blame(f"Importing the learner {name}"):
        try:
            return resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"Cannot import the learner {name}: {error}.") from error


def make_learner(name: str, /, *, plugins: Iterable[Plugin] = (), **parameters: Any) -> Any:
    """A new learner, with `fit(X, y)`, `predict_proba(X)` and `classes_`."""
    return LearnerSpec(name, find_learner(name, Registry(plugins)), parameters).example
