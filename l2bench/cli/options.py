"""The options that several commands share."""

from ast import literal_eval
from collections.abc import Callable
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
    str,
    Option("--learners", metavar="A,B", help="Learners, paths like package.module:Class, or all."),
]
Studies = Annotated[
    list[str] | None,
    Option(
        "--study",
        metavar="NAME|FOLDER|FILE",
        help="A study, or all; may be repeated. [default: cutler2004]",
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
        help="From L1 categories to L2 labels: acoustic, counterpart, table, fitted, "
        "fitted-duration or uniform. Add :before to map before the choice.",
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
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
]
Cached = Annotated[
    bool, Option("--cache/--no-cache", help="Keep finished jobs, and use those kept.")
]
Study = Annotated[str | None, Option("--study", metavar="NAME|FOLDER|FILE", help="A study.")]
L1 = Annotated[
    str | None,
    Option(
        "--l1",
        metavar="NAME|FILE",
        help="The first language: an inventory, or a table of formants.",
    ),
]
L2 = Annotated[str | None, Option("--l2", metavar="NAME|FILE", help="The second language.")]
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


def parse_numbers(text: str, option: str, kind: Callable[[str], Any]) -> list[Any]:
    try:
        return [kind(part) for part in text.split(",")]
    except ValueError:
        raise InputError(
            f"Cannot read {option} {text}. Separate the numbers with commas."
        ) from None


def _values(text: str) -> list[Any]:
    try:
        return list(literal_eval(f"[{text}]"))
    except (ValueError, SyntaxError):
        if "," in text:
            return [value for part in text.split(",") for value in _values(part)]
        word = text.strip()
        return [{"true": True, "false": False, "none": None}.get(word, word)]
