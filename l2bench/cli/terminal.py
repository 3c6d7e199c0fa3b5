"""Results go to stdout; progress, notes and errors go to stderr."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import typer

from l2bench.errors import PluginWarning

if TYPE_CHECKING:
    from l2bench.learning.runner import Progress
    from l2bench.report.results import Results
    from l2bench.report.sheet import Block

# Without a terminal, long work prints a line this often, in seconds.
LOG_EVERY = 10


def tell(kind: str, message: str) -> None:
    text = "".join(char if char.isprintable() else " " for char in message)
    colour = "red" if kind == "Error" else "yellow"
    typer.echo(f"{typer.style(kind + ':', fg=colour)} {text}", err=True)


@contextmanager
def _progress() -> Iterator["Progress"]:
    if not sys.stderr.isatty():
        last = monotonic()

        def log(title: str, done: int, total: int) -> None:
            nonlocal last
            if monotonic() - last > LOG_EVERY:
                last = monotonic()
                tell("Working", f"{title} ({done} of {total})")

        yield log
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda title, done, total: bar.update(
            task, description=title, completed=done, total=total
        )


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """What a plugin prints, here or in a worker process, must not end up in the results."""
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(results, 1)
        os.close(results)


def show(blocks: Iterable["Block"]) -> None:
    from rich.console import Console, Group

    from l2bench.report.formats import to_rich, to_text

    if sys.stdout.isatty():
        console = Console()
        console.print(Group(*to_rich(blocks, console.width)))
    else:
        print(to_text(blocks), end="", flush=True)


@contextmanager
def working() -> Iterator["Progress"]:
    with _stdout_to_stderr(), _progress() as progress:
        yield progress


def present(
    analyse: Callable[["Progress"], "Results"], format: str, detail: bool, out: Path | None
) -> None:
    """Runs an analysis and shows it. The exit status is 1 if a plugin failed."""
    from l2bench.report.folder import own_files

    if out:
        own_files(out)  # refuse before the work, not after it
    with working() as progress:
        warnings.simplefilter("ignore", PluginWarning)
        results = analyse(progress)
    for note in results.notes:
        tell("Note", note)
    if format == "table":
        show(results.blocks(detail))
    else:
        print(results.format(format, detail), end="", flush=True)
    if out:
        results.save(out)
        tell("Saved", str(out))
    for failure in results.failures:
        tell("Error", failure)
    if results.failures:
        raise typer.Exit(1)
