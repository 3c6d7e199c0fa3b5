"""The commands that list, show, fetch, import and export studies."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import l2bench
from l2bench.cli import options
from l2bench.cli.assignments import parse_assignments
from l2bench.cli.shared import runs
from l2bench.cli.terminal import show, tell, working

app = Typer(help="List, show, fetch, import and export studies.", no_args_is_help=True)
Source = Annotated[str, Argument(metavar="NAME|FOLDER|FILE", help="A study.")]
Folder = Annotated[Path, Option("--out", metavar="FOLDER", help="The folder to write.")]


def _file(help: str) -> Any:
    return Option(metavar="FILE", help=help)


@app.command("list")
def list_(plugins: options.Plugins = None) -> None:
    """List the studies of the catalogue."""
    from l2bench.report.sheet import Sheet

    table = l2bench.list_studies(plugins or ())
    show([Sheet("Studies", list(table.columns), table.to_numpy().tolist(), labels=3).trimmed()])


@app.command("show")
def show_(study: Source, plugins: options.Plugins = None) -> None:
    """Summarise a study."""
    with working():
        summary = l2bench.describe_study(study, plugins or ())
    for note in summary.notes:
        tell("Note", note)
    show(summary.blocks())


@app.command()
def fetch(
    studies: Annotated[list[str], Argument(metavar="NAME...", help="Studies, or all.")],
    plugins: options.Plugins = None,
) -> None:
    """Download studies of the catalogue, to use them offline."""
    from l2bench.report.prose import title_of
    from l2bench.report.sheet import Sheet

    with working():
        table = l2bench.fetch_studies(",".join(studies), plugins or ())
    rows = [
        [title_of({"name": name, "simulated": simulated}), f"{stimuli:,}", f"{responses:,}"]
        for name, simulated, stimuli, responses in table.itertuples(index=False)
    ]
    show([Sheet("Ready", ["study", "stimuli", "responses"], rows)])


@app.command("import")
def import_(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Tables, or a folder of them.")],
    out: Folder,
    stimuli: Annotated[Path | None, _file("A table with each stimulus's cues.")] = None,
    exposure: Annotated[Path | None, _file("A table of the tokens to learn from.")] = None,
    listeners: Annotated[Path | None, _file("A table of the listeners.")] = None,
    rename: Annotated[
        list[str] | None, Option(metavar="YOURS=OURS", help="A column, as in key.keys=response.")
    ] = None,
    code: Annotated[
        list[str] | None, Option(metavar="f=i,j=e", help="The label of each key or button.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="COLUMN=A,B", help="Keep only these rows; * is any text.")
    ] = None,
    skip: Annotated[
        list[str] | None, Option(metavar="COLUMN=A,B", help="Leave these rows out.")
    ] = None,
    missing: Annotated[str, Option(metavar="A,B", help="What stands for an empty cell.")] = "",
    offered: Annotated[
        str, Option("--options", metavar="A,B", help="The labels that listeners could choose.")
    ] = "",
    cues: Annotated[str, Option(metavar="f1,f2", help="The columns of the cues.")] = "",
    units: Annotated[list[str] | None, Option(metavar="duration=s", help="A cue's unit.")] = None,
    keep: Annotated[
        str, Option(metavar="A,B", help="More columns of a PsychoPy, jsPsych or Gorilla file.")
    ] = "",
    l1: Annotated[str | None, Option(metavar="NAME", help="The listeners' first language.")] = None,
    l2: Annotated[str | None, Option(metavar="NAME", help="The language they learn.")] = None,
    group: Annotated[
        list[str] | None, Option(metavar="NAME=L1,L2", help="One group's language or languages.")
    ] = None,
    inventory: Annotated[
        list[str] | None, Option(metavar="es=es-lima", help="A language's built-in inventory.")
    ] = None,
    wide: Annotated[bool, Option("--wide", help="There is a column of counts per label.")] = False,
    per_file: Annotated[
        str, Option(metavar="WHAT", help="Each file is a listener, group, condition or phase.")
    ] = "listener",
    triplet: Annotated[
        str | None, Option(metavar="abx|axb|xab", help="The order of three sounds in one cell.")
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Another code page.")] = None,
    simulated: Annotated[bool, Option("--simulated", help="No human gave the responses.")] = False,
    plugins: options.Plugins = None,
) -> None:
    """Make a study folder from CSV, Excel, ARFF, Praat, PsychoPy, jsPsych or Gorilla files.

    The options with an = may be repeated.
    """
    imported = l2bench.import_study(
        files,
        out,
        stimuli=stimuli,
        exposure=exposure,
        listeners=listeners,
        rename=parse_assignments(rename, "--rename"),
        codes=parse_assignments(code, "--code"),
        only=parse_assignments(only, "--only", lists=True),
        skip=parse_assignments(skip, "--skip", lists=True),
        missing=missing,
        options=offered,
        cues=cues,
        keep=keep,
        units=parse_assignments(units, "--units"),
        l1=l1,
        l2=l2,
        groups=parse_assignments(group, "--group", lists=True),
        inventories=parse_assignments(inventory, "--inventory"),
        wide=wide,
        per_file=per_file,
        triplet=triplet,
        sheet=sheet,
        encoding=encoding,
        simulated=simulated,
        plugins=plugins or (),
    )
    show(imported.blocks())
    for note in imported.notes:
        tell("Note", note)
    tell("Saved", str(out))


@app.command()
@runs
def export(
    study: Source,
    out: Folder,
    learners: Annotated[
        str, Option(metavar="A,B", help="Also simulate listeners with these learners.")
    ] = "",
    formats: Annotated[str, Option(metavar="A,B", help="The formats.")] = "long,wide,arff,praat",
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    mapping: options.Mappings = "acoustic",
    settings: options.Settings = None,
    rule: options.ResponseRule = options.Rule.fitted,
    **run: Any,
) -> None:
    """Write the responses for R or SPSS, spreadsheets, WEKA and Praat."""
    with working() as progress:
        exported = l2bench.export_study(
            study,
            out,
            learners,
            formats=formats,
            cues=cues,
            normalise=normalise,
            mapping=mapping,
            parameters=options.parse_settings(settings),
            rule=rule.value,
            progress=progress,
            **run,
        )
    for note in exported.notes:
        tell("Note", note)
    print(*exported.files, sep="\n")
