"""Can this study tell these learners apart, and with how many listeners?"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from typing import Any, Self, Unpack
from uuid import uuid4

import numpy as np
import pandas as pd

from l2bench.analyses.analysis import Analysis
from l2bench.analyses.arena import Arena
from l2bench.analyses.entries import Learners
from l2bench.analyses.run import RunOptions
from l2bench.arrays import Floats
from l2bench.errors import InputError
from l2bench.learning.fingerprint import code_of, digest
from l2bench.learning.job import Answers
from l2bench.learning.runner import Runner
from l2bench.mapping.crossing import MappingSpec
from l2bench.report.recovery import Recovery
from l2bench.scoring.held_out import Performance
from l2bench.seeds import derive_seed, generator
from l2bench.statistics.scoreboard import Row, Scoreboard
from l2bench.statistics.verdict import verdict
from l2bench.study.loading import StudySource
from l2bench.tasks.simulation import as_responses, simulate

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
            for arena in Arena.each(analysis, material)
            for row in _rehearse(arena, mappings, sizes, runs)
        ]
    run = analysis.record(listeners=sizes, runs=runs, mapping=[m.name for m in mappings])
    return Recovery.of(run, pd.DataFrame(rows))


def _learners(arena: Arena, mappings: Sequence[MappingSpec]) -> dict[str, Performance]:
    found = arena.performances(mappings, "fitted")
    return {name: one for name, one, _ in found if one.baseline_of is None}


def _rehearse(
    arena: Arena, mappings: Sequence[MappingSpec], sizes: Sequence[int | None], runs: int
) -> Iterator[Row]:
    analysis, trials = arena.analysis, arena.trials
    # Under another seed, so that no learner is recognised by its own sampling noise.
    apart = replace(analysis, seed=derive_seed(analysis.seed, "sources"))
    sources = _learners(Arena.of(apart, arena.material, trials), mappings)
    if len(sources) < 2:
        too_few = InputError("Recovery needs at least two learners, as in --learners ot,nb.")
        raise analysis.give_up() if analysis.failures else too_few
    truths = {name: one.overall[0].predict(trials.guess) for name, one in sources.items()}
    design, plan = (
        _Design.of(arena, mappings, list(sources)),
        list(product(sizes, sources, range(runs))),
    )
    jobs = (_Experiment(design, truths[source], size, source, run) for size, source, run in plan)
    results = analysis.runner.run(f"{trials.name}: experiments", jobs, len(plan))
    for (size, source, run), (scores,) in zip(plan, results, strict=True):
        listeners = size or len(trials.listeners) // len(trials.titles) or None
        where = {"study": analysis.studies[0]["name"], "group": trials.name, "listeners": listeners}
        for learner, (log_likelihood, explained, won) in zip(sources, scores, strict=True):
            if np.isnan(log_likelihood):
                analysis.failures.append(f"The learner {learner} failed on simulated responses.")
            yield {**where, "source": source, "run": run + 1, "learner": learner} | {
                "log_likelihood": log_likelihood,
                "explained": explained,
                "winner": won == 1,
            }


@lru_cache(1)
def _runner(design: str) -> Runner:
    """A design's experiments in one process train each simulated listener once."""
    return Runner()


@dataclass(frozen=True)
class _Design:
    """What all experiments of one group share."""

    arena: Arena
    mappings: Sequence[MappingSpec]
    learners: Sequence[str]
    key: str
    code: str | None
    token: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, arena: Arena, mappings: Sequence[MappingSpec], learners: Sequence[str]) -> Self:
        analysis, specs = arena.analysis, [entry.learner for entry in arena.analysis.entries]
        codes = [*(spec.code for spec in specs), *(code_of(m.function, {}) for m in mappings)]
        key = digest(
            [analysis.seed, analysis.simulated_listeners, arena.trials.name, learners],
            [analysis.studies, [spec.identity for spec in specs], [m.name for m in mappings]],
        )
        portable = replace(arena, analysis=replace(analysis, runner=Runner()))
        return cls(portable, mappings, learners, key, digest(codes) if all(codes) else None)


@dataclass(frozen=True)
class _Experiment:
    design: _Design
    truth: Floats  # items x options
    size: int | None
    source: str
    number: int

    @property
    def code(self) -> str | None:
        return self.design.code

    def key(self) -> str:
        return digest(self.design.key, self.truth, self.size, self.source, self.number)

    def run(self) -> Answers:
        """Learners x (log likelihood, explained, whether it won)."""
        design, real = self.design, self.design.arena
        analysis = replace(real.analysis, runner=_runner(design.token), notes=[], failures=[])
        rng, material = generator(real.seed, self.size, self.source, self.number), real.material
        answers = simulate(real.trials, self.truth, self.size, rng)
        if real.folds.learns_listeners:
            study = replace(material.languages.study, responses=as_responses(answers))
            material = material.of_study(study)
        arena = Arena.of(analysis, material, answers)
        board = Scoreboard.of(arena.folds, _learners(arena, design.mappings), arena.seed)
        scores = board.scores()
        winner = verdict(scores, board.contrasts())[0]
        table = pd.DataFrame(scores).set_index("learner")[["log_likelihood", "explained"]]
        return (
            table.assign(won=table.index == winner).reindex(list(design.learners)).to_numpy(float),
        )
