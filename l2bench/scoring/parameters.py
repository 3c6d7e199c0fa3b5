"""The continuous parameters of a listener that are fitted to responses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from l2bench.arrays import Floats
from l2bench.learning.spec import LearnerSpec
from l2bench.scoring.fitter import Parameter
from l2bench.scoring.folds import Folds
from l2bench.tasks.meanings import Meanings

MAX_FITTED = 16
STIMULI_EACH = 5  # that a parameter needs, where it must carry over to held-out stimuli
Tuned = tuple[float, ...]  # the values of the learner's own parameters


def sharpness(distances: Floats | None) -> Parameter:
    """Distances come in any unit, so their sharpness is sought around their typical size."""
    unit = 1.0
    if distances is not None and (gaps := distances[np.isfinite(distances) & (distances < 0)]).size:
        unit = -1 / float(gaps.mean())
    return Parameter(
        "sharpness", 1e-4 * unit, 1e3 * unit, unit, tuple(unit * 2.0 ** np.arange(-7, 6))
    )


@dataclass(frozen=True)
class ListenerParameters:
    own: Mapping[str, Sequence[Parameter]]  # by the learner's attribute
    per_cue: frozenset[str]
    biases: Sequence[Parameter]
    bias_of_option: Floats  # options x biases

    @classmethod
    def of(
        cls,
        learner: LearnerSpec,
        cues: Sequence[str],
        folds: Folds,
        meanings: Meanings | None,
        taken: int,
    ) -> "ListenerParameters":
        """A bias for each response if the learner asks for one, and its tunables in the order
        declared. Any for which there is no room stays at its default."""
        trials = folds.trials
        biases, columns = [], np.zeros((len(trials.options), 0))
        # Where whole stimuli are held out, the other stimuli's biases would mislead.
        wanted = getattr(learner.example, "response_bias", False) and folds.of_listener.any()
        if wanted and meanings and len(trials.options) <= MAX_FITTED // 2 + 1:
            biases = [Parameter(f"bias_{option}", -20, 20, 0) for option in trials.options[1:]]
            columns = np.eye(len(trials.options))[:, 1:]
        elif meanings and len({language for language, _ in meanings.targets}) > 1:
            is_l2 = [language == trials.group.l2 for language, _ in meanings.targets]
            biases = [Parameter("language_bias", -10, 10, 0)]
            columns = meanings.buttons @ np.c_[is_l2]
        own, room = {}, MAX_FITTED - taken - len(biases)
        if folds.of_item.any():
            room = min(room, len(trials.units["item"].names) // STIMULI_EACH)
        for name, (low, high, start, per_cue, in_training, in_abx) in learner.tunable.items():
            names = [f"{name}_{cue}" for cue in cues] if per_cue else [name]
            matters = (len(trials.training) or not in_training) and (trials.is_abx or not in_abx)
            if 0 < len(names) <= room and matters:
                own[name], room = [Parameter(x, low, high, start) for x in names], room - len(names)
        return cls(
            own, frozenset(k for k, t in learner.tunable.items() if t.per_cue), biases, columns
        )

    @property
    def all(self) -> list[Parameter]:
        return [*(parameter for group in self.own.values() for parameter in group), *self.biases]

    def tuned(self, values: Mapping[str, float]) -> Tuned:
        return tuple(values[parameter.name] for group in self.own.values() for parameter in group)

    def settings(self, tuned: Tuned) -> dict[str, Any]:
        values = iter(tuned)
        arrays = {name: np.array([next(values) for _ in group]) for name, group in self.own.items()}
        return {
            name: array if name in self.per_cue else float(array[0])
            for name, array in arrays.items()
        }

    def bias(self, values: Mapping[str, float]) -> Floats | None:
        return (
            self.bias_of_option @ np.array([values[p.name] for p in self.biases])
            if self.biases
            else None
        )
