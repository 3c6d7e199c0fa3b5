"""study.toml and the tables of the listeners' languages, as the export will have them."""

from pathlib import Path

import numpy as np

from l2bench.errors import InputError
from l2bench.experiment.config import Settings
from l2bench.experiment.sources import Sources
from l2bench.plugin.registry import Registry
from l2bench.study.config import FORMAT, Config, validate
from l2bench.tables.reading import read_text


def study_config(settings: Settings, path: Path) -> Config:
    """Each condition is a group."""
    if "groups" in settings.study:
        raise InputError(f"{path}: study.groups: the conditions are the groups. Use [listeners].")
    group = settings.listeners.model_dump(exclude_none=True)
    defaults = {"format": FORMAT, "name": path.stem, "cues": ["f1", "f2"]}
    groups = dict.fromkeys(settings.conditions, group)
    return validate(Config, defaults | settings.study | {"groups": groups}, f"{path}, [study]")


def study_files(
    settings: Settings, study: Config, sources: Sources, synthetic: bool
) -> dict[str, bytes]:
    """The synthesised voice is a man's, so `synthetic` stimuli get men's built-in inventories."""
    files, languages, recorded = {}, dict(study.languages), set()

    def copy(name: str) -> bytes:
        sources.read(sources.path(name))
        return read_text(sources.path(name), study.encoding).encode("utf-8-sig")

    if settings.talkers is not None:
        files["talkers.csv"] = copy(settings.talkers)
    if settings.exposure is not None:
        files["exposure.csv"] = copy(settings.exposure)
        exposure = sources.table(settings.exposure, "language")
        recorded = set(exposure.labels("language"))
        for column in {"audio", "features"}.intersection(exposure.frame.columns):
            relative = np.array([not Path(p).is_absolute() for p in exposure.labels(column)])
            exposure.check(relative, column, "the export would not find {}. Give its full path")
    built_in = Registry().names("inventory")
    for number, name in enumerate(study.spoken, 1):
        language = study.language(name)
        inventory = language.inventory
        if not inventory and synthetic and f"{name}-men" in built_in and name not in recorded:
            inventory = f"{name}-men"
        elif inventory and inventory not in built_in and sources.path(inventory).is_file():
            content, inventory = copy(inventory), f"inventory-{number}.csv"
            files[inventory] = content
        if inventory:
            languages[name] = language.model_copy(update={"inventory": inventory})
    final = study.model_copy(update={"languages": languages, "encoding": None})
    return files | {"study.toml": final.as_file()}
