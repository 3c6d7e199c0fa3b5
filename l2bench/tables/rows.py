"""Numbering the distinct rows of long tables, several times faster than a pandas groupby."""

import numpy as np
import pandas as pd

from l2bench._kernels.tally import distinct
from l2bench.arrays import Ints


def number_rows(keys: pd.DataFrame) -> tuple[Ints, Ints]:
    """Numbers the distinct rows in sorted order. Returns each row's number, and a row of each."""
    number: Ints = np.zeros(len(keys), np.intp)
    size = 1
    for _, column in keys.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            values, count = column.cat.codes.to_numpy(), len(column.cat.categories)
        elif column.dtype.kind in "ib" and len(keys) and 0 <= column.min() <= column.max() < 2**24:
            values, count = column.to_numpy(), int(column.max()) + 1
        else:
            values, found = pd.factorize(column, sort=True)
            count = len(found)
        gaps = int(len(values) > 0 and values.min() < 0)  # empty cells have the code -1
        if count + gaps > 1:
            if size * (count + gaps) > 2**60:
                number, first = _compact(number)
                size = len(first)
            number *= count + gaps
            number += values
            size *= count + gaps
    return _compact(number)


def _compact(number: Ints) -> tuple[Ints, Ints]:
    code, first = distinct(number)
    order = np.argsort(number[first])
    rank = np.empty(len(first), np.intp)
    rank[order] = np.arange(len(first))
    return rank.take(code), first[order].astype(np.intp)
