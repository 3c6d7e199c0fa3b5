"""The commands that run an analysis."""

from typing import Annotated

import typer

import l2bench
from l2bench.cli import options
from l2bench.cli.terminal import present

app = typer.Typer()


@app.command()
def compare(
    learners: options.Learners = "ot,nb,knn",
    study: options.Studies = None,
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    mapping: options.Mappings = "acoustic",
    settings: options.Settings = None,
    rule: options.ResponseRule = options.Rule.fitted,
    margin: Annotated[
        float, typer.Option(metavar="SD", help="Of equivalence, in SDs of the stimuli's cues.")
    ] = 0.2,
    simulated_listeners: options.Simulated = 10,
    plugins: options.Plugins = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    format: options.Formats = options.Format.table,
    detail: options.Detail = False,
    out: options.Out = None,
) -> None:
    """Score learners on listeners' held-out responses, and test which is best."""
    present(
        lambda progress: l2bench.compare(
            study or "cutler2004",
            learners,
            cues=cues,
            normalise=normalise,
            mapping=mapping,
            parameters=options.parse_settings(settings),
            rule=rule.value,
            margin=margin,
            simulated_listeners=simulated_listeners,
            plugins=plugins or (),
            seed=seed,
            jobs=jobs,
            progress=progress,
        ),
        format,
        detail,
        out,
    )
