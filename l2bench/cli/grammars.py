"""The commands for Praat's OT grammars."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import l2bench
from l2bench.cli import options
from l2bench.cli.terminal import show, tell

app = Typer(help="Export, train and evaluate Praat OT grammars.", no_args_is_help=True)
GrammarFile = Annotated[Path, Argument(metavar="GRAMMAR", help="An OTGrammar text file.")]
Target = Annotated[Path, Option("--out", metavar="FILE", help="The OTGrammar file to write.")]
Noise = Annotated[float, Option(metavar="X", help="The evaluation noise.")]
PAIRS = "A PairDistribution text file."


@app.command()
def export(
    out: Target,
    learner: Annotated[str, Option(metavar="NAME", help="A learner with a grammar.")] = "ot",
    study: options.Study = "cutler2004",
    group: Annotated[str | None, Option(metavar="NAME", help="One of its groups.")] = None,
    exposure: Annotated[float | None, Option(metavar="X", help="L2's share, 0 to 1.")] = None,
    cues: options.Cues = None,
    normalise: options.Normalise = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    seed: options.Seed = 0,
) -> None:
    """Train a simulated listener on a study's exposure, and save its grammar for Praat."""
    grammar = l2bench.train_grammar(
        str(study),
        learner,
        group=group,
        exposure=exposure,
        cues=cues,
        normalise=normalise,
        parameters=options.parse_settings(settings),
        plugins=plugins or (),
        seed=seed,
    )
    l2bench.write_grammar(grammar, out)
    tell("Note", grammar.remark)
    tell("Saved", str(out))


@app.command()
def learn(
    grammar: GrammarFile,
    pairs: Annotated[Path, Argument(metavar="PAIRS", help=PAIRS)],
    out: Target,
    noise: Noise = 2.0,
    update_rule: Annotated[str, Option(metavar="NAME", help="No other.")] = "Symmetric all",
    plasticity: Annotated[float, Option(metavar="X", help="The initial plasticity.")] = 1.0,
    replications: Annotated[int, Option(metavar="N", help="Pairs per plasticity.")] = 100_000,
    decrement: Annotated[float, Option(metavar="X", help="The plasticity's factor.")] = 0.1,
    plasticities: Annotated[int, Option(metavar="N", help="How many plasticities.")] = 4,
    plasticity_noise: Annotated[float, Option(metavar="X", help="Its relative spreading.")] = 0.1,
    honour_fixed: Annotated[bool, Option(help="Praat's 'Honour local rankings'.")] = True,
    chews: Annotated[int, Option(metavar="N", help="Presentations of each pair.")] = 1,
    seed: options.Seed = 0,
) -> None:
    """Train any Stochastic OT grammar, as Praat's "Learn..." does."""
    from l2bench.exchange.grammar_files import check_target
    from l2bench.report.sheet import Sheet, number

    check_target(out)  # refuse before the work, not after it
    trained = l2bench.read_grammar(grammar).learn(
        l2bench.read_pairs(pairs),
        noise=noise,
        update_rule=update_rule,
        plasticity=plasticity,
        replications=replications,
        decrement=decrement,
        plasticities=plasticities,
        plasticity_noise=plasticity_noise,
        honour_fixed=honour_fixed,
        chews=chews,
        seed=seed,
    )
    l2bench.write_grammar(trained, out)
    rows = [[name, number(value, 3)] for name, value in trained.ranking_table().to_numpy()]
    show([Sheet("Rankings", ["constraint", "ranking"], rows)])
    tell("Saved", str(out))


@app.command()
def evaluate(
    grammar: GrammarFile,
    pairs: Annotated[Path | None, Argument(metavar="[PAIRS]", help=PAIRS)] = None,
    draws: Annotated[int, Option(metavar="N", help="Evaluations of each input.")] = 100_000,
    noise: Noise = 2.0,
    seed: options.Seed = 0,
) -> None:
    """Print a grammar's output distributions as CSV; with pairs, its fraction correct."""
    from l2bench.report.formats import to_csv

    opened = l2bench.read_grammar(grammar)
    if pairs:
        print(
            f"{opened.fraction_correct(l2bench.read_pairs(pairs), draws, noise=noise, seed=seed):.4f}"
        )
    else:
        print(to_csv(opened.distribution(draws, noise=noise, seed=seed)), end="")
