"""One participant's steps: how they are drawn, what the page sees, and what answers mean."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from l2bench.experiment.script import Classroom, Consent, Game, Identification, Phase, Script, Test

SIDES = ("left", "right")
AGREED = "agreed"


@dataclass(frozen=True)
class Step:
    """A trial, a sound of the game, or a phase that has neither."""

    phase: str
    stimulus: str | None = None
    side_of_a: str | None = None  # which pupil says the first prototype
    first_side: str | None = None  # which pupil speaks first


def draw_plan(script: Script, condition: str, rng: Random) -> Iterator[Step]:
    for name, phase in script.phases.items():
        if isinstance(phase, Game):
            blocks = [phase.tokens(condition)]
        elif isinstance(phase, Test):
            blocks = [list(phase.stimuli)] * phase.repeats
        else:
            yield Step(name)
            continue
        for block in blocks:
            for stimulus in rng.sample(block, len(block)):
                sides = rng.choices(SIDES, k=2) if isinstance(phase, Classroom) else []
                yield Step(name, stimulus, *sides)


def for_page(step: Step, phase: Phase, sounds: Mapping[str, str]) -> dict[str, Any]:
    """Sounds go by their random addresses, and nothing tells a from b."""
    shown = {"phase": step.phase, "sound": sounds.get(step.stimulus or "")}
    if isinstance(phase, Classroom):
        spoken = phase.prototypes if step.side_of_a == "left" else phase.prototypes[::-1]
        shown |= {side: sounds[name] for side, name in zip(SIDES, spoken, strict=True)}
        shown["first"] = step.first_side
    return shown


def choices(phase: Phase) -> tuple[str | None, ...]:
    """What the page may send as the answer to a step."""
    if isinstance(phase, Classroom):
        return SIDES
    if isinstance(phase, Identification):
        return phase.options
    return (AGREED if isinstance(phase, Consent) else None,)
