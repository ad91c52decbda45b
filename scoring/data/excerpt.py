"""Some rows of a table, without a copy of them.

Samples, folds and their parts would otherwise hold the loans several times over.
"""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from scoring.core.arrays import Integers
from scoring.data.dataset import Column, Dataset


def excerpt(data: Dataset, rows: Integers) -> Dataset:
    """It reads as `data.take(rows)` does."""
    return Dataset(tuple(_Excerpt.of(column, rows) for column in data.columns))


class _Excerpt(Column):
    """`values` is copied out of the whole column each time that it is read.

    So a loop reads it once beforehand, or else asks `values_at` for its own few rows.
    """

    _whole: Column
    _rows: Integers

    def __new__(cls, **fields: Any) -> Any:
        """What `dataclasses.replace` makes of an excerpt is an ordinary column."""
        return Column(**fields)

    @classmethod
    def of(cls, whole: Column, rows: Integers) -> _Excerpt:
        made = object.__new__(cls)
        vars(made).update(name=whole.name, kind=whole.kind, labels=whole.labels, role=whole.role)
        vars(made).update(unreadable=whole.unreadable.take(rows), _whole=whole, _rows=rows)
        return made

    @property
    def values(self) -> NDArray[Any]:
        return self.values_at(slice(None))

    def __len__(self) -> int:
        return len(self._rows)

    def values_at(self, rows: slice | Integers) -> NDArray[Any]:
        return self._whole.values_at(self._rows[rows])
