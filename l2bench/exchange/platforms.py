"""Finds the trials among all that an experiment program logs."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from l2bench.errors import InputError, listing
from l2bench.exchange.columns import AUDIO_SUFFIX, adopt, assigned, emptied, filled, renamed, text
from l2bench.exchange.request import Request
from l2bench.tables.table import Table, clean_label

NO_TRIAL = "not a trial"


@dataclass(frozen=True)
class Platform:
    name: str
    wrote: Callable[[Table], bool]
    trials: Callable[[Table, Request], Table]


def _without(table: Table, nothing: list[str], request: Request) -> Table:
    """Empties the program's words for nothing, unless one is the name of a button."""
    return emptied(table, set(nothing) - {*request.codes, *request.options}, table.frame.columns)


def _with_sound_files(table: Table, request: Request) -> Table:
    """The stimulus is the column of sound files, unless it has been named."""
    if "stimulus" in table or request.names("stimulus"):
        return table
    names = {column: text(table, column) for column in table.frame.columns}
    sounds = [c for c, cells in names.items() if any(map(AUDIO_SUFFIX.search, cells.unique()))]
    return adopt(table, "stimulus", [c for c in sounds if c != "response"] or None)


def _note_parts(table: Table, parts: "pd.Series[str]", request: Request, remedy: str) -> None:
    used = sorted(parts[filled(table, "stimulus") & filled(table, "response")].unique())
    if len(used) > 1:
        request.account.notes.append(
            f"The trials come from several parts ({listing(used)}). If one is practice, leave it "
            f"out, as in {remedy}."
        )


def _psychopy(table: Table, request: Request) -> Table:
    table = _with_sound_files(_without(table, ["None", "[]"], request), request)
    if not request.names("response"):
        heard = table.where(filled(table, "stimulus")) if "stimulus" in table else table
        inputs = [c for c in table.frame.columns if c.endswith((".keys", ".clicked_name"))]
        table = adopt(table, "response", [c for c in inputs if filled(heard, c).any()])
    if "response" in table:
        said = text(table, "response").str.replace(r"""^\[['"]([^'"]*)['"]\]$""", r"\1", regex=True)
        problem = "{} holds several responses. Let the component store one, or --skip such rows"
        table.check(said.str.match(r"""\[['"]""") & filled(table, "stimulus"), "response", problem)
        table = assigned(table, response=said)
    loops = text(table, "")
    for column in table.frame.columns:
        if column.endswith(".thisn"):
            loops = loops.mask(filled(table, column), loops + " " + column.removesuffix(".thisn"))
    _note_parts(table, loops.str.strip(), request, '--skip "practice.thisN=*"')
    return table


def _jspsych(table: Table, request: Request) -> Table:
    """Up to version 6.2 the response was called `button_pressed` or `key_press`."""
    account = request.account
    table = _without(table, ["null", "undefined"], request)
    if not request.names("stimulus") and "trial_type" not in map(str.lower, request.only):
        table = account.skip(table, ~text(table, "trial_type").str.match("audio|video"), NO_TRIAL)
    if not request.names("response"):
        table = adopt(table, "response", ["button_pressed", "key_press"])
    answered = filled(table, "stimulus") & filled(table, "response")
    kinds = sorted(text(table, "trial_type")[answered].unique())
    if len(kinds) > 1:
        raise InputError(
            f"{table.source} has responses of several trial types ({listing(kinds)}). Choose, as "
            f"in --only trial_type={kinds[0]}."
        )
    said = text(table, "response").where(answered, "").str.removesuffix(".0")  # if pandas saved it
    if not (kinds and "button" in kinds[0] and said.str.fullmatch(r"\d*").all()):
        return table
    if table.spelled["response"].lower() not in ("response", "button_pressed"):
        return table
    if filled(table, "choices").any():
        return _chosen_buttons(table, said)
    if "0" not in request.codes:
        raise InputError(
            f"{table.source}: jsPsych saves the place of a button, counted from 0. Give the labels "
            "in the order of the buttons, as in --code 0=ship,1=sheep."
        )
    return assigned(table, response=said)


def _chosen_buttons(table: Table, places: "pd.Series[str]") -> Table:
    """Each trial's own buttons, which may have been shuffled."""
    responses, options = [], []
    for row, (place, cell) in enumerate(zip(places, text(table, "choices"), strict=True)):
        try:
            buttons = (
                [clean_label(re.sub("<.+?>", "", str(b))) for b in json.loads(cell)]
                if place
                else []
            )
            responses.append(place and buttons[int(place)])
        except (ValueError, TypeError, IndexError):
            problem = f"{{}} is not a list with a button {place}. Save the choices of every trial"
            table.check(pd.RangeIndex(len(table)) == row, "choices", problem)
        options.append("|".join(sorted(buttons)))
    return assigned(table, response=responses, options=options)


def _gorilla(table: Table, request: Request) -> Table:
    """The first Task Builder has zones, and the second has response types."""
    account = request.account
    for column in table.frame.columns:
        table = renamed(table, column, column.removeprefix("spreadsheet: "))
    table = renamed(table, "participant private id", "listener")
    kind, zone = text(table, "response type").str.lower(), text(table, "zone type")
    late = (kind == "timedout") | (text(table, "timed out") == "1")
    answered = (kind == "response") | zone.str.startswith("response_")
    table = assigned(table, response=text(table, "response").mask(late, ""))
    table = _with_sound_files(account.skip(table, ~(answered | late), NO_TRIAL), request)
    _note_parts(table, text(table, "display"), request, "--skip display=practice")
    if "trial number" not in table:
        return table
    trial = ["listener", "stimulus", "tree node key", "repeat key", "display", "trial number"]
    screen = ["screen name", "screen number", "screen", "zone type", "component name"]
    keys = pd.DataFrame({column: text(table, column) for column in (*trial, *screen)})
    keys = keys[filled(table, "response") & filled(table, "stimulus")]
    again = keys.duplicated()
    if (elsewhere := keys.duplicated(trial) & ~again).any():
        column = next(c for c in screen if keys[c].nunique() > 1)
        raise InputError(
            f"{table.source}, row {keys.index[elsewhere][0]}: the trial has responses to several "
            f'questions. Choose, as in --only "{table.spelled[column]}={keys[column].iloc[0]}".'
        )
    return account.skip(table, table.frame.index.isin(keys.index[again]), "a later attempt")


def _is_gorilla(table: Table) -> bool:
    return "participant private id" in table and ("zone type" in table or "response type" in table)


def _is_jspsych(table: Table) -> bool:
    plugins = text(table, "trial_type").str.fullmatch(r"[\w-]+-response|preload|instructions")
    return bool(plugins.any()) or ("trial_type" in table and "time_elapsed" in table)


def _is_psychopy(table: Table) -> bool:
    return any(
        c in ("psychopyversion", "expname") or c.endswith(".thisn") for c in table.frame.columns
    )


PLATFORMS = (
    Platform("Gorilla", _is_gorilla, _gorilla),
    Platform("jsPsych", _is_jspsych, _jspsych),
    Platform("PsychoPy", _is_psychopy, _psychopy),
)
# By which their header rows are found.
COLUMNS = ("zone type", "response type", "trial_type", "psychopyversion", "expname")


def platform_of(table: Table) -> Platform | None:
    return next((platform for platform in PLATFORMS if platform.wrote(table)), None)
