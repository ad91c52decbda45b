"""Which rows are copies of one another."""

from collections.abc import Sequence

import numpy as np

from scoring.core.arrays import Integers
from scoring.core.progress import SILENT, Progress
from scoring.data.dataset import Column, Dataset, Kind, Role


def row_numbers(columns: Sequence[Column], rows: int, progress: Progress = SILENT) -> Integers:
    """For each row, the position of the first row that has the same cells in all these columns.

    A blank equals a blank. The answer is exact: no hash is trusted. Rows are parted column by
    column, and one that stands alone is not looked at again, so a wide table costs little.
    """
    import pandas as pd

    first = np.arange(rows)
    if not columns:
        return first
    shared, groups = first.copy(), np.zeros(rows, np.int64)
    for column in progress.each(columns):
        cells, distinct = pd.factorize(column.values_at(shared), use_na_sentinel=False)
        groups, _ = pd.factorize(groups * len(distinct) + cells)
        together = np.bincount(groups)[groups] > 1
        shared, groups = shared[together], groups[together]
        if not len(shared):
            return first
    _, leaders, places = np.unique(groups, return_index=True, return_inverse=True)
    first[shared] = shared[leaders][places]
    return first


def lookalikes(data: Dataset, progress: Progress = SILENT) -> Integers:
    """`row_numbers` over every column but the identifiers."""
    columns = [
        column
        for column in data.columns
        if column.kind is not Kind.IDENTIFIER and column.role not in (Role.IDENTIFIER, Role.CLIENT)
    ]
    return row_numbers(columns, data.rows, progress)


def copies(numbers: Integers) -> int:
    """How many rows repeat an earlier one."""
    return int((numbers != np.arange(len(numbers))).sum())
