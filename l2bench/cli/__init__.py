"""The command line. It only parses and prints, and imports what a command needs when it runs."""

import io
import os
import sys
from typing import Annotated

import typer

import l2bench
from l2bench.cli import analyses, experiment, grammars, plot, plugins, studies
from l2bench.cli.terminal import tell
from l2bench.errors import InputError, PluginError

app = typer.Typer(
    help="Which theory of learning hears speech the way these listeners do?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(analyses.app)
app.add_typer(plot.app)
app.add_typer(studies.app, name="study")
app.add_typer(grammars.app, name="grammar")
app.add_typer(plugins.app, name="plugin")
app.add_typer(experiment.app, name="experiment")


def _version(wanted: bool) -> None:
    if wanted:
        print(f"l2bench {l2bench.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads slows the imports
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # IPA must survive a pipe on Windows
            stream.reconfigure(encoding="utf-8")
    try:
        app(prog_name="l2bench")
    except (InputError, PluginError) as error:
        tell("Error", str(error))
        sys.exit(2 if isinstance(error, InputError) else 1)
