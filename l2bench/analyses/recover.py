"""Can this study tell these learners apart, and with how many listeners?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Unpack

import pandas as pd

from l2bench.analyses.analysis import Analysis, RunOptions
from l2bench.analyses.arena import Arena
from l2bench.analyses.entries import Learners
from l2bench.analyses.material import Material
from l2bench.errors import InputError
from l2bench.mapping.crossing import MappingSpec
from l2bench.report.recovery import Recovery
from l2bench.scoring.held_out import Performance
from l2bench.seeds import derive_seed, generator
from l2bench.statistics.scoreboard import Row, Scoreboard
from l2bench.statistics.verdict import verdict
from l2bench.study.loading import StudySource
from l2bench.tasks.simulation import as_responses, simulate
from l2bench.tasks.trials import Trials, trials_of

MAX_LISTENERS = MAX_RUNS = 10_000


def recover(
    study: StudySource = "cutler2004",
    learners: Learners = ("ot", "nb", "knn"),
    *,
    listeners: int | Iterable[int] | None = None,
    runs: int = 20,
    cues: str | Sequence[str] | None = None,
    normalise: str | Sequence[str] | None = None,
    mapping: str | Sequence[str] = "acoustic",
    parameters: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> Recovery:
    """Each learner, fitted to the study's responses, answers its trials as `listeners` simulated
    listeners a group. Each of these `runs` experiments is then scored as `compare` would."""
    asked = [listeners] if isinstance(listeners, int) else listeners
    sizes: Sequence[int | None] = sorted(set(asked)) if asked else [None]
    if not all(size is None or 2 <= size <= MAX_LISTENERS for size in sizes):
        raise InputError(f"An experiment has from 2 to {MAX_LISTENERS:,} listeners a group.")
    if not 1 <= runs <= MAX_RUNS:
        raise InputError(f"The number of runs must be from 1 to {MAX_RUNS:,}.")
    with Analysis.start("recover", learners, parameters, options) as analysis:
        material, mappings = analysis.open(study, cues, normalise), analysis.mappings(mapping)
        rows = [
            row
            for trials in trials_of(material.languages.study)
            for row in _Rehearsal(analysis, material, trials, mappings).run(sizes, runs)
        ]
    run = analysis.record(listeners=sizes, runs=runs, mapping=[m.name for m in mappings])
    return Recovery.of(run, pd.DataFrame(rows))


@dataclass(frozen=True)
class _Rehearsal:
    analysis: Analysis
    material: Material
    trials: Trials
    mappings: Sequence[MappingSpec]

    def _learners(self, arena: Arena) -> dict[str, Performance]:
        found = arena.performances(self.mappings, "fitted", quietly=False)
        return {name: one for name, one, _ in found if one.baseline_of is None}

    def run(self, sizes: Sequence[int | None], runs: int) -> Iterator[Row]:
        analysis, trials, study = self.analysis, self.trials, self.material.languages.study
        # Under another seed, so that no learner is recognised by its own sampling noise.
        apart = replace(analysis, seed=derive_seed(analysis.seed, "sources"))
        real = Arena.of(apart, self.material, trials)
        sources = self._learners(real)
        if len(sources) < 2:
            too_few = InputError("Recovery needs at least two learners, as in --learners ot,nb.")
            raise analysis.give_up() if analysis.failures else too_few
        experiments = list(product(sizes, sources, range(1, runs + 1)))
        for done, (size, source, run) in enumerate(experiments, 1):
            rng = generator(analysis.seed, study.name, trials.name, size, source, run)
            answers = simulate(trials, sources[source].overall[0].predict(trials.guess), size, rng)
            material = self.material
            if real.folds.learns_listeners:
                material = material.of_study(replace(study, responses=as_responses(answers)))
            arena = Arena.of(analysis, material, answers)
            board = Scoreboard.of(arena.folds, self._learners(arena), arena.seed)
            scores = board.scores()
            winner = verdict(scores, board.contrasts())[0]
            where = {"study": study.name, "group": trials.name, "source": source, "run": run}
            where["listeners"] = size or len(answers.listeners) // len(trials.titles) or None
            for row in scores:
                kept = {key: row[key] for key in ("learner", "log_likelihood", "explained")}
                yield where | kept | {"winner": row["learner"] == winner}
            if analysis.runner.progress:
                analysis.runner.progress(f"{trials.name}: experiments", done, len(experiments))
