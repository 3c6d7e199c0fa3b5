"""How does a listener's second language grow with exposure, and what happens to the first?"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from l2bench.analyses.analysis import Analysis, Hearer, stack
from l2bench.analyses.arena import Arena
from l2bench.analyses.entries import Learners, names
from l2bench.analyses.material import Material
from l2bench.analyses.run import RunOptions
from l2bench.errors import InputError, unknown
from l2bench.exposure.schedule import SHARES, Regime
from l2bench.exposure.stock import Membership, split_for_testing
from l2bench.learning.questions import Identify
from l2bench.mapping.crossing import MappingSpec
from l2bench.report.development import COLUMNS, Development
from l2bench.scoring.baselines import intended_options
from l2bench.scoring.curves import Exam
from l2bench.scoring.held_out import Performance
from l2bench.seeds import generator
from l2bench.statistics.correlation import spearman
from l2bench.statistics.scoreboard import Scoreboard
from l2bench.study.config import Group
from l2bench.study.loading import StudySource
from l2bench.tasks.trials import trials_of


def develop(
    study: StudySource | None = None,
    learners: Learners = ("ot", "nb", "knn"),
    *,
    l1: str | Path | None = None,
    l2: str | Path | None = None,
    shares: Iterable[float] = SHARES,
    amounts: Iterable[int | None] = (None,),
    total: str | Sequence[str] = "added",
    categories: str | Sequence[str] = "separate",
    order: str | Sequence[str] = "mixed",
    mapping: str | Sequence[str] = "acoustic",
    rule: Literal["matching", "best-guess"] = "matching",
    scored: Literal["all", "counterparts"] = "all",
    proficiency: str | None = None,
    cues: str | Sequence[str] | None = None,
    normalise: str | Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    **options: Unpack[RunOptions],
) -> Development:
    """Learning curves on held-out L2 and L1 tokens, for a study's languages or for `l1` and `l2`.

    Every combination of `amounts` (tokens a category), `total` (added, fixed), `categories`
    (separate, blended), `order` (mixed, l1-first) and `mapping` gives a curve.
    """
    grid = tuple(sorted(set(map(float, shares))))
    if len(grid) < 2 or not all(0 <= share <= 1 for share in grid):
        raise InputError("A curve needs at least two shares of L2, each from 0 to 1.")
    if rule not in ("matching", "best-guess"):
        raise unknown("rule for a curve", rule, ["matching", "best-guess"])
    if scored not in ("all", "counterparts"):
        raise unknown("choice of scored categories", scored, ["all", "counterparts"])
    axes: list[Any] = [list(dict.fromkeys(amounts)), names(total), names(categories), names(order)]
    regimes = [Regime(*values) for values in product(*axes)]
    if not regimes:
        raise InputError("Give at least one amount, total, kind of categories and order.")
    with Analysis.start("develop", learners, parameters, options) as analysis:
        material = analysis.open_languages(study, l1, l2, cues, normalise)
        sweep = _Sweep(
            analysis, material, grid, regimes, analysis.mappings(mapping), rule, scored, proficiency
        )
        pairs = list(
            dict.fromkeys(Group(l1=g.l1, l2=g.l2) for g in material.learner_groups.values())
        )
        if not pairs:
            raise InputError(
                "No group of this study has a second language. Name two with --l1 and --l2."
            )
        for pair in pairs:
            sweep.run(pair)
    tables = {name: stack(sweep.parts[name], columns) for name, columns in COLUMNS.items()}
    if tables["curves"].empty:
        raise analysis.give_up()
    run = analysis.record(
        shares=grid,
        regimes=list(map(asdict, regimes)),
        mapping=names(mapping),
        rule=rule,
        scored=scored,
    )
    return Development(run=run, **tables)


@dataclass(frozen=True)
class _Sweep:
    analysis: Analysis
    material: Material
    shares: tuple[float, ...]
    regimes: Sequence[Regime]
    mappings: Sequence[MappingSpec]
    rule: str
    scored: str
    proficiency: str | None
    parts: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))

    def run(self, pair: Group) -> None:
        analysis, languages = self.analysis, self.material.languages
        arenas = [
            Arena.of(analysis, self.material, trials)
            for trials in trials_of(languages.study)
            if trials.group.languages == pair.languages
        ]
        membership, blocks = Membership(), 0
        if any(name not in languages.populations for name in pair.languages):
            rng = generator(analysis.seed, languages.study.name, "test blocks")
            membership, blocks = split_for_testing(languages, pair.languages, rng)
        for hearer, regime in product(analysis.hearers(self.material), self.regimes):
            with analysis.forgiving():
                self._curves(
                    pair, hearer, arenas, regime=regime, membership=membership, test_blocks=blocks
                )

    def _curves(
        self, pair: Group, hearer: Hearer, arenas: Sequence[Arena], regime: Regime, **how: Any
    ) -> None:
        """One cohort answers the tests and the human groups' tasks, so that it is trained once."""
        exposure = self.analysis.exposure(self.material, hearer, pair, regime=regime, **how)
        tokens = cache(exposure.test_tokens)

        def test(language: str, listener: int) -> Identify:
            return Identify(tokens(language, listener).x, tuple(exposure.categories))

        questions = {f"test {language}": partial(test, language) for language in pair.languages}
        # A group whose stimuli are in the exposure needs listeners who never heard them.
        tasks = {
            arena.trials.name: arena.tasks(hearer, replace(exposure, group=arena.trials.group))[
                arena.trials.name
            ]
            for arena in arenas
            if arena.folds.membership.stimuli.empty
        }
        asked = questions | {name: task.ask for name, task in tasks.items()}
        cohort = self.analysis.cohort(
            f"{pair.l1} to {pair.l2}", hearer, exposure, self.shares, asked
        )
        for mapping in self.mappings:
            tags = self._tags(regime, mapping)
            where = {
                "study": exposure.languages.study.name,
                "l1": pair.l1,
                "l2": pair.l2,
                "curve": hearer.name(*tags),
            }
            where |= {"learner": hearer.name(), **asdict(regime), "mapping": mapping.name}
            exam = Exam(cohort, tokens, mapping, self.rule, self.scored == "counterparts")
            self.parts["curves"].append(exam.curves().assign(**where))
            for arena in arenas:
                name, fixed = arena.trials.name, arena.trials.group.exposure
                shares = self.shares if fixed is None else (fixed,)
                own, own_tasks = (
                    (cohort, tasks)
                    if name in tasks
                    else arena.cohort(hearer, shares, regime=regime)
                )
                self._humans(
                    arena,
                    arena.perform(own, name, own_tasks[name], mapping, "fitted", shares),
                    where,
                )

    def _tags(self, regime: Regime, mapping: MappingSpec) -> list[str]:
        """What tells this curve from the others."""
        varied = [
            k for k in asdict(regime) if len({getattr(other, k) for other in self.regimes}) > 1
        ]
        return [str(getattr(regime, k) or "all") for k in varied] + [mapping.name] * (
            len(self.mappings) > 1
        )

    def _humans(self, arena: Arena, performance: Performance, where: Mapping[str, Any]) -> None:
        study, trials = self.material.languages.study, arena.trials
        right = intended_options(study, trials, arena.meanings)
        for group, title in trials.titles.items():
            board = Scoreboard.of(arena.folds, {"": performance}, arena.seed).only(
                trials.items["group"] == group
            )
            counts = board.folds.trials.counts[right.any(axis=1)]
            row = {"exposure": trials.group.exposure} | board.scores()[0]
            row = {
                k: row.get(k)
                for k in (
                    "exposure",
                    "exposure_low",
                    "exposure_high",
                    "explained",
                    "log_likelihood",
                )
            }
            test = "l1" if trials.group.answers == "l1" else "l2"
            row |= {"group": title, "test": test, **where}
            if counts.any():
                row["human_accuracy"] = (counts * right[right.any(axis=1)]).sum() / counts.sum()
            if trials.group.exposure is None and "listener" in board.folds.trials.units:
                own = board.exposure_of_listeners("").rename_axis("listener").to_frame("exposure")
                own["proficiency"] = self._proficiency().reindex(own.index)
                row["rho"], row["p"] = spearman(
                    own["exposure"].to_numpy(), own["proficiency"].to_numpy()
                )
                self.parts["listeners"].append(own.reset_index().assign(group=title, **where))
            self.parts["groups"].append(pd.DataFrame([row]))
            self.analysis.describe_group(study.name, title, trials.group)

    def _proficiency(self) -> "pd.Series[float]":
        table = self.material.languages.study.tables.get("listeners")
        column = (self.proficiency or "proficiency").lower()
        if table is None and self.proficiency:
            raise InputError(f"The proficiency {column!r} needs a listeners.csv with that column.")
        if table is None or (column not in table and not self.proficiency):
            return pd.Series(dtype=float)
        return pd.Series(table.numbers(column, optional=True), list(table.labels("listener")))
