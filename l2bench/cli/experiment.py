"""The commands of the listening experiment."""

import typer

app = typer.Typer(help="Run a listening experiment in a browser.", no_args_is_help=True)
