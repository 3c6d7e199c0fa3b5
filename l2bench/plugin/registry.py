"""Finds the plugins. One that is broken is named and left out; the rest still work."""

import importlib.util
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Literal, get_args

import pluggy

from l2bench.errors import InputError, PluginError, blame, listing, unknown
from l2bench.plugin import hooks
from l2bench.seeds import derive_seed

Kind = Literal["learner", "mapping", "study", "inventory", "replay"]
HOOKS = dict(
    zip(get_args(Kind), ("learners", "mappings", "studies", "inventories", "replays"), strict=True)
)
# The path of a Python file, or any object with hook implementations.
Plugin = str | Path | object


@dataclass(frozen=True)
class Offer:
    kind: Kind
    name: str
    origin: str
    value: Any

    @property
    def summary(self) -> str:
        """The first line of its own docstring."""
        own = getattr(self.value, "__dict__", {}).get("__doc__")
        doc = self.value.__doc__ if isinstance(self.value, FunctionType) else own
        return str(doc or "").strip().partition("\n")[0]


@dataclass(frozen=True)
class Loaded:
    origin: str
    offers: tuple[Offer, ...] = ()
    failure: str | None = None


def _load(origin: str, module: Callable[[], object]) -> Loaded:
    """Each plugin gets a manager of its own, so that every offer and failure has a known origin."""
    manager = pluggy.PluginManager("l2bench")
    manager.add_hookspecs(hooks)
    try:
        with blame(f"Loading the plugin {origin}"):
            manager.register(plugin := module(), origin)
            manager.check_pending()
            if not manager.get_hookcallers(plugin):
                raise TypeError("it has no function marked with @hookimpl")
            offers = (
                Offer(kind, str(name), origin, value)
                for kind, plural in HOOKS.items()
                for offered in getattr(manager.hook, f"l2bench_{plural}")()
                for name, value in offered.items()
            )
            return Loaded(origin, tuple(offers))
    except PluginError as error:
        return Loaded(origin, failure=str(error))


@cache
def _installed() -> tuple[Loaded, ...]:
    return tuple(_load(entry.name, entry.load) for entry in entry_points(group="l2bench"))


def _given(plugin: Plugin) -> Loaded:
    if isinstance(plugin, str | Path):
        return _load(str(plugin), lambda: _import_file(Path(plugin)))
    return _load(getattr(plugin, "__name__", type(plugin).__name__), lambda: plugin)


class Registry:
    """The installed plugins, and those given for one run."""

    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        listed = [plugins] if isinstance(plugins, str | Path) else plugins
        given = [_given(plugin) for plugin in dict.fromkeys(listed)]
        loaded = [*_installed(), *given]
        self.asked_for = [plugin.origin for plugin in given]
        self.offers = [offer for plugin in loaded for offer in plugin.offers]
        self.broken = {plugin.origin: plugin.failure for plugin in loaded if plugin.failure}

    def names(self, kind: Kind) -> list[str]:
        return sorted({offer.name for offer in self.offers if offer.kind == kind})

    def _named(self, kind: Kind, name: str) -> list[Offer]:
        return [offer for offer in self.offers if (offer.kind, offer.name) == (kind, name)]

    def clash(self, kind: Kind, name: str) -> InputError | None:
        if len(found := self._named(kind, name)) < 2:
            return None
        return InputError(
            f"More than one plugin offers a {kind} named {name!r}: "
            f"{listing(offer.origin for offer in found)}. Rename or uninstall one; an installed "
            "plugin needs no --plugin."
        )

    def get(self, kind: Kind, name: str) -> Any:
        if error := self.clash(kind, name):
            raise error
        if found := self._named(kind, name):
            return found[0].value
        if self.broken:
            raise PluginError(
                f"{unknown(kind, name, self.names(kind))} It may be in a plugin that did not "
                f"load. {' '.join(self.broken.values())}"
            )
        raise unknown(kind, name, self.names(kind))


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
