"""The built-in studies and inventories, and the recipes of public ones."""

from functools import partial
from importlib import import_module
from typing import Any

from l2bench import hookimpl


def _make(module: str, function: str, *arguments: Any, **options: Any) -> Any:
    """Recipes need pandas, so each is imported only when it is used."""
    return getattr(import_module(f"l2bench_datasets.{module}"), function)(*arguments, **options)


def _study(recipe: str, description: str) -> Any:
    module, *arguments = recipe.split()
    study = partial(_make, module, "study", *arguments)
    study.__doc__ = description  # for `l2bench study list`
    return study


@hookimpl
def l2bench_studies() -> dict[str, Any]:
    built_in = {
        "cutler2004": ("cutler2004", "Dutch and American listeners, English vowels in babble."),
        "weiand2006": ("weiand2006", "Simulated listeners of three languages, 339 vowels."),
    }
    public = {
        "persson2025-natural": ("persson2025 natural", "US listeners, natural vowels."),
        "persson2025-synthetic": ("persson2025 synthetic", "US listeners, synthetic vowels."),
        "hillenbrand1995": ("hillenbrand1995", "US listeners, the vowels of 139 talkers."),
        "parrish-continuum": ("parrish", "English-Spanish bilinguals, from /i/ to /u/."),
        "kleinschmidt-vot": ("kleinschmidt", "Distributional learning of /b/-/p/."),
        "millet2019": ("millet2019", "English and French listeners, ABX on vowels, as MFCC."),
        "geomphon-vcv": ("geomphon", "English and French listeners, ABX on recordings."),
    }
    return {name: _study(*entry) for name, entry in built_in.items()} | {
        name: _study(recipe, f"{text} Downloaded.") for name, (recipe, text) in public.items()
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
