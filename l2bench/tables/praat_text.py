"""Praat's text files. The long and the short form differ only in words that Praat skips."""

import re
from collections.abc import Iterator
from typing import NoReturn

import numpy as np

from l2bench.arrays import Floats
from l2bench.errors import InputError

SIGNATURE = re.compile(r'\s*(File type = )?"ooTextFile')
_ITEM = re.compile(
    r'"(?P<text>(?:[^"]++|"")*+)"|<(?P<choice>\w+)>|(?P<number>(?:[-+\d]\S*+[ \t]*+)++)|![^\r\n]*|\S+'
)


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class PraatText:
    """Hands out a file's texts, numbers and <choices> in turn."""

    def __init__(self, source: str, content: str) -> None:
        if not SIGNATURE.match(content):
            raise InputError(f"{source} is not a Praat text file. Use Praat's 'Save as text file'.")
        self.source, self._content, self._place = source, content, 0
        self._items: Iterator[re.Match[str]] = (m for m in _ITEM.finditer(content) if m.lastgroup)
        self._numbers: list[str] = []
        self.text()

    def fail(self, problem: str) -> NoReturn:
        line = self._content.count("\n", 0, self._place) + 1
        raise InputError(f"{self.source}, line {line}: {problem}.")

    def _next(self, kind: str) -> str:
        item = None if self._numbers else next(self._items, None)
        self._place = item.start() if item else self._place
        if item is None or item.lastgroup != kind:
            found = item[0].split()[0] if item else self._numbers[0] if self._numbers else "the end"
            self.fail(f"a {kind} should come here, not {found}. Check the counts above it")
        return item[kind]

    def text(self) -> str:
        return self._next("text").replace('""', '"')

    def choice(self) -> str:
        return self._next("choice")

    def kind(self) -> tuple[str, int]:
        """An object's class, and the version of its format."""
        name, _, version = self.text().partition(" ")
        return name, int(version) if version.isdecimal() else 0

    def numbers(self, count: int) -> Floats:
        words, self._numbers = self._numbers, []
        while len(words) < count:
            words += self._next("number").split()
        self._numbers = words[count:]
        try:
            values = np.array(words[:count], np.float64)
        except ValueError as error:
            self.fail(f"{str(error).rpartition(': ')[2]} is not a number. Correct it")
        if not np.isfinite(values).all():
            self.fail("a number is not finite. Correct it")
        return values

    def number(self) -> float:
        return float(self.numbers(1)[0])

    def count(self, least: int = 0) -> int:
        if (value := self.number()) < least or not value.is_integer():
            self.fail(f"a count should come here, not {value:g}. Check the counts above it")
        return int(value)

    def finish(self) -> None:
        if item := next(self._items, None):
            self._place = item.start()
        if item or self._numbers:
            self.fail("the file holds more than its counts announce. Correct the counts")
