"""What participants go through: the phases, and the words around them."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from l2bench.experiment.words import Text, Words
from l2bench.report.formats import printable
from l2bench.study.config import Label, Options, Section

MAX_TRIALS = 10_000  # of one participant
ONLY_GROUP = "listeners"


def exportable(label: str) -> str:
    """The export would have to alter such a label, and it would then match nothing."""
    if label[0] in "=+-@" and len(label) > 1:
        raise ValueError(f"a spreadsheet would run {label!r} as a formula; start it otherwise")
    if "|" in label or label != printable(label):
        raise ValueError(f"{label!r} has a | or a control character; remove it")
    return label


def as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Id = Annotated[Label, Field(max_length=200), AfterValidator(exportable)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(as_list), Field(min_length=1)]
Count = Annotated[int, Field(ge=0, le=MAX_TRIALS)]


class Consent(Section):
    task: Literal["consent"]
    title: Text = "Before you start"
    text: Text


class SoundCheck(Section):
    task: Literal["sound-check"]
    title: Text = "Sound check"
    text: Text = "Put on headphones and set a comfortable volume. Then play the beeps and count."


class Test(Section):
    stimuli: Ids
    repeats: Count = Field(default=1, ge=1)
    pause: int = Field(default=500, ge=0, le=10_000)  # ms before each sound


class Classroom(Test):
    task: Literal["classroom"]
    title: Text = "In the classroom"
    text: Text = "The teacher says a sound, and two pupils imitate it. Pick who does it better."
    prototypes: tuple[Id, Id]


class Identification(Test):
    task: Literal["identification"]
    title: Text = "Which sound?"
    text: Text = "You will hear one sound at a time. Pick the button that fits it best."
    options: Annotated[Options, AfterValidator(lambda labels: tuple(map(exportable, labels)))]


class Game(Section):
    task: Literal["game"]
    title: Text = "Break the wall"
    text: Text = (
        "Keep the ball in the air, break the bricks and catch the stars. Move the bat with the "
        "mouse, a finger or the arrow keys. Listen: each hit of the bat plays a sound."
    )
    stimuli: Ids
    # How often each stimulus plays, per condition. A plain list is under "", and serves all.
    frequencies: Annotated[
        dict[Id | Literal[""], tuple[Count, ...]],
        BeforeValidator(lambda given: {"": given} if isinstance(given, list) else given),
    ] = Field(default={}, max_length=100)
    levels: int = Field(default=4, ge=1, le=20)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if "" in self.frequencies and len(self.frequencies) > 1:
            raise ValueError("a condition under frequencies has no name; give it one")
        return self

    @property
    def conditions(self) -> list[str]:
        return [name for name in self.frequencies if name]

    def tokens(self, condition: str) -> list[str]:
        return [name for name, count in self.counts(condition) for _ in range(count)]

    def counts(self, condition: str) -> list[tuple[str, int]]:
        counts = self.frequencies.get(condition, self.frequencies.get("", [1] * len(self.stimuli)))
        return list(zip(self.stimuli, counts, strict=True))


Phase = Annotated[
    Consent | SoundCheck | Classroom | Identification | Game, Field(discriminator="task")
]


class Script(Section):
    """Stored in the database, with the ids of single stimuli in place of the names of sets."""

    title: Text = "A listening game"
    words: Words = Words()
    phases: dict[Id, Phase] = Field(min_length=1, max_length=100)

    @property
    def conditions(self) -> list[str]:
        games = (phase for phase in self.phases.values() if isinstance(phase, Game))
        return list(dict.fromkeys(c for game in games for c in game.conditions)) or [ONLY_GROUP]
