"""Praat's OTGrammar and PairDistribution files."""

from pathlib import Path

import numpy as np
import pandas as pd

from l2bench.errors import InputError
from l2bench.exchange.grammar import Grammar, Tableau
from l2bench.report.folder import write_file
from l2bench.report.formats import printable
from l2bench.tables.praat_text import PraatText, quoted
from l2bench.tables.reading import read_bytes, read_text

_MARK = "! Written by l2bench."
MOST_MARKS = np.iinfo(np.int16).max  # as in Praat


def _open(path: str | Path, wanted: str, newest: int) -> tuple[PraatText, int]:
    text = PraatText(str(path), read_text(Path(path).expanduser()))
    kind, version = text.kind()
    if kind != wanted or version > newest:
        text.fail(f"this is Praat's {kind} (format {version}), and only its {wanted} is read here")
    return text, version


def read_grammar(path: str | Path) -> Grammar:
    """A Praat OTGrammar, from its long or short text file."""
    text, version = _open(path, "OTGrammar", 2)
    if version >= 1 and (strategy := text.choice()).lower() != "optimalitytheory":
        text.fail(f"the decision strategy {strategy} is not implemented, only OptimalityTheory")
    leak = text.number() if version >= 2 else 0.0
    names, rankings, plasticities = [], [], []
    for _ in range(text.count(least=1)):
        names.append(text.text())
        rankings.append(text.numbers(2)[0])  # the second is the last evaluation's disharmony
        plasticities.append(text.number() if version >= 2 else 1.0)
    fixed = []
    for _ in range(text.count()):
        fixed.append((text.count(least=1) - 1, text.count(least=1) - 1))
        if max(fixed[-1]) >= len(names):
            text.fail(f"a fixed ranking needs two of the {len(names)} constraints. Correct it")
    tableaux = []
    for _ in range(text.count(least=1)):
        form, outputs, rows = text.text(), [], []
        for _ in range(text.count(least=1)):
            outputs.append(text.text())
            marks = text.numbers(len(names))
            if np.abs(marks).max() > MOST_MARKS or (marks % 1).any():
                text.fail(f"violations must be whole numbers up to {MOST_MARKS:,}. Correct them")
            rows.append(marks.astype(np.int16))
        tableaux.append(Tableau(form, outputs, np.array(rows)))
    text.finish()
    return Grammar(names, np.array(rankings), np.array(plasticities), tableaux, fixed, leak)


def read_pairs(path: str | Path) -> pd.DataFrame:
    """A Praat PairDistribution, as the columns input, output and weight."""
    text, _ = _open(path, "PairDistribution", 0)
    rows = [(text.text(), text.text(), text.number()) for _ in range(text.count())]
    text.finish()
    return pd.DataFrame(rows, columns=["input", "output", "weight"])


def _header(kind: str, remark: str) -> list[str]:
    comment = f"{_MARK} {printable(remark)}".rstrip()
    return ['File type = "ooTextFile"', f'Object class = "{kind}"', "", comment]


def pairs_text(pairs: pd.DataFrame, remark: str) -> str:
    rows = pairs[["input", "output", "weight"]].itertuples(index=False)
    lines = [f"{quoted(form)} {quoted(output)} {weight}" for form, output, weight in rows]
    return "\n".join([*_header("PairDistribution", remark), f"{len(pairs)} pairs", *lines, ""])


def grammar_text(grammar: Grammar) -> str:
    lines = [*_header("OTGrammar 2", grammar.remark), "<OptimalityTheory>"]
    lines += [f"{grammar.leak!r} ! leak", f"{len(grammar.constraints)} constraints"]
    values = zip(grammar.rankings.tolist(), grammar.plasticities.tolist(), strict=True)
    for name, (ranking, plasticity) in zip(grammar.constraints, values, strict=True):
        lines.append(f"{quoted(name)} {ranking!r} {ranking!r} {plasticity!r}")
    lines.append(f"{len(grammar.fixed)} fixed rankings")
    lines += [f"   {higher + 1} {lower + 1}" for higher, lower in grammar.fixed]
    lines.append(f"{len(grammar.tableaux)} tableaus")
    for form, outputs, violations in grammar.tableaux:
        lines.append(f"{quoted(form)} {len(outputs)}")
        for output, marks in zip(outputs, violations.astype(int).tolist(), strict=True):
            lines.append(f"   {quoted(output)} {' '.join(map(str, marks))}")
    return "\n".join([*lines, ""])


def check_target(path: Path) -> None:
    if path.exists() and not (path.is_file() and _MARK.encode() in read_bytes(path)[:200]):
        raise InputError(f"{path} exists, and l2bench did not make it. Choose another name.")


def write_grammar(grammar: Grammar, path: str | Path) -> None:
    """Saves a grammar as a text file that Praat opens."""
    target = Path(path).expanduser()
    check_target(target)
    write_file(target, grammar_text(grammar).encode())
