"""The contents of study.toml."""

import codecs
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import tomli_w
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from l2bench.errors import InputError
from l2bench.tables.reading import read_text
from l2bench.tables.table import clean_label, clean_name

FORMAT = 1
MAX_CUES = MAX_CATEGORIES = 1000


def _no_repeats(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(names)) < len(names):
        raise ValueError("a name is listed twice")
    return names


def _as_text(value: object) -> object:
    return clean_label(value) if isinstance(value, str | int) else value


Label = Annotated[str, BeforeValidator(_as_text), Field(min_length=1)]
Name = Annotated[str, AfterValidator(clean_name)]
Options = Annotated[
    tuple[Label, ...], Field(min_length=2, max_length=MAX_CATEGORIES), AfterValidator(_no_repeats)
]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Language(Section):
    inventory: str | None = None
    tokens: int = Field(default=100, ge=1, le=1_000_000)  # drawn from the inventory, per category
    shuffle: bool = True
    spellings: dict[Label, Label] = {}


class Group(Section):
    l1: Label
    l2: Label | None = None
    answers: Literal["l1", "l2", "both"] | None = None
    exposure: float | None = Field(default=None, ge=0, le=1)
    options: Options | None = None

    @model_validator(mode="after")
    def _needs_l2(self) -> Self:
        if self.l2 is None and (self.exposure or self.answers in ("l2", "both")):
            raise ValueError("exposure and answers need an l2")
        if self.l1 == self.l2:
            raise ValueError("l1 and l2 are the same; leave l2 out for native listeners")
        return self

    @property
    def languages(self) -> tuple[str, ...]:
        return (self.l1,) if self.l2 is None else (self.l1, self.l2)

    @property
    def answer_languages(self) -> tuple[str, ...]:
        if self.answers == "both":
            return self.languages
        return (self.l1 if self.answers == "l1" else self.languages[-1],)


class Condition(Section):
    options: Options


class Config(Section):
    format: Literal[1] = 1
    name: Label
    cues: Annotated[tuple[Name, ...], Field(max_length=MAX_CUES), AfterValidator(_no_repeats)] = ()
    description: str = ""
    citation: str = ""
    licence: str = ""
    simulated: bool = False
    encoding: Annotated[str, AfterValidator(lambda name: _codec(name))] | None = None
    normalise: Name = "hz"
    units: dict[Name, str] = {}
    options: Options | None = None
    languages: dict[Label, Language] = {}
    groups: dict[Label, Group] = Field(min_length=1)
    conditions: dict[Label, Condition] = {}
    responses: dict[Label, Label] = {}
    counterparts: tuple[tuple[Label, Label], ...] = ()
    mappings: dict[Label, dict[Label, Weight]] = {}

    @property
    def spoken(self) -> list[str]:
        """The languages of the groups."""
        return list(dict.fromkeys(x for group in self.groups.values() for x in group.languages))

    def as_file(self) -> bytes:
        return tomli_w.dumps(self.model_dump(exclude_unset=True, exclude_none=True)).encode()

    def language(self, name: str) -> Language:
        return self.languages.get(name) or Language()

    def split(self, label: str) -> tuple[str | None, str]:
        """Takes "en:i" apart. A colon that follows no language, as in "a:", is part of the label."""
        language, _, rest = label.partition(":")
        return (language, rest) if rest and language in self.spoken else (None, label)

    def meaning(self, option: str) -> tuple[str | None, str]:
        """The category that a response stands for, with its language if that is given."""
        return self.split(self.responses.get(option, option))


def _codec(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError as error:
        raise ValueError(f"{name!r} is not an encoding; try one like cp1250") from error


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], settings: Mapping[str, Any], source: str) -> Model:
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, e['loc']))}: "
            + (
                "no such setting; check its spelling, and the [section] above it"
                if e["type"] == "extra_forbidden"
                else e["msg"].removeprefix("Value error, ").replace("Tuple", "List")
            )
            for e in error.errors()[:5]
        )
        raise InputError(f"{source}: {'; '.join(problems)}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        hint = 'Text needs straight quotes, as in l1 = "es".'
        if re.search("escaped|hex value", str(error), re.IGNORECASE):
            hint = "A backslash cannot stand in double quotes. Write paths with /, or in single quotes."
        raise InputError(f"{path}: {error}. {hint}") from None


def read_config(path: Path) -> Config:
    settings = {"name": path.resolve().parent.name, **read_toml(path)}
    if isinstance(version := settings.get("format"), int) and version > FORMAT:
        raise InputError(f"{path} has format {version}, which needs a newer l2bench. Upgrade it.")
    return validate(Config, settings, str(path))
