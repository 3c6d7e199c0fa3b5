"""Reruns a paper's design, and says of each of its claims whether it holds."""

from typing import Unpack

from l2bench.analyses.analysis import RunOptions
from l2bench.errors import blame
from l2bench.learning.workers import one_thread
from l2bench.plugin.registry import Registry
from l2bench.report.replay import Replay
from l2bench.study.loading import StudySource


def replay(name: str, study: StudySource | None = None, **options: Unpack[RunOptions]) -> Replay:
    """`study` takes the place of the replay's own data, where its design allows that."""
    function = Registry(options.get("plugins", ())).get("replay", name)
    with blame(f"The replay {name}"), one_thread():
        result: Replay = function(study, **options)
    return result
