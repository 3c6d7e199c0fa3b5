"""Gives each phase its stimuli, and checks that the phases fit together."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from l2bench.errors import InputError, listing, unknown
from l2bench.experiment.script import MAX_TRIALS, Classroom, Game, Phase, Script, Test
from l2bench.study.responses import TRAINING

Names = Mapping[str, Sequence[str]]


def cast(script: Script, names: Names, source: Path) -> Script:
    """`names` has the ids of the stimuli that each name stands for."""
    phases, trials = {}, 0
    for name, phase in script.phases.items():
        try:
            phase = phases[name] = _fill(phase, names)
            if isinstance(phase, Game):
                trials += _check_game(phase, script.conditions)
            if isinstance(phase, Test):
                trials += len(phase.stimuli) * phase.repeats
                if name.lower() == TRAINING:
                    raise InputError("in a study that name marks the game's sounds. Rename it.")
            if trials > MAX_TRIALS:
                raise InputError(f"this passes the limit of {MAX_TRIALS:,} trials. Use fewer.")
        except InputError as error:
            raise InputError(f"{source}: phases.{name}: {error}") from None
    if not any(isinstance(phase, Test) for phase in phases.values()):
        raise InputError(f"{source} has no test. Add a classroom or identification phase.")
    return Script(title=script.title, words=script.words, phases=phases)


def _fill(phase: Phase, names: Names) -> Phase:
    if not isinstance(phase, Test | Game):
        return phase
    if isinstance(phase, Classroom):
        a, b = (_ids([name], names) for name in phase.prototypes)
        if len(a) > 1 or len(b) > 1 or a == b:
            raise InputError(f"prototypes needs two single stimuli, not {listing(a + b)}.")
        phase = phase.model_copy(update={"prototypes": a + b})
    return phase.model_copy(update={"stimuli": _ids(phase.stimuli, names)})


def _ids(wanted: Sequence[str], names: Names) -> tuple[str, ...]:
    ids: list[str] = []
    for name in wanted:
        if name not in names:
            raise unknown("stimulus or set", name, names)
        ids += names[name]
        if len(ids) > MAX_TRIALS:
            raise InputError(f"it is over the limit of {MAX_TRIALS:,} trials. Use fewer stimuli.")
    return tuple(ids)


def _check_game(game: Game, conditions: Sequence[str]) -> int:
    """Returns the number of sounds in its longest condition."""
    if game.conditions and (missing := set(conditions) - set(game.conditions)):
        raise InputError(f"frequencies lacks {listing(sorted(missing))}, which another game has.")
    for counts in game.frequencies.values():
        if len(counts) != len(game.stimuli):
            raise InputError(
                f"frequencies has {len(counts)} numbers for {len(game.stimuli)} stimuli. "
                "Give one for each."
            )
    return max(map(sum, game.frequencies.values()), default=len(game.stimuli))
