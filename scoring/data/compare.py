"""The differences between two exports that may mean the export itself has changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from scoring.core.messages import msg
from scoring.core.progress import SILENT, Progress
from scoring.data.dataset import Column, Dataset, Kind
from scoring.data.names import category_key
from scoring.data.profile import frequencies, profile

MISSING_SHIFT = 0.05
"""The change in a column's share of blanks that is worth telling, if it is also beyond noise."""


class ChangeKind(Enum):
    """A way in which a column differs between two exports."""

    LOST = auto()
    NEW = auto()
    KIND = auto()
    UNREADABLE = auto()
    MISSING = auto()
    CATEGORIES = auto()
    CODES = auto()
    LEVEL = auto()
    """The middle halves of the two distributions do not overlap, as after a change of units."""


@dataclass(frozen=True)
class ColumnChange:
    """One difference in one column, with the figures or values that show it."""

    column: str
    change: ChangeKind
    old: float = 0.0
    new: float = 0.0
    values: tuple[str | float, ...] = ()


def column_changes(
    old: Dataset, new: Dataset, progress: Progress = SILENT
) -> tuple[ColumnChange, ...]:
    """How the columns of a newer export differ from those of the older.

    Columns are matched by their exact names. Lost and new ones come first.
    """
    before, after = set(old.names), set(new.names)
    found = [ColumnChange(name, ChangeKind.LOST) for name in old.names if name not in after]
    found += [ColumnChange(name, ChangeKind.NEW) for name in new.names if name not in before]
    for column in progress.each(new.columns, msg("Comparing the columns")):
        if column.name in before and old.rows and new.rows:
            found += _between(old[column.name], column)
    return tuple(found)


def _between(old: Column, new: Column) -> Iterator[ColumnChange]:
    name = new.name
    if old.kind is not new.kind:
        yield ColumnChange(name, ChangeKind.KIND, values=(old.kind, new.kind))
        return
    spoilt = new.unreadable.texts
    rise, noise = _change_in_share(len(old.unreadable.texts), len(old), len(spoilt), len(new))
    if rise > (noise if set(spoilt) <= set(old.unreadable.texts) else 0):
        yield ColumnChange(name, ChangeKind.UNREADABLE, new=len(spoilt), values=spoilt[:1])
    was, now = profile(old), profile(new)
    shares = was.missing / len(old), now.missing / len(new)
    rise, noise = _change_in_share(was.missing, len(old), now.missing, len(new))
    if abs(rise) > max(MISSING_SHIFT, noise):
        yield ColumnChange(name, ChangeKind.MISSING, *shares)
    if new.kind is Kind.CATEGORY:
        known = set(map(category_key, _labels(old)))
        if unseen := tuple(label for label in _labels(new) if category_key(label) not in known):
            yield ColumnChange(name, ChangeKind.CATEGORIES, values=unseen)
    if codes := tuple(code for code in now.codes if code not in old.values):
        yield ColumnChange(name, ChangeKind.CODES, values=codes)
    if new.kind is Kind.NUMBER and was.quartiles and now.quartiles:
        (old_low, old_median, old_high), (low, median, high) = was.quartiles, now.quartiles
        if low > old_high or high < old_low:
            yield ColumnChange(name, ChangeKind.LEVEL, old_median, median)


def _change_in_share(old: int, old_rows: int, new: int, new_rows: int) -> tuple[float, float]:
    """The rise from one share to another, and three standard errors of it."""
    pooled = (old + new) / (old_rows + new_rows)
    variance = pooled * (1 - pooled) * (1 / old_rows + 1 / new_rows)
    return new / new_rows - old / old_rows, 3 * variance**0.5


def _labels(column: Column) -> list[str]:
    return [column.labels[int(code)] for code in frequencies(column)[0]]
