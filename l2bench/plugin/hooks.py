"""The hooks. Each returns a dictionary from names to the things that the plugin offers."""

from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("l2bench")
hookimpl = pluggy.HookimplMarker("l2bench")


@hookspec
def l2bench_learners() -> dict[str, Any] | None:
    """Classes, or functions, that take a learner's parameters and give the learner."""


@hookspec
def l2bench_mappings() -> dict[str, Any] | None:
    """Functions from a `Crossing` to a source x target array of weights."""


@hookspec
def l2bench_studies() -> dict[str, Any] | None:
    """Functions without arguments that give a `Study`, or the path of one."""


@hookspec
def l2bench_inventories() -> dict[str, Any] | None:
    """Functions without arguments that give an `Inventory`."""


@hookspec
def l2bench_replays() -> dict[str, Any] | None:
    """Functions that rerun a paper's design and give a `Replay`."""
