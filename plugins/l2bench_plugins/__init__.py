"""The built-in learners and mappings. They use the same hooks as anyone's plugin."""

from typing import Any

from l2bench import hookimpl
from l2bench_plugins import mappings
from l2bench_plugins.dtw import TimeWarping
from l2bench_plugins.exemplar import Exemplars
from l2bench_plugins.hmm import PhoneModels
from l2bench_plugins.ideal import IdealObserver
from l2bench_plugins.knn import NearestNeighbours
from l2bench_plugins.maxent import MaxEnt
from l2bench_plugins.nb import NaiveBayes
from l2bench_plugins.ot import StochasticOT
from l2bench_plugins.ot_warp import WarpingOT
from l2bench_plugins.parzen import Parzen
from l2bench_plugins.som import KohonenMap
from l2bench_plugins.tdke import TDKE


@hookimpl
def l2bench_learners() -> dict[str, Any]:
    return {
        "ot": StochasticOT,
        "nb": NaiveBayes,
        "knn": NearestNeighbours,
        "ideal": IdealObserver,
        "exemplar": Exemplars,
        "maxent": MaxEnt,
        "parzen": Parzen,
        "tdke": TDKE,
        "som": KohonenMap,
        "ot-warp": WarpingOT,
        "hmm": PhoneModels,
        "dtw": TimeWarping,
    }


@hookimpl
def l2bench_mappings() -> dict[str, Any]:
    return {
        "acoustic": mappings.acoustic,
        "counterpart": mappings.counterpart,
        "table": mappings.table,
        "fitted": mappings.fitted,
        "fitted-duration": mappings.fitted_by_duration,
        "uniform": mappings.uniform,
    }
