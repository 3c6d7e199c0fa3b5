"""Digests that change whenever a job's answer could: with its data, parameters, seed or code."""

import sys
import sysconfig
from dataclasses import fields, is_dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import l2bench
from l2bench._kernels import isa

_CODE = (".py", ".so", ".pyd")
_PLAIN = (str, int, float, bool, type(None), np.generic)


def digest(*parts: object) -> str:
    """Of arrays, plain values, and containers and dataclasses of them."""
    state = sha256()

    def feed(value: Any) -> None:
        if isinstance(value, np.ndarray) and value.dtype != object:
            state.update(f"{value.dtype.str}{value.shape}".encode())
            state.update(np.ascontiguousarray(value).ravel().view(np.uint8).data)
        elif is_dataclass(value):
            feed([type(value).__name__, *(getattr(value, field.name) for field in fields(value))])
        elif isinstance(value, list | tuple | np.ndarray):
            state.update(f"[{len(value)}".encode())
            for item in value:
                feed(item)
        else:
            state.update(f"{value!r},".encode())

    feed(parts)
    return state.hexdigest()


def code_of(factory: Any, parameters: dict[str, Any]) -> str | None:
    """Of a learner's source and ours, and any file that it is given by name.

    None if the source is in no file, or a parameter is no plain value.
    """
    module = sys.modules.get(getattr(factory, "__module__", ""))
    named = getattr(module, getattr(factory, "__qualname__", ""), None)
    if module is None or named is not factory or not getattr(module, "__file__", None):
        return None
    values = [x for v in parameters.values() for x in (v if isinstance(v, list | tuple) else [v])]
    if not all(isinstance(value, _PLAIN) for value in values):
        return None
    files = {Path(value) for value in values if isinstance(value, str) and _exists(value)}
    files = {found for path in files for found in (path.rglob("*") if path.is_dir() else [path])}
    return digest(
        _harness(), [_stamp(path) for path in sorted(files | _sources(module)) if path.is_file()]
    )


def _exists(name: str) -> bool:
    try:
        return bool(name) and Path(name).exists()
    except (OSError, ValueError):
        return False


@cache
def _harness() -> str:
    own = [_stamp(path) for path in sorted(_package(l2bench))]
    versions = sys.version, np.__version__, sys.modules["scipy"].__version__
    return digest(own, versions, isa.active)


def _package(module: ModuleType) -> set[Path]:
    """The code files of a module's package; for a lone file, those beside it, which it may import."""
    top = sys.modules.get(module.__name__.partition(".")[0], module)
    if roots := getattr(top, "__path__", None):
        return {path for root in roots for path in Path(root).rglob("*") if path.suffix in _CODE}
    path = Path(str(module.__file__))
    return {path} if _is_installed(path) else {path, *path.parent.glob("*.py")}


def _sources(module: ModuleType) -> set[Path]:
    """Its package, and what it imports: all of the user's code, and a file of each library."""
    files, seen, waiting = _package(module), {module.__name__}, [module]
    while waiting:
        for value in list(vars(waiting.pop()).values()):
            name = (
                value.__name__
                if isinstance(value, ModuleType)
                else getattr(value, "__module__", "")
            )
            other = sys.modules.get(name) if isinstance(name, str) and name not in seen else None
            if (
                other
                and getattr(other, "__file__", None)
                and name.partition(".")[0] not in (*sys.stdlib_module_names, "l2bench")
            ):
                seen.add(name)
                files.add(path := Path(str(other.__file__)))
                if not _is_installed(path):
                    waiting.append(other)
    return files


def _is_installed(path: Path) -> bool:
    return any(path.is_relative_to(sysconfig.get_path(name)) for name in ("purelib", "platlib"))


def _stamp(path: Path) -> tuple[str, object]:
    """Source by its contents; anything large or installed by its size and time."""
    status = path.stat()
    if status.st_size > 200_000 or _is_installed(path):
        return path.name, (status.st_size, status.st_mtime_ns)
    return path.name, sha256(path.read_bytes()).hexdigest()
