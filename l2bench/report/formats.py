"""Reports and tables as text. In every format, a user's label stays text."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from l2bench.report.sheet import Block, Heading, Paragraph, Sheet

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "≤": r"$\leq$",
    "×": r"$\times$",
    "η": r"$\eta$",
    "²": r"$^2$",
    **{char: "\\" + char for char in "&%$#_{}"},
    **{char: "{" + char + "}" for char in "[]*"},
}


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _widths(sheet: Sheet) -> list[int]:
    """A header may wrap between words."""
    return [
        max(map(cell_len, ["", *name.split(), *(row[i] for row in sheet.rows)]))
        for i, name in enumerate(sheet.header)
    ]


def _parts(sheet: Sheet, width: int) -> list[list[int]]:
    """The columns of each table that a wide sheet is cut into. Each repeats the names."""
    widths, names = _widths(sheet), list(range(sheet.labels))
    parts: list[list[int]] = [[]]
    for column in range(sheet.labels, len(widths)):
        needed = sum(min(widths[i], width // 2) + 1 for i in (*names, *parts[-1], column)) - 1
        if parts[-1] and needed > width:
            parts.append([])
        parts[-1].append(column)
    return [[*names, *part] for part in parts]


def _table(sheet: Sheet, columns: list[int], width: int) -> Table:
    widths = _widths(sheet)
    roomy = sum(max(widths[i], cell_len(sheet.header[i])) + 2 for i in columns) - 2 <= width
    wraps = sum(widths[i] + 1 for i in columns) - 1 > width
    table = Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, roomy or wraps, 0, 0)
    )
    for i in columns:
        table.add_column(
            Text(printable(sheet.header[i])),
            justify="left" if i < sheet.labels else "right",
            overflow="fold",
            min_width=widths[i] if i >= sheet.labels or not wraps else None,
            no_wrap=widths[i] >= len(sheet.header[i]) and (i >= sheet.labels or not wraps),
        )
    for row in sheet.rows:
        table.add_row(*(Text(printable(row[i])) for i in columns))
    return table


def to_rich(blocks: Iterable[Block], width: int = 80) -> Iterator[RenderableType]:
    for i, block in enumerate(blocks):
        if i and not (isinstance(block, Paragraph) and not block.strong):
            yield Text()
        if isinstance(block, Heading):
            yield Text(printable(block.text), "bold cyan")
        elif isinstance(block, Paragraph):
            yield Text(printable(block.text), "bold" if block.strong else "")
        else:
            yield Text(printable(block.title), "bold")
            for j, columns in enumerate(_parts(block, width)):
                yield from [Text()] * bool(j)
                yield _table(block, columns, width)
            if block.caption:
                yield Text(printable(block.caption), "dim")


def to_text(blocks: Iterable[Block]) -> str:
    """Plain text that fits 80 columns."""
    console = Console(width=80, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        for part in to_rich(blocks):
            console.print(part)
    return "".join(line.rstrip() + "\n" for line in captured.get().splitlines())


def to_markdown(blocks: Iterable[Block]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|#$&~]", r"\\\g<0>", printable(text))

    def draw(block: Block) -> str:
        if isinstance(block, Heading):
            return f"## {escape(block.text)}"
        if isinstance(block, Paragraph):
            return f"**{escape(block.text)}**" if block.strong else escape(block.text)
        header, *rows = ([escape(cell) for cell in row] for row in (block.header, *block.rows))
        rule = [":--" if i < block.labels else "--:" for i in range(len(header))]
        table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        return f"### {escape(block.title)}\n\n{table}\n\n{escape(block.caption)}".rstrip()

    return "\n\n".join(map(draw, blocks)) + "\n"


def to_latex(blocks: Iterable[Block]) -> str:
    """Needs the package booktabs."""

    def escape(text: str) -> str:
        return "".join(_LATEX.get(char, char) for char in printable(text))

    def draw(block: Block) -> str:
        if isinstance(block, Heading):
            return rf"\subsection*{{{escape(block.text)}}}"
        if isinstance(block, Paragraph):
            return escape(block.text)
        return _latex_table(
            block,
            [" & ".join(map(escape, row)) + r" \\" for row in (block.header, *block.rows)],
            escape(f"{block.title}. {block.caption}".strip()),
        )

    return "\n\n".join(map(draw, blocks)) + "\n"


def _latex_table(sheet: Sheet, rows: list[str], caption: str) -> str:
    columns = "l" * sheet.labels + "r" * (len(sheet.header) - sheet.labels)
    return "\n".join(
        [
            r"\begin{table}[ht]\centering",
            rf"\caption{{{caption}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", rows[0], r"\midrule", *rows[1:], r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def defuse(cell: Any) -> Any:
        return "'" + cell if isinstance(cell, str) and re.match(r"'*[=+\-@\t\r].", cell) else cell

    texts = {name: cells.map(defuse) for name, cells in table.items() if cells.dtype.kind == "O"}
    safe = table.assign(**{str(name): cells for name, cells in texts.items()})
    return safe.rename(columns=defuse).to_csv(index=False, lineterminator="\n")


def to_json(value: Any) -> str:
    return json.dumps(_plain(value), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or value is pd.NA or (isinstance(value, float) and not np.isfinite(value)):
        return None
    return value if isinstance(value, str | int | float) else repr(value)


def csv_file(table: pd.DataFrame) -> bytes:
    """With a byte order mark, which Excel needs in order to show IPA."""
    return to_csv(table).encode("utf-8-sig")
