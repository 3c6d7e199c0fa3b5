"""Writes the answers so far as a study folder."""

from contextlib import closing
from pathlib import Path

from l2bench.errors import InputError
from l2bench.experiment.extra import needs_extra
from l2bench.report.folder import is_new, write_folder

with needs_extra():
    from l2bench.experiment.answers import Collected, collect
    from l2bench.experiment.store import Store


def export_experiment(
    database: str | Path = "experiment.sqlite", out: str | Path = "study"
) -> Collected:
    """Returns `responses`, `listeners` and `notes`. The server may be running."""
    out = Path(out).expanduser()
    # Not even over an earlier export, to which a lab may have added covariates and exclusions.
    if not is_new(out):
        raise InputError(f"{out} exists, and an export replaces nothing. Choose a new folder.")
    with closing(Store(Path(database).expanduser())) as store:
        collected = collect(store.script, store.steps())
    if collected.responses.empty:
        raise InputError(" ".join([f"{database} has no trials to export yet.", *collected.notes]))
    write_folder(out, store.files | collected.files())
    return collected
