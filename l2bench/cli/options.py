"""The options that several commands share."""

from ast import literal_eval
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from l2bench.errors import InputError


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"
    latex = "latex"


class Rule(StrEnum):
    fitted = "fitted"
    matching = "matching"
    best_guess = "best-guess"


Learners = Annotated[
    str, Option("--learners", metavar="A,B", help="Learners, or paths like package.module:Class.")
]
Studies = Annotated[
    list[str] | None,
    Option(
        "--study",
        metavar="NAME|FOLDER|FILE",
        help="A study; may be repeated. [default: cutler2004]",
    ),
]
Cues = Annotated[
    str | None, Option("--cues", metavar="f1,f2", help="Cue columns, in place of the study's.")
]
Normalise = Annotated[
    str | None,
    Option(
        "--normalise",
        "--normalize",
        metavar="A,B",
        help="hz, log, mel, bark, erb, lobanov, nearey, nearey-formant or centre, in place of the study's.",
    ),
]
Mappings = Annotated[
    str,
    Option(
        "--mapping",
        metavar="A,B",
        help="From L1 categories to L2 labels: acoustic, counterpart or table. "
        "Add :before to map before the choice.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="knn.k=3,15",
        help="A learner's parameter; each value gets a row. May be repeated.",
    ),
]
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE.py", help="A plugin file; may be repeated.")
]
ResponseRule = Annotated[
    Rule, Option("--rule", help="Fit the sharpness, match probabilities, or take the best guess.")
]
Simulated = Annotated[
    int,
    Option(
        "--simulated-listeners",
        metavar="N",
        help="How many are averaged where chance plays a part.",
    ),
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The seed of the run.")]
Jobs = Annotated[int, Option("--jobs", metavar="N", help="Worker processes; -1 for every core.")]
Formats = Annotated[Format, Option("--format", help="What is printed.")]
Detail = Annotated[bool, Option("--detail", help="Show every table.")]
Out = Annotated[Path | None, Option("--out", metavar="FOLDER", help="Also save the results there.")]


def parse_settings(settings: list[str] | None) -> dict[str, list[Any]]:
    parsed: dict[str, list[Any]] = {}
    for setting in settings or []:
        key, _, values = setting.partition("=")
        if "." not in key or not values.strip():
            raise InputError(f"Cannot read --set {setting}. Write it like --set knn.k=3,15.")
        parsed.setdefault(key.strip(), []).extend(_values(values))
    return parsed


def _values(text: str) -> list[Any]:
    try:
        return list(literal_eval(f"[{text}]"))
    except (ValueError, SyntaxError):
        if "," in text:
            return [value for part in text.split(",") for value in _values(part)]
        word = text.strip()
        return [{"true": True, "false": False, "none": None}.get(word, word)]
