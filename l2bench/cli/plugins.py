"""The commands for people who write plugins."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import l2bench
from l2bench.cli import options
from l2bench.cli.terminal import show, tell, working
from l2bench.errors import InputError, PluginError, listing

if TYPE_CHECKING:
    import pandas as pd

    from l2bench.report.sheet import Sheet

app = typer.Typer(help="Tools for your own learners.", no_args_is_help=True)
Learner = Annotated[str, typer.Argument(metavar="NAME", help="A learner.")]


def _parameters(name: str, settings: list[str] | None) -> dict[str, Any]:
    parameters = {}
    for key, values in options.parse_settings(settings).items():
        if len(values) != 1:
            raise InputError(f"Give {key} one value.")
        parameters[key.removeprefix(f"{name}.")] = values[0]
    return parameters


def _timings(name: str, table: "pd.DataFrame") -> "Sheet":
    from l2bench.report.sheet import Sheet, number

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
    return Sheet(f"{name}: fit and predict, on one core", header, rows).trimmed()


@app.command("list")
def list_(plugins: options.Plugins = None) -> None:
    """List the learners with their parameters, and all else that plugins offer."""
    from l2bench.report.sheet import Sheet

    with working():
        table = l2bench.list_plugins(plugins or ())
    learners = [
        [r["name"], r["origin"], ", ".join(f"{k}={v}" for k, v in r["parameters"].items())]
        for r in table[table["kind"] == "learner"].to_dict("records")
    ]
    rest = table[~table["kind"].isin(["learner", "plugin"])].groupby(["kind", "origin"], sort=False)
    others = [[*map(str, key), listing(rows["name"], 100)] for key, rows in rest]
    show(
        [
            Sheet("Learners", ["name", "origin", "parameters and defaults"], learners, labels=3),
            Sheet("Also on offer", ["kind", "origin", "names"], others, labels=3),
        ]
    )
    for problem in (problems := [text for text in table["problem"].unique() if text]):
        tell("Error", problem)
    if problems:
        raise typer.Exit(2 if table.duplicated(["kind", "name"]).any() else 1)


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new learner's name.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A new folder. [default: NAME]")
    ] = None,
) -> None:
    """Write an installable package with a working learner and its test."""
    print(*l2bench.new_plugin(name, out), sep="\n")
    tell("Note", "Its README.md has the commands to install, check and compare it.")


@app.command()
def check(
    name: Learner, settings: options.Settings = None, plugins: options.Plugins = None
) -> None:
    """Test that a learner keeps the contract, and time it."""
    from l2bench.report.sheet import Sheet

    parameters = _parameters(name, settings)
    with working():
        table = l2bench.check_learner(name, parameters, plugins=plugins or (), strict=False)
    rows = [[what, "ok" if ok else "FAILED", problem] for what, ok, problem in table.to_numpy()]
    show([Sheet(f"{name}: the contract", ["check", "result", "problem"], rows, 3).trimmed()])
    if failed := list(table["check"][~table["passed"]]):
        raise PluginError(f"The learner {name} fails {len(failed)} check(s): {', '.join(failed)}.")
    with working():
        timings = l2bench.time_learner(
            name, parameters, workloads="tiny,vowels", plugins=plugins or ()
        )
    print()
    show([_timings(name, timings)])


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
    with working():
        table = l2bench.time_learner(
            name,
            _parameters(name, settings),
            workloads=workloads,
            plugins=plugins or (),
            baseline=baseline,
            save=save,
        )
    show([_timings(name, table)])
    if table["slower"].any():
        tell("Error", f"Slower than the baseline: {', '.join(table['workload'][table['slower']])}.")
        raise typer.Exit(1)
