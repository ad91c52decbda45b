"""The cells of the large files of applicants that are open, so that none is read and held twice.

A month's file is scored, saved with its cells as they were typed, and then monitored. Its numbers
are the table's own arrays, so keeping the cells costs little more.
"""

from pathlib import Path
from weakref import WeakKeyDictionary, WeakValueDictionary

from scoring.core.files import stamp
from scoring.data.dataset import Dataset
from scoring.data.reading.layout.grid import CellGrid
from scoring.data.source import Origin, ReadOptions, by_name

FEWEST_BYTES = 2**20
"""A smaller file is read again in no time, and may be rewritten within one tick of its clock."""

_grids: WeakValueDictionary[object, CellGrid] = WeakValueDictionary()
_holders: WeakKeyDictionary[Dataset, CellGrid] = WeakKeyDictionary()


def grid_key(origin: Origin, options: ReadOptions, layout: object) -> object | None:
    """What tells this file as it is now, split in this way. None where its cells are not kept."""
    state = stamp(origin) if isinstance(origin, Path) and options.applicants else None
    return (origin, state, layout) if state and state[1] >= FEWEST_BYTES else None


def open_grid(key: object | None, options: ReadOptions) -> CellGrid | None:
    """The names that are needed help to find the header, so a grid that lacks one will not do."""
    grid = _grids.get(key)
    if grid is None or grid.log.labels:
        return None
    has = by_name(dict.fromkeys(grid.columns, True))
    return grid if all(map(has, options.needed or options.kinds)) else None


def keep_grid(key: object | None, grid: CellGrid, table: Dataset) -> None:
    """Keep a grid for as long as the table that was made from it."""
    if key is not None:
        _grids[key] = _holders[table] = grid
