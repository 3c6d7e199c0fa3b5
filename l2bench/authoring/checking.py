"""Runs the checks of the contract on a learner."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from l2bench.authoring.contract import CHECKS, Broken
from l2bench.errors import PluginError, blame
from l2bench.learning.spec import LearnerSpec, find_learner
from l2bench.learning.workers import one_thread
from l2bench.plugin.registry import Plugin, Registry


@one_thread()
def check_learner(
    learner: str | Callable[..., Any],
    parameters: Mapping[str, Any] | None = None,
    *,
    plugins: Iterable[Plugin] = (),
    strict: bool = True,
) -> pd.DataFrame:
    """Tests that a learner, given by name or as a class, keeps the contract.

    If it does not, this raises a PluginError, so a bare call is a test. With `strict=False` the
    columns `passed` and `problem` tell instead.
    """
    if isinstance(learner, str):
        spec = LearnerSpec(learner, find_learner(learner, Registry(plugins)), parameters or {})
    else:
        spec = LearnerSpec(getattr(learner, "__name__", "given"), learner, parameters or {})
    if spec.takes not in ("cues", "frames"):
        raise PluginError(f"The learner {spec.name} must take 'cues' or 'frames'.")
    problems = {name: _problem(check, spec) for name, check in CHECKS.items()}
    if strict and any(problems.values()):
        failed = (f"\n  {name}: {problem}" for name, problem in problems.items() if problem)
        raise PluginError(f"The learner {spec.name} breaks the contract:{''.join(failed)}")
    rows = [(name, not problem, problem) for name, problem in problems.items()]
    return pd.DataFrame(rows, columns=["check", "passed", "problem"])


def _problem(check: Callable[[LearnerSpec], None], spec: LearnerSpec) -> str:
    try:
        with blame(f"The learner {spec.name}"):
            check(spec)
    except PluginError as error:
        if isinstance(error.__cause__, Broken):
            return str(error.__cause__)
        return str(error).removeprefix(f"The learner {spec.name} failed: ")
    return ""
