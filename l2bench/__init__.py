"""The benchmark for models of how people learn the sounds of a second language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from l2bench import plots as plots
    from l2bench.analyses.assimilate import assimilate as assimilate
    from l2bench.analyses.compare import compare as compare
    from l2bench.analyses.develop import develop as develop
    from l2bench.analyses.plot import plot as plot
    from l2bench.analyses.recover import recover as recover
    from l2bench.analyses.replay import replay as replay
    from l2bench.authoring.timing import time_learner as time_learner
    from l2bench.errors import InputError as InputError
    from l2bench.errors import PluginError as PluginError
    from l2bench.errors import PluginWarning as PluginWarning
    from l2bench.experiment.export import export_experiment as export_experiment
    from l2bench.experiment.server import serve_experiment as serve_experiment
    from l2bench.exposure.inventory import Inventory as Inventory
    from l2bench.learning.spec import make_learner as make_learner
    from l2bench.learning.tunable import Tunable as Tunable
    from l2bench.mapping.crossing import Crossing as Crossing
    from l2bench.plugin.hooks import hookimpl as hookimpl
    from l2bench.report.assimilation import Assimilation as Assimilation
    from l2bench.report.comparison import Comparison as Comparison
    from l2bench.report.development import Development as Development
    from l2bench.report.recovery import Recovery as Recovery
    from l2bench.report.replay import Claim as Claim
    from l2bench.report.replay import Replay as Replay
    from l2bench.study.features import with_deltas as with_deltas
    from l2bench.study.loading import load_study as load_study
    from l2bench.study.remote import fetch as fetch
    from l2bench.study.remote import fetch_folder as fetch_folder
    from l2bench.study.study import Study as Study
    from l2bench.study.study import make_study as make_study

    __version__: str

# Imported on first use, so that `l2bench --help` and a plugin's `hookimpl` need no pandas.
_HOMES = {
    "compare": "analyses.compare",
    "time_learner": "authoring.timing",
    "assimilate": "analyses.assimilate",
    "develop": "analyses.develop",
    "plot": "analyses.plot",
    "replay": "analyses.replay",
    "recover": "analyses.recover",
    "Tunable": "learning.tunable",
    "Assimilation": "report.assimilation",
    "Development": "report.development",
    "Recovery": "report.recovery",
    "Replay": "report.replay",
    "Claim": "report.replay",
    "InputError": "errors",
    "PluginError": "errors",
    "PluginWarning": "errors",
    "export_experiment": "experiment.export",
    "serve_experiment": "experiment.server",
    "Inventory": "exposure.inventory",
    "make_learner": "learning.spec",
    "Crossing": "mapping.crossing",
    "hookimpl": "plugin.hooks",
    "Comparison": "report.comparison",
    "with_deltas": "study.features",
    "load_study": "study.loading",
    "fetch": "study.remote",
    "fetch_folder": "study.remote",
    "Study": "study.study",
    "make_study": "study.study",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("l2bench")
        if name == "plots":
            return import_module("l2bench.plots")
        if name not in _HOMES:
            raise AttributeError(f"module 'l2bench' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"l2bench.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
