"""Reruns a paper's design, and says of each of its claims whether it holds."""

from dataclasses import replace
from typing import Unpack

from l2bench.analyses.run import RunOptions, checked, provenance
from l2bench.errors import blame
from l2bench.learning.workers import one_thread
from l2bench.plugin.registry import Registry
from l2bench.report.replay import Replay
from l2bench.study.loading import StudySource


def replay(name: str, study: StudySource | None = None, **options: Unpack[RunOptions]) -> Replay:
    """`study` takes the place of the replay's own data, where its design allows that."""
    seed, listeners = checked("replay", options)
    function = Registry(options.get("plugins", ())).get("replay", name)
    with blame(f"The replay {name}"), one_thread():
        result: Replay = function(study, **options)
    defaults = provenance("replay", seed) | {"parameters": {"simulated_listeners": listeners}}
    return replace(result, run=defaults | result.run)
