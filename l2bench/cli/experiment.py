"""The commands of the listening experiment."""

from pathlib import Path
from typing import Annotated

import typer

import l2bench
from l2bench.cli.terminal import tell

app = typer.Typer(help="Run a listening experiment in a browser.", no_args_is_help=True)
Database = Annotated[Path, typer.Option(metavar="FILE", help="Where the answers are kept.")]
DATABASE = Path("experiment.sqlite")


@app.command()
def serve(
    config: Annotated[
        Path | None,
        typer.Argument(metavar="CONFIG.toml", help="Without one, the /ɛ/-/æ/ experiment."),
    ] = None,
    database: Database = DATABASE,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other computers in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", help="0 picks a free one.")] = 8000,
) -> None:
    """Serve the experiment to participants, until Ctrl-C."""

    def ready(address: str) -> None:
        tell("Note", f"Answers go to {database}. Open this address; Ctrl-C stops the server.")
        print(address, flush=True)

    l2bench.serve_experiment(config, database, host=host, port=port, ready=ready)


@app.command()
def export(
    database: Database = DATABASE,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder.")] = Path("study"),
) -> None:
    """Write the answers as a study folder, which compare scores."""
    collected = l2bench.export_experiment(database, out)
    for note in collected.notes:
        tell("Note", note)
    tell(
        "Saved",
        f"{out}: {len(collected.listeners)} listener(s), {len(collected.responses):,} rows.",
    )
