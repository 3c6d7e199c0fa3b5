"""Numbering the distinct rows of long tables, several times faster than a pandas groupby."""

import numpy as np
import pandas as pd

from l2bench.arrays import Ints
from l2bench.study.table import codes


def number_rows(keys: pd.DataFrame) -> tuple[Ints, Ints]:
    """Numbers the distinct rows in sorted order. Returns each row's number, and a row of each."""
    number: Ints = np.zeros(len(keys), np.intp)
    size = 1
    for _, column in keys.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            values, count = codes(column), len(column.cat.categories)
        elif column.dtype.kind in "ib" and len(keys) and 0 <= column.min() <= column.max() < 2**24:
            values, count = column.to_numpy(np.intp), int(column.max()) + 1
        else:
            values, distinct = pd.factorize(column, sort=True)
            count = len(distinct)
        if count > 1:
            if size * count > 2**60:
                number, size = _compact(number, size)
            number, size = number * count + values, size * count
    number, size = _compact(number, size)
    first = np.empty(size, np.intp)
    first[number[::-1]] = np.arange(len(number))[::-1]
    return number, first


def _compact(number: Ints, size: int) -> tuple[Ints, int]:
    if size > 8 * len(number):
        distinct, number = np.unique(number, return_inverse=True)
        return number, len(distinct)
    used = np.zeros(size, bool)
    used[number] = True
    return (np.cumsum(used) - 1)[number], int(used.sum())
