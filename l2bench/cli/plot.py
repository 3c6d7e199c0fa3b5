"""The command that draws one figure."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

import l2bench
from l2bench.cli import options
from l2bench.cli.shared import runs
from l2bench.cli.terminal import tell, working
from l2bench.errors import InputError, PluginWarning

app = Typer()
KINDS = (
    "symbols, borders, ellipses, identification, confusion, curves, scores, weights, density, "
    "map or warping."
)


@app.command()
@runs
def plot(
    kind: Annotated[str, Argument(metavar="KIND", help=KINDS)],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .png, .svg or .pdf file. [default: KIND.png]")
    ] = None,
    study: options.Study = None,
    learners: Annotated[
        str | None, Option(metavar="A,B", help="Learners to show beside the listeners.")
    ] = None,
    group: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this group; may be repeated.")
    ] = None,
    humans: Annotated[bool, Option(help="Show the listeners.")] = True,
    axes: Annotated[str, Option(metavar="f2,f1", help="The cues along and down.")] = "",
    panels: Annotated[
        str, Option(metavar="source|duration|vowel", help="A panel for each.")
    ] = "source",
    style: Annotated[
        str, Option(metavar="ipa|text|shapes", help="Of symbols; a shape stands for a language.")
    ] = "ipa",
    colour: Annotated[
        str, Option(metavar="vowel|language", help="What colour stands for.")
    ] = "vowel",
    vowels: Annotated[str, Option(metavar="i,a,u", help="Only these responses.")] = "",
    min_share: Annotated[
        float | None, Option(metavar="SHARE", help="Leave out rarer responses.")
    ] = None,
    fill: Annotated[bool, Option(help="Tint the cells within borders.")] = True,
    symbols: Annotated[bool, Option("--symbols", help="Put symbols on top of borders.")] = False,
    tilted: Annotated[bool, Option("--tilted", help="Tilt ellipses along the covariance.")] = False,
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    mapping: options.Mappings = "acoustic",
    settings: options.Settings = None,
    **run: Any,
) -> None:
    """Draw responses, scores, curves, or a learner's inside."""
    from l2bench.analyses.entries import names
    from l2bench.plots.grids import MAKER, format_of, render
    from l2bench.report.folder import write_file
    from l2bench.tables.table import clean_label

    out = out or Path(f"{kind}.png")
    format = format_of(out)
    if out.exists() and not (out.is_file() and MAKER.encode() in out.read_bytes()):
        raise InputError(
            f"{out} exists, and l2bench did not make it. Choose another name with --out."
        )
    look: dict[str, Any] = {
        "axes": names(axes.lower()),
        "vowels": list(map(clean_label, names(vowels))),
        "panels": panels,
        "style": style,
        "colour": colour,
    }
    look |= {"min_share": min_share, "fill": fill, "symbols": symbols, "tilted": tilted}
    with working() as progress, warnings.catch_warnings(record=True) as caught:
        figure = l2bench.plot(
            kind,
            study or "cutler2004",
            learners,
            group=group,
            humans=humans,
            look=look,
            cues=cues,
            normalise=normalise,
            mapping=mapping,
            parameters=options.parse_settings(settings),
            progress=progress,
            **run,
        )
    write_file(out, render(figure, format))
    tell("Saved", str(out))
    if failures := [
        str(warning.message) for warning in caught if warning.category is PluginWarning
    ]:
        tell("Error", " ".join(failures))
        raise Exit(1)
