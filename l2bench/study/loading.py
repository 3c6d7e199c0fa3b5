"""From a name, a folder, a file or a DataFrame to a study."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from l2bench.errors import InputError, blame, unknown
from l2bench.plugin.registry import Plugin, Registry
from l2bench.study.config import Config, read_config, validate
from l2bench.study.one_table import LABELS, LISTENER_NAMES, one_table_study
from l2bench.study.study import FILES, Study, assemble
from l2bench.tables.reading import read_table
from l2bench.tables.table import Table

StudySource = str | Path | pd.DataFrame | Study


def load_study(
    source: StudySource, cues: Sequence[str] | None = None, plugins: Iterable[Plugin] = ()
) -> Study:
    """Opens a study of the catalogue by name, a study folder, or one table of trials."""
    return open_study(source, cues, Registry(plugins))


def open_study(source: StudySource, cues: Sequence[str] | None, registry: Registry) -> Study:
    if isinstance(source, str) and source in registry.names("study"):
        if (Path(source) / "study.toml").exists():
            raise InputError(
                f"{source!r} is both a study of the catalogue and a folder here. Write ./{source} "
                "for the folder, or run from elsewhere."
            )
        with blame(f"The study {source}"):
            source = registry.get("study", source)()
    if isinstance(source, Study):
        return source if cues is None else source.with_cues(cues)
    if isinstance(source, pd.DataFrame):
        return one_table_study(Table.of("The table", source), "table", cues)
    path = Path(source).expanduser()
    if not path.exists():
        raise unknown("study, folder or file", str(source), registry.names("study"))
    if path.is_dir() or path.suffix == ".toml":
        return _read_folder(path / "study.toml" if path.is_dir() else path, cues)
    table = read_table(path, ("response", *LISTENER_NAMES), text=LABELS)
    return one_table_study(table, path.stem, cues)


def _read_folder(settings: Path, cues: Sequence[str] | None) -> Study:
    if not settings.exists():
        raise InputError(
            f"{settings.parent} has no study.toml. Add one, or give one table of trials instead."
        )
    config = read_config(settings)
    if cues is not None:
        config = validate(Config, {**config.model_dump(), "cues": cues}, "--cues")
    tables = {}
    for name, expected in FILES.items():
        spellings = [f"{name}.{suffix}" for suffix in ("csv", "tsv", "txt")]
        found = [path for path in settings.parent.iterdir() if path.name.lower() in spellings]
        if len(found) > 1:
            raise InputError(f"{found[0]} and {found[1]} are the same table. Keep one.")
        if found:
            tables[name] = read_table(found[0], expected, config.encoding, LABELS)
    return assemble(config, tables, settings.parent)
