"""The cells of an ARFF file, which is WEKA's format."""

import re

import pandas as pd

from l2bench.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_WORD = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s,{{}}%]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def quoted(text: str) -> str:
    plain = re.fullmatch(r"[\w.:-]+", text)
    return text if plain else "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def _value(word: str) -> str:
    """A bare ? is a missing value; in quotes it is a label."""
    if word[0] in "'\"" and len(word) > 1:
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])
    return "" if word == "?" else word


def arff_cells(source: str, content: str) -> pd.DataFrame:
    """Indexed by line. The weights of instances, if any have one, become a column `count`."""
    names: list[str] = []
    rows: dict[int, list[str]] = {}
    weights: dict[int, str] = {}
    in_data = False
    for line, text in enumerate(content.splitlines(), 1):
        words = [word for word in _WORD.findall(text) if word != "," and word[0] != "%"]
        if not words:
            continue
        if not in_data:
            in_data = words[0].lower() == "@data"
            if words[0].lower() == "@attribute":
                names += map(_value, words[1:2])
            continue
        if words[0] == "{":
            raise InputError(
                f"{source}, row {line}: sparse ARFF is not supported. Convert it with WEKA's "
                "filter SparseToNonSparse."
            )
        if words[-3::2] == ["{", "}"]:
            words, weights[line] = words[:-3], words[-2]
        if len(words) != len(names):
            raise InputError(
                f"{source}, row {line}: {len(words)} values for {len(names)} attributes. Put "
                "quotes around values with spaces or commas, and write ? for a missing one."
            )
        rows[line] = list(map(_value, words))
    if not in_data:
        raise InputError(f"{source} is not ARFF: it has no line @data.")
    cells = pd.DataFrame(list(rows.values()), list(rows), names)
    if weights:
        cells.insert(0, "count", [weights.get(line, "1") for line in rows], allow_duplicates=True)
    return cells
