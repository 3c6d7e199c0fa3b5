"""Which learner hears like these listeners?"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Unpack, get_args

import numpy as np
import pandas as pd

from l2bench.analyses.analysis import Analysis, stack
from l2bench.analyses.arena import Arena
from l2bench.analyses.entries import Learners
from l2bench.analyses.material import Material
from l2bench.analyses.run import RunOptions
from l2bench.errors import InputError, unknown
from l2bench.mapping.crossing import MappingSpec
from l2bench.report.comparison import Comparison
from l2bench.report.score_sheets import COLUMNS
from l2bench.scoring.baselines import baselines, intended_options
from l2bench.statistics.anova import learner_by_group
from l2bench.statistics.boundaries import boundaries
from l2bench.statistics.likeness import Likeness, likeness_verdict
from l2bench.statistics.scoreboard import Row, Scoreboard
from l2bench.statistics.verdict import verdict
from l2bench.study.loading import StudySource
from l2bench.study.study import Study
from l2bench.tasks.rule import Rule
from l2bench.tasks.shares import shares
from l2bench.tasks.task import stimulus_rows
from l2bench.tasks.trials import Trials, UnitKind


def compare(
    study: StudySource | Sequence[StudySource] = "cutler2004",
    learners: Learners = ("ot", "nb", "knn"),
    *,
    cues: str | Sequence[str] | None = None,
    normalise: str | Sequence[str] | None = None,
    mapping: str | Sequence[str] = "acoustic",
    parameters: Mapping[str, Any] | None = None,
    rule: Rule = "fitted",
    margin: float = 0.2,
    **options: Unpack[RunOptions],
) -> Comparison:
    """Scores learners on held-out responses, and tests which is better and which is human-like.

    `parameters` takes settings such as {"knn.k": [3, 15]}. Several values of a setting, of
    `normalise` or of `mapping` give a row each. `margin` is in SDs of the stimuli's cues.
    "all" stands for every available study of real listeners, or every learner that applies.
    """
    if rule not in get_args(Rule):
        raise unknown("response rule", rule, get_args(Rule))
    if not 0 < margin < np.inf:
        raise InputError("The margin must be above 0.")
    sources = [study] if isinstance(study, str) or not isinstance(study, Sequence) else study
    if not sources:
        raise InputError("Name at least one study.")
    with Analysis.start("compare", learners, parameters, options) as analysis:
        contest = _Contest(analysis, analysis.mappings(mapping), rule, margin)
        for material in analysis.open_each(sources, cues, normalise):
            contest.judge(material)
    tables = {name: stack(contest.parts[name], columns) for name, columns in COLUMNS.items()}
    if tables["scores"]["baseline"].all():
        raise analysis.give_up()
    run = analysis.record(mapping=[m.name for m in contest.mappings], rule=rule, margin=margin)
    return Comparison(run=run, **tables)


@dataclass(frozen=True)
class _Contest:
    analysis: Analysis
    mappings: Sequence[MappingSpec]
    rule: Rule
    margin: float
    parts: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))

    def _add(self, table: str, rows: Any, **columns: Any) -> None:
        if len(rows):
            self.parts[table].append(pd.DataFrame(rows).assign(**columns))

    def judge(self, material: Material) -> None:
        study = material.languages.study
        if not len(study.responses):
            raise InputError(f"{study.name} has no responses.csv to score. Add it, or use develop.")
        boards: dict[str, dict[str, Scoreboard]] = {}  # by group and phase, "" for all phases
        for arena in Arena.each(self.analysis, material):
            trials = arena.trials
            found = list(arena.performances(self.mappings, self.rule))
            performances = {name: performance for name, performance, _ in found}
            board = Scoreboard.of(
                arena.folds,
                performances | baselines(study, arena.folds, arena.meanings),
                arena.seed,
            )
            self._add("parameters", board.parameters(), study=study.name, group=trials.name)
            predicted = shares(study, trials, {k: board.expected(k) for k in board.performances})
            self._add("predictions", predicted)
            if _is_continuum(study, trials) and found:
                own_rows = predicted[predicted["learner"].isin(performances)]
                self._add("boundaries", boundaries(own_rows, study.cues[0]))
            for group, title in trials.titles.items():
                own = trials.items["group"] == group
                phases = list(trials.items["phase"][own].unique())
                boards[title] = {"": board.only(own)}
                if len(phases) > 1:
                    boards[title] |= {
                        x or "none": board.only(own & (trials.items["phase"] == x))
                        for x in _in_order(study, phases)
                    }
                self._judge_group(
                    arena, title, boards[title], {name: facts for name, _, facts in found}
                )
        for unit in get_args(UnitKind):
            if scores := _anova_scores(boards, unit):
                effects = [asdict(effect) for effect in learner_by_group(scores)]
                self._add("anova", effects, study=study.name, measure="log_likelihood", unit=unit)

    def _judge_group(
        self, arena: Arena, name: str, boards: Mapping[str, Scoreboard], facts: Mapping[str, Row]
    ) -> None:
        study, whole = arena.material.languages.study, boards[""]
        where = {"study": study.name, "group": name}
        if whole.bounds.doubt:
            self.analysis.notes.append(
                f"{study.name}, {name}: 'explained' is left empty, as {whole.bounds.doubt}."
            )
        alike = {}
        if likeness := self._likeness(study, whole):
            for learner in whole.learners:
                cells = likeness.cells(whole.performances[learner].probabilities)
                alike[learner] = {"likeness": likeness_verdict(cells)}
                self._add("likeness", cells, learner=learner, **where)
        right = intended_options(study, arena.trials, None) if arena.trials.is_abx else None
        scores = {}
        for phase, board in boards.items():
            extras = [
                facts,
                {} if phase else alike,
                {} if right is None else board.discrimination(right),
            ]
            scores[phase] = [
                row | {k: v for extra in extras for k, v in extra.get(row["learner"], {}).items()}
                for row in board.scores()
            ]
            self._add(
                "scores",
                scores[phase],
                phase=phase or None,
                simulated=study.config.simulated,
                **where,
            )
            for unit, table in board.by_unit.items():
                long = table.rename_axis("id").melt(
                    var_name="learner", value_name="log_likelihood", ignore_index=False
                )
                self._add("units", long.reset_index(), phase=phase or None, unit=unit, **where)
        contrasts = whole.contrasts()
        winner, sentence = verdict(scores[""], contrasts)
        self._add("contrasts", contrasts, **where)
        self._add("verdicts", [{"winner": winner, "verdict": sentence}], **where)
        self.analysis.describe_group(
            study.name,
            name,
            arena.trials.group,
            task="ABX" if arena.trials.is_abx else "identification",
            trained=bool(len(arena.trials.training)),
            held_out=list(arena.folds.held_out),
            winner=winner,
            verdict=sentence,
        )

    def _likeness(self, study: Study, board: Scoreboard) -> Likeness | None:
        """It needs listeners, and stimuli whose own cues are known."""
        trials = board.folds.trials
        if trials.is_abx or "listener" not in trials.units:
            return None
        rows, sizes = stimulus_rows(study, trials.items["stimulus"])
        if sizes.max() > 1:
            return None
        return Likeness(
            trials, study.stimuli[study.cues].iloc[rows], board.folds.of_listener, self.margin
        )


def _is_continuum(study: Study, trials: Trials) -> bool:
    plain = not (trials.is_abx or study.has_stand_ins)
    return plain and len(study.cues) == 1 and len(trials.options) == 2


def _in_order(study: Study, phases: Sequence[str]) -> list[str]:
    return [phase for phase in study.responses["phase"].unique() if phase in phases]


def _anova_scores(
    boards: Mapping[str, Mapping[str, Scoreboard]], unit: UnitKind
) -> dict[str, pd.DataFrame]:
    """Each group's units x learners; x phases as well, if all groups have units with every phase."""

    def scores(board: Scoreboard) -> pd.DataFrame:
        return board.by_unit[unit][board.learners] if unit in board.by_unit else pd.DataFrame()

    whole = {group: scores(own[""]) for group, own in boards.items() if unit in own[""].by_unit}
    phases = {frozenset(boards[group]) - {""} for group in whole}
    if len(phases) != 1 or not (shared := sorted(phases.pop())):
        return whole
    by_phase = {
        group: pd.concat({x: scores(boards[group][x]) for x in shared}, axis=1)
        .swaplevel(axis=1)
        .reindex(columns=pd.MultiIndex.from_product([list(table.columns), shared]))
        .dropna()
        for group, table in whole.items()
    }
    return by_phase if all(len(table) > 1 for table in by_phase.values()) else whole
