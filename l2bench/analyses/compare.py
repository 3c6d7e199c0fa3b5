"""Which learner hears like these listeners?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, get_args

import numpy as np
import pandas as pd

from l2bench.analyses.analysis import Analysis, Material
from l2bench.analyses.entries import Learners, tagged
from l2bench.errors import InputError, PluginError, listing, unknown
from l2bench.exposure.schedule import Exposure
from l2bench.learning.cohort import Cohort
from l2bench.learning.runner import Progress, Runner, one_thread
from l2bench.mapping.crossing import MappingSpec
from l2bench.plugin.registry import Plugin
from l2bench.report.comparison import COLUMNS, Comparison
from l2bench.scoring.baselines import BASELINES, baselines
from l2bench.scoring.contestant import Contestant
from l2bench.scoring.folds import Folds, make_folds
from l2bench.scoring.held_out import Performance, perform
from l2bench.seeds import derive_seed
from l2bench.statistics.anova import learner_by_group
from l2bench.statistics.likeness import Likeness, likeness_verdict
from l2bench.statistics.scoreboard import Scoreboard
from l2bench.statistics.verdict import verdict
from l2bench.study.loading import StudySource
from l2bench.study.study import Study
from l2bench.tasks.meanings import Meanings, meanings_of
from l2bench.tasks.rule import Rule
from l2bench.tasks.task import abx, identification, stimulus_rows
from l2bench.tasks.trials import Trials, trials_of


@one_thread()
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
    simulated_listeners: int = 10,
    plugins: Iterable[Plugin] = (),
    seed: int = 0,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Comparison:
    """Scores learners on held-out responses, and tests which is better and which is human-like.

    `parameters` takes settings such as {"knn.k": [3, 15]}. Several values of a setting, of
    `normalise` or of `mapping` give a row each. `margin` is in SDs of the stimuli's cues.
    """
    if rule not in get_args(Rule):
        raise unknown("response rule", rule, get_args(Rule))
    if not 0 < margin < np.inf:
        raise InputError("The margin must be above 0.")
    analysis = Analysis.start(
        "compare", learners, parameters, plugins, Runner(jobs, progress), seed, simulated_listeners
    )
    contest = _Contest(analysis, analysis.mappings(mapping), rule, margin)
    sources = [study] if isinstance(study, str) or not isinstance(study, Sequence) else study
    if not sources:
        raise InputError("Name at least one study.")
    for material in [analysis.open(source, cues, normalise) for source in sources]:
        contest.judge(material)
    tables = {name: _stack(contest.parts[name], columns) for name, columns in COLUMNS.items()}
    if tables["scores"]["baseline"].all():
        raise analysis.give_up()
    run = analysis.record(mapping=[m.name for m in contest.mappings], rule=rule, margin=margin)
    return Comparison(run=run, **tables)


def _stack(parts: Sequence[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    filled = [part for part in parts if len(part)]
    table = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
    return table.reindex(columns=[*columns, *(name for name in table if name not in columns)])


@dataclass(frozen=True)
class _Contest:
    analysis: Analysis
    mappings: Sequence[MappingSpec]
    rule: Rule
    margin: float
    parts: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))

    def judge(self, material: Material) -> None:
        study = material.languages.study
        boards = {trials.name: self._judge_group(material, trials) for trials in trials_of(study)}
        for unit in ("listener", "item"):
            scores = {
                name: board.by_unit[unit].drop(columns=list(BASELINES), errors="ignore")
                for name, board in boards.items()
                if unit in board.by_unit
            }
            effects = pd.DataFrame(map(asdict, learner_by_group(scores) if scores else []))
            self._add("anova", effects, study=study.name, measure="log_likelihood", unit=unit)

    def _add(self, table: str, rows: Any, **columns: Any) -> None:
        self.parts[table].append(pd.DataFrame(rows).assign(**columns))

    def _judge_group(self, material: Material, trials: Trials) -> Scoreboard:
        study, notes = material.languages.study, self.analysis.notes
        seed = derive_seed(self.analysis.seed, study.name, trials.name)
        folds = make_folds(trials, material.languages, seed)
        meanings = None if trials.is_abx else meanings_of(trials, material.languages, notes)
        performances, facts = {}, {}
        for name, performance, fact in self._performances(material, folds, meanings, seed):
            performances[name], facts[name] = performance, fact
        board = Scoreboard(folds, performances | baselines(study, folds, meanings), seed)
        if board.bounds.doubt:
            notes.append(f"{trials.name}: 'explained' is left empty, as {board.bounds.doubt}.")
        if not trials.is_abx and not trials.declared:
            notes.append(
                f"{trials.name}: the options are taken to be the labels used ({listing(trials.options)})."
            )

        where = {"study": study.name, "group": trials.name}
        if likeness := self._likeness(study, folds):
            for name, performance in performances.items():
                cells = likeness.cells(performance.probabilities)
                facts[name]["likeness"] = likeness_verdict(cells)
                self._add("likeness", cells, learner=name, **where)
        scores = [row | facts.get(row["learner"], {}) for row in board.scores()]
        contrasts = board.contrasts()
        winner, sentence = verdict(scores, contrasts)
        self._add("scores", scores, simulated=study.config.simulated, **where)
        self._add("contrasts", contrasts, **where)
        self._add("verdicts", [{"winner": winner, "verdict": sentence}], **where)
        self._add("parameters", board.parameters(), **where)
        self._add("predictions", board.predictions(), **where)
        for unit, table in board.by_unit.items():
            long = table.rename_axis("id").melt(
                var_name="learner", value_name="log_likelihood", ignore_index=False
            )
            self._add("units", long.reset_index(), unit=unit, **where)
        record = next(record for record in self.analysis.studies if record["name"] == study.name)
        record["groups"][trials.name] = {
            **trials.group.model_dump(include={"l1", "l2", "exposure"}),
            "task": "ABX" if trials.is_abx else "identification",
            "held_out": list(folds.held_out),
            "winner": winner,
            "verdict": sentence,
        }
        return board

    def _performances(
        self, material: Material, folds: Folds, meanings: Meanings | None, seed: int
    ) -> Iterator[tuple[str, Performance, dict[str, Any]]]:
        analysis, trials, study = self.analysis, folds.trials, material.languages.study
        mapped = meanings is not None and trials.group.l2 is not None
        mappings = self.mappings if mapped else self.mappings[:1]
        exposures: dict[str, Exposure] = {}
        for entry in analysis.entries:
            spaces = material.spaces(entry.learner.takes)
            if not spaces:
                analysis.failures.append(
                    f"The learner {entry.name} takes {entry.learner.takes}, which {study.name} lacks."
                )
            for normalise, space in spaces.items():
                shared = derive_seed(analysis.seed, study.name)  # all learners hear the same tokens
                exposure = exposures.setdefault(
                    normalise,
                    Exposure(material.languages, space, trials.group, shared, folds.membership),
                )
                task = (
                    identification(trials, exposure, meanings)
                    if meanings
                    else abx(trials, exposure)
                )
                tags = [*entry.tags, *[normalise] * (len(spaces) > 1)]
                cohort = Cohort(
                    f"{study.name}, {trials.name}: {tagged(entry.learner.name, tags)}",
                    entry.learner,
                    exposure,
                    exposure.shares,
                    task.question,
                    analysis.simulated_listeners,
                    seed,
                    analysis.runner,
                )
                for mapping in mappings:
                    try:
                        performance = perform(
                            Contestant(cohort, task, folds, meanings, mapping, self.rule)
                        )
                    except PluginError as error:
                        analysis.failures.append(str(error))
                        continue
                    facts: dict[str, Any] = {
                        "normalise": normalise or None,
                        "mapping": mapping.name if mapped else None,
                    }
                    if trials.group.exposure is not None and trials.group.l2:
                        facts["exposure"] = trials.group.exposure
                    name = tagged(
                        entry.learner.name, [*tags, *[mapping.name] * (len(mappings) > 1)]
                    )
                    yield name, performance, facts

    def _likeness(self, study: Study, folds: Folds) -> Likeness | None:
        """It needs listeners, and stimuli whose own cues are known."""
        trials = folds.trials
        if trials.is_abx or "listener" not in trials.units:
            return None
        rows, sizes = stimulus_rows(study, trials.items["stimulus"])
        if sizes.max() > 1:
            return None
        return Likeness(
            trials, study.stimuli[study.cues].iloc[rows], folds.of_listener, self.margin
        )
