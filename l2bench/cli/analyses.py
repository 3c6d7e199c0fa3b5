"""The commands that run an analysis."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

import l2bench
from l2bench.cli import options
from l2bench.cli.options import parse_numbers, parse_settings
from l2bench.cli.shared import analyses

app = Typer()


@app.command()
@analyses
def compare(
    learners: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Learners, paths like package.module:Class, or all. "
            "[default: ot,nb,knn; all with --study all]",
        ),
    ] = None,
    study: options.Studies = None,
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    mapping: options.Mappings = "acoustic",
    settings: options.Settings = None,
    rule: options.ResponseRule = options.Rule.fitted,
    margin: Annotated[
        float, Option(metavar="SD", help="Of equivalence, in SDs of the stimuli's cues.")
    ] = 0.2,
    **run: Any,
) -> Any:
    """Score learners on held-out responses, and test which is best."""
    return l2bench.compare(
        study or "cutler2004",
        ("all" if "all" in (study or ()) else "ot,nb,knn") if learners is None else learners,
        cues=cues,
        normalise=normalise,
        mapping=mapping,
        parameters=parse_settings(settings),
        rule=rule.value,
        margin=margin,
        **run,
    )


@app.command()
@analyses
def develop(
    learners: options.Learners = "ot,nb,knn",
    study: options.Study = None,
    l1: options.L1 = None,
    l2: options.L2 = None,
    shares: Annotated[
        str | None, Option(metavar="0,0.3,1", help="L2's shares of the tokens.")
    ] = None,
    amounts: Annotated[
        str | None, Option(metavar="25,100", help="Tokens a category. [default: all]")
    ] = None,
    total: Annotated[
        str, Option(metavar="added,fixed", help="L2 tokens are added, or replace L1's.")
    ] = "added",
    categories: Annotated[
        str, Option(metavar="separate,blended", help="L2's and their counterparts.")
    ] = "separate",
    order: Annotated[
        str, Option(metavar="mixed,l1-first", help="In which the languages are heard.")
    ] = "mixed",
    mapping: options.Mappings = "acoustic",
    rule: Annotated[
        str, Option(metavar="matching|best-guess", help="How an answer is chosen.")
    ] = "matching",
    scored: Annotated[
        str, Option(metavar="all|counterparts", help="The categories that count.")
    ] = "all",
    proficiency: Annotated[
        str | None, Option(metavar="COLUMN", help="Of listeners.csv. [default: proficiency]")
    ] = None,
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    settings: options.Settings = None,
    **run: Any,
) -> Any:
    """Make learning curves over L2 exposure."""
    if shares:
        run["shares"] = parse_numbers(shares, "--shares", float)
    if amounts:
        run["amounts"] = parse_numbers(
            amounts, "--amounts", lambda x: None if x == "all" else int(x)
        )
    design: dict[str, Any] = {
        "total": total,
        "categories": categories,
        "order": order,
        "rule": rule,
        "scored": scored,
    }
    return l2bench.develop(
        study,
        learners,
        l1=l1,
        l2=l2,
        mapping=mapping,
        proficiency=proficiency,
        cues=cues,
        normalise=normalise,
        parameters=parse_settings(settings),
        **design,
        **run,
    )


@app.command()
@analyses
def assimilate(
    l1: options.L1 = None,
    l2: options.L2 = None,
    study: options.Study = None,
    learners: options.Learners = "nb",
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    settings: options.Settings = None,
    **run: Any,
) -> Any:
    """Predict how L2 sounds are heard, and which contrasts are hard."""
    return l2bench.assimilate(
        l1,
        l2,
        learners,
        study=study,
        cues=cues,
        normalise=normalise,
        parameters=parse_settings(settings),
        **run,
    )


@app.command()
@analyses
def recover(
    learners: options.Learners = "ot,nb,knn",
    study: options.Study = None,
    listeners: Annotated[
        str | None, Option(metavar="10,20,40", help="Listeners a group. [default: the study's]")
    ] = None,
    runs: Annotated[
        int, Option(metavar="N", help="Simulated experiments for each learner and size.")
    ] = 20,
    mapping: options.Mappings = "acoustic",
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    settings: options.Settings = None,
    **run: Any,
) -> Any:
    """See how often each learner is recognised in simulation."""
    sizes = parse_numbers(listeners, "--listeners", int) if listeners else None
    return l2bench.recover(
        study or "cutler2004",
        learners,
        listeners=sizes,
        runs=runs,
        mapping=mapping,
        cues=cues,
        normalise=normalise,
        parameters=parse_settings(settings),
        **run,
    )


@app.command()
@analyses
def replay(
    name: Annotated[str, Argument(metavar="NAME", help="weiand2006, vanbalen2007 or gong2011.")],
    study: options.Study = None,
    **run: Any,
) -> Any:
    """Rerun a paper's design, and check each of its claims."""
    return l2bench.replay(name, study, **run)
