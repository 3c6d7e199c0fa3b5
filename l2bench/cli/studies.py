"""The commands that list, show, fetch, import and export studies."""

import typer

app = typer.Typer(help="List, show, fetch, import and export studies.", no_args_is_help=True)
