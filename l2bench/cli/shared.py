"""Gives each analysis command the options that all of them have."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from l2bench.cli import options
from l2bench.cli.terminal import present

# As in RunOptions, except that the command line caches by default.
RUN = {
    "simulated_listeners": (options.Simulated, 10),
    "plugins": (options.Plugins, None),
    "seed": (options.Seed, 0),
    "jobs": (options.Jobs, 1),
    "scheduler": (options.Scheduler, None),
    "cache": (options.Cached, True),
}
OUTPUT = {
    "format": (options.Formats, options.Format.table),
    "detail": (options.Detail, False),
    "out": (options.Out, None),
}


def _declare(command: Callable[..., Any], extra: dict[str, tuple[Any, Any]]) -> None:
    """Replaces the command's **run by options that Typer can see."""
    own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
    added = [
        inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY, annotation=a, default=d)
        for k, (a, d) in extra.items()
    ]
    vars(command)["__signature__"] = inspect.Signature([*own, *added])
    command.__annotations__ = {p.name: p.annotation for p in (*own, *added)}


def runs(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def wrapped(plugins: Any, **given: Any) -> None:
        command(plugins=plugins or (), **given)

    _declare(wrapped, dict(RUN))
    return wrapped


def analyses(command: Callable[..., Any]) -> Callable[..., None]:
    """For a command that returns results, which are then printed and saved."""

    @wraps(command)
    def wrapped(format: str, detail: bool, out: Any, plugins: Any, **given: Any) -> None:
        present(
            lambda progress: command(progress=progress, plugins=plugins or (), **given),
            format,
            detail,
            out,
        )

    _declare(wrapped, {**RUN, **OUTPUT})
    return wrapped
