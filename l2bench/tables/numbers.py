"""Numbers as people type them: decimal points or commas, with or without thousands marks."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from l2bench.arrays import Floats

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", ".", "-", "--undefined--"}
_SPACING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
# 1,234 and 1.234 can be read both ways.
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_PLAIN = re.compile(r"-?[0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?")
_STYLES = {
    ".": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?([eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?"),
}


class BadNumber(ValueError):
    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


def _tidy(text: str) -> str:
    return _SPACING.sub("", text.strip().replace("−", "-"))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some of these texts can only be read with."""
    marks = set()
    for text in map(_tidy, texts):
        fits = [mark for mark, style in _STYLES.items() if style.fullmatch(text)]
        if len(fits) == 1 and len(text) > 1:
            marks.add(fits[0])
    return marks


def parse_numbers(texts: list[str], table_marks: Callable[[], set[str]]) -> Floats:
    """One column's distinct texts as numbers, with NaN for the spellings of "missing".

    A value that can be read both ways follows its column or else its table.
    """
    if all(map(_PLAIN.fullmatch, texts)):
        return np.array(texts, np.float64)
    texts = [_tidy(text) for text in texts]
    unclear = [i for i, text in enumerate(texts) if _EITHER.fullmatch(text)]
    marks = (decimal_marks(texts) or table_marks()) if unclear else set()
    if unclear and len(marks) != 1:
        text = texts[unclear[0]]
        hundreds = any(t.isdigit() and len(t) == 3 for t in texts)
        if "," in text or (hundreds and all(len(texts[i]) <= 6 for i in unclear)):
            raise BadNumber(
                unclear[0],
                f"{text!r} may be {text.replace(',', '.')} or {re.sub('[.,]', '', text)}. "
                "Save the numbers without thousands marks, and with a decimal point",
            )
    order = ",." if marks == {","} else ".,"
    values = np.full(len(texts), np.nan)
    for i, text in enumerate(texts):
        if text.lower() not in MISSING:
            mark = next((m for m in order if _STYLES[m].fullmatch(text)), ".")
            grouped = "," if mark == "." else "."
            plain = text.replace(grouped, "") if _STYLES[mark].fullmatch(text) else text
            try:
                values[i] = float(plain.replace(mark, ".").replace("_", " "))
            except ValueError:
                raise BadNumber(i, f"{text!r} is not a number. Give a bare number") from None
    return values
