"""The cells of Praat's Table and ResultsMFC objects, and of collections of them."""

import pandas as pd

from l2bench.tables.praat_text import PraatText


def praat_cells(source: str, content: str) -> pd.DataFrame:
    text = PraatText(source, content)
    kind = text.kind()
    if kind[0] != "Collection":
        cells = _object(text, *kind)
    else:
        parts: dict[str, pd.DataFrame] = {}
        for _ in range(text.count()):
            kind, name = text.kind(), text.text()
            part = _object(text, *kind)
            if name in parts:
                text.fail(f"two objects are named {name!r}. Rename each after its listener")
            parts[name] = part if "subject" in part else part.assign(subject=name)
        cells = pd.concat(list(parts.values()) or [pd.DataFrame()])
    text.finish()
    return cells.set_axis(pd.RangeIndex(1, len(cells) + 1))


def _object(text: PraatText, kind: str, version: int) -> pd.DataFrame:
    if kind == "Table":
        names = [text.text() for _ in range(text.count())]
        rows = [[text.text() for _ in range(text.count())] for _ in range(text.count())]
        if any(len(row) != len(names) for row in rows):
            text.fail("the rows do not have a cell for each column. Save the Table again")
        return pd.DataFrame(rows, columns=names)
    if kind != "ResultsMFC":
        text.fail(f"this is a {kind}, not a Table or ResultsMFC. Convert it to a Table in Praat")
    # Version 1 added the goodness and version 2 the reaction time. Both are 0 where not measured.
    measures = ["goodness", "reactionTime"][:version]
    trials = [
        [text.text(), text.text(), *(text.number() or None for _ in measures)]
        for _ in range(text.count())
    ]
    return pd.DataFrame(trials, columns=["stimulus", "response", *measures])
