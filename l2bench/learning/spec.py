"""A learner with its parameters, before it is made."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from l2bench.errors import InputError, blame, unknown
from l2bench.plugin.registry import Plugin, Registry
from l2bench.seeds import derive_seed


@dataclass(frozen=True)
class LearnerSpec:
    name: str
    factory: Callable[..., Any]
    parameters: Mapping[str, Any]

    @cached_property
    def accepted(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.factory).parameters

    @property
    def settings(self) -> dict[str, Any]:
        """Every parameter with its value, the defaults included."""
        defaults = {k: p.default for k, p in self.accepted.items() if p.default is not p.empty}
        if defaults.get("random_state", 0) is None:
            del defaults["random_state"]
        return defaults | dict(self.parameters)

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
    def is_stochastic(self) -> bool:
        return "random_state" in self.accepted or hasattr(self.example, "random_state")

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
