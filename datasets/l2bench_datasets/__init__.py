"""The built-in studies and inventories, and the recipes of public ones."""

from functools import partial
from importlib import import_module
from typing import Any

from l2bench import hookimpl


def _make(module: str, function: str, *arguments: Any, **options: Any) -> Any:
    """Recipes need pandas, so each is imported only when it is used."""
    return getattr(import_module(f"l2bench_datasets.{module}"), function)(*arguments, **options)


@hookimpl
def l2bench_studies() -> dict[str, Any]:
    return {
        "cutler2004": partial(_make, "cutler2004", "study"),
        "persson2025-natural": partial(_make, "persson2025", "study", "natural"),
        "persson2025-synthetic": partial(_make, "persson2025", "study", "synthetic"),
        "hillenbrand1995": partial(_make, "hillenbrand1995", "study"),
        "parrish-continuum": partial(_make, "parrish", "study"),
        "kleinschmidt-vot": partial(_make, "kleinschmidt", "study"),
        "millet2019": partial(_make, "millet2019", "study"),
        "geomphon-vcv": partial(_make, "geomphon", "study"),
        "weiand2006": partial(_make, "weiand2006", "study"),
    }


@hookimpl
def l2bench_replays() -> dict[str, Any]:
    names = ("weiand2006", "vanbalen2007", "gong2011")
    return {name: partial(_make, f"replays.{name}", "replay") for name in names}


@hookimpl
def l2bench_inventories() -> dict[str, Any]:
    varieties = {
        "en": ("english",),
        "nl": ("dutch", "north"),
        "nl-south": ("dutch", "south"),
        "es": ("spanish", "madrid"),
        "es-lima": ("spanish", "lima"),
        "pt": ("portuguese",),
    }
    return {
        name + suffix: partial(_make, "inventories", function, talkers, *variety)
        for name, (function, *variety) in varieties.items()
        for suffix, talkers in (("", "women"), ("-men", "men"))
    }
