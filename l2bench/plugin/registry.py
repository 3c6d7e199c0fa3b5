"""Finds the plugins. One that is broken is named and left out; the rest still work."""

import importlib.util
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, get_args

import pluggy

from l2bench.errors import InputError, PluginError, blame, listing, unknown
from l2bench.plugin import hooks
from l2bench.seeds import derive_seed

Kind = Literal["learner", "mapping", "study", "inventory"]
HOOKS = dict(zip(get_args(Kind), ("learners", "mappings", "studies", "inventories"), strict=True))
# The path of a Python file, or any object with hook implementations.
Plugin = str | Path | object


@dataclass(frozen=True)
class Offer:
    kind: Kind
    name: str
    origin: str
    value: Any


class Registry:
    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        self.offers: list[Offer] = []
        self.broken: dict[str, str] = {}  # by origin
        self.asked_for: list[str] = []
        self._manager = pluggy.PluginManager("l2bench")
        self._manager.add_hookspecs(hooks)
        for entry in _installed():
            with self._loading(entry.name):
                self._add(entry.name, entry.load())
        for plugin in plugins:
            is_file = isinstance(plugin, str | Path)
            origin = str(plugin) if is_file else getattr(plugin, "__name__", type(plugin).__name__)
            if origin not in self.asked_for:
                self.asked_for.append(origin)
                with self._loading(origin):
                    self._add(origin, _import_file(Path(origin)) if is_file else plugin)

    @contextmanager
    def _loading(self, origin: str) -> Iterator[None]:
        try:
            with blame(f"Loading the plugin {origin}"):
                yield
        except PluginError as error:
            self.broken[origin] = str(error)

    def _add(self, origin: str, plugin: object) -> None:
        self._manager.register(plugin, origin)
        try:
            self._manager.check_pending()
            if not self._manager.get_hookcallers(plugin):
                raise TypeError("it has no function marked with @hookimpl")
            self.offers += [
                Offer(kind, str(name), origin, value)
                for kind, plural in HOOKS.items()
                for offered in getattr(self._manager.hook, f"l2bench_{plural}")()
                for name, value in offered.items()
            ]
        finally:  # One at a time, so that each offer and each failure has a known origin.
            self._manager.unregister(plugin)

    def names(self, kind: Kind) -> list[str]:
        return sorted({offer.name for offer in self.offers if offer.kind == kind})

    def get(self, kind: Kind, name: str) -> Any:
        found = [offer for offer in self.offers if (offer.kind, offer.name) == (kind, name)]
        if len(found) > 1:
            raise InputError(
                f"More than one plugin offers a {kind} named {name!r}: "
                f"{listing(offer.origin for offer in found)}. Rename or uninstall one."
            )
        if found:
            return found[0].value
        if self.broken:
            raise PluginError(
                f"{unknown(kind, name, self.names(kind))} It may be in a plugin that did not "
                f"load. {' '.join(self.broken.values())}"
            )
        raise unknown(kind, name, self.names(kind))


@cache
def _installed() -> tuple[EntryPoint, ...]:
    return tuple(entry_points(group="l2bench"))


def _import_file(path: Path) -> ModuleType:
    import cloudpickle

    name = f"l2bench_plugin_{derive_seed(path.resolve()):08x}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or not path.is_file():
        raise InputError(f"The plugin {path} is not an existing Python file.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Compiled afresh: cached bytecode can miss an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    cloudpickle.register_pickle_by_value(module)  # workers cannot import it
    return module
