"""What the plugins offer."""

from collections.abc import Iterable

import pandas as pd

from l2bench.errors import PluginError, blame
from l2bench.learning.spec import LearnerSpec
from l2bench.plugin.registry import HOOKS, Plugin, Registry

COLUMNS = ["kind", "name", "origin", "parameters", "description", "problem"]


def list_plugins(plugins: Iterable[Plugin] = ()) -> pd.DataFrame:
    """Everything on offer, with each learner's parameters and their defaults.

    `problem` names a plugin that did not load, or a name that is offered twice.
    """
    registry = Registry(plugins)
    rows: list[tuple[object, ...]] = []
    for offer in sorted(registry.offers, key=lambda o: (list(HOOKS).index(o.kind), o.name)):
        parameters, problem = {}, str(registry.clash(offer.kind, offer.name) or "")
        try:
            if offer.kind == "learner":
                with blame(f"The learner {offer.name}"):
                    parameters = LearnerSpec(offer.name, offer.value, {}).settings
        except PluginError as error:
            problem = str(error)
        rows.append((offer.kind, offer.name, offer.origin, parameters, offer.summary, problem))
    rows += [("plugin", name, name, {}, "", failure) for name, failure in registry.broken.items()]
    return pd.DataFrame(rows, columns=COLUMNS)
