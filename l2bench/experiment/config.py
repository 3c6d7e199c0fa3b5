"""The contents of an experiment's TOML file."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from l2bench.cues.scales import METHODS
from l2bench.experiment.script import Id, Ids, Script, as_list
from l2bench.study.config import Group, Section

MAX_STIMULI = 5000
Positive = Annotated[float, Field(gt=0, le=100_000)]


class Steps(Section):
    start: Positive = Field(alias="from")
    to: Positive
    steps: int = Field(ge=2, le=MAX_STIMULI)
    scale: Literal["linear", "log", "mel", "bark", "erb"] = "linear"

    def values(self) -> list[float]:
        forward = np.asarray if self.scale == "linear" else METHODS[self.scale].scale
        assert forward
        fine = np.linspace(min(self.start, self.to), max(self.start, self.to), 10_001)
        first, last = forward(np.array([self.start, self.to]))
        values = np.interp(np.linspace(first, last, self.steps), forward(fine), fine)
        return list(values.round(2).tolist())


def _spell_out(value: object) -> object:
    return Steps.model_validate(value).values() if isinstance(value, dict) else as_list(value)


Values = Annotated[
    tuple[Positive, ...], BeforeValidator(_spell_out), Field(min_length=1, max_length=MAX_STIMULI)
]


class StimulusSet(Section):
    table: str | None = None
    f1: Values | None = None
    f2: Values | None = None
    duration: Values | None = None
    f0: Values | None = None
    category: Ids | None = None
    grid: bool = False
    gap: float = Field(default=0, ge=0)  # a grid keeps the vowels with F2 > F1 + gap

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.table is not None and self.model_fields_set != {"table"}:
            raise ValueError("a set with a table takes no other setting; make them its columns")
        if self.table is None and not (self.f1 and self.f2 and self.duration):
            raise ValueError("give f1, f2 and duration, or a table")
        if self.gap and not self.grid:
            raise ValueError("gap needs grid = true")
        return self


class Settings(Script):
    format: Literal[1] = 1
    listeners: Group
    stimuli: dict[Id, StimulusSet] = Field(min_length=1)
    exposure: str | None = None
    talkers: str | None = None
    study: dict[str, Any] = Field(default={})  # goes into study.toml
