"""The commands for people who write plugins."""

from pathlib import Path
from typing import Annotated

import typer

import l2bench
from l2bench.cli import options
from l2bench.cli.terminal import show, tell
from l2bench.errors import InputError

app = typer.Typer(help="Tools for your own learners.", no_args_is_help=True)
Learner = Annotated[str, typer.Argument(metavar="NAME", help="A learner.")]


@app.command()
def time(
    name: Learner,
    workloads: Annotated[
        str | None, typer.Option(metavar="A,B", help="Only these workloads.")
    ] = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save as a baseline.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Exit with 1 if slower than this baseline.")
    ] = None,
) -> None:
    """Time a learner on the standard workloads."""
    from l2bench.report.sheet import Sheet, number

    parameters = {}
    for key, values in options.parse_settings(settings).items():
        if len(values) != 1:
            raise InputError(f"Give {key} one value to time it with.")
        parameters[key.removeprefix(f"{name}.")] = values[0]
    table = l2bench.time_learner(
        name, parameters, workloads=workloads, plugins=plugins or (), baseline=baseline, save=save
    )
    rows = [
        [
            r["workload"],
            *(f"{r[size]:,}" for size in ("tokens", "cues", "queries")),
            number(1000 * r["seconds"]),
            number(r["ratio"]),
        ]
        for r in table.to_dict("records")
    ]
    header = ["workload", "tokens", "cues", "queries", "ms", "x baseline"]
    show([Sheet(f"{name}: fit and predict, on one core", header, rows).trimmed()])
    if table["slower"].any():
        tell("Error", f"Slower than the baseline: {', '.join(table['workload'][table['slower']])}.")
        raise typer.Exit(1)
