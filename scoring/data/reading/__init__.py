"""Reading a table from a file as people save it.

`reader.SourceReader` runs three steps, each of which imports only those before it. Follow the
cell `S/ 1.250,50`, under `Monto` in a CSV file with a title and a row of totals:

1. `formats` turns bytes into numbered rows of cells, a `RawSheet`. `detect` tells the format from
   the first bytes, `text_file` finds the encoding, `dialect` the separator, and `delimited` splits
   the lines. The cell is now the text "S/ 1.250,50" in row 7.
2. `layout` finds the table among those rows, a `CellGrid`. `header` passes over the title and
   names the column, `grid` gathers its cells, and `totals_and_notes` leaves out the totals. The
   cell is now one of the `Cells` of "Monto", and is still text.
3. `typing` makes each column a `Column`. `evidence` reads the cell with either decimal mark,
   `kinds` finds that the column holds numbers, `table` settles the mark, `columns` stores 1250.5,
   and `roles` takes the column for the loan's amount.

All three stand on `notation`, which knows what one text can mean, and on `cells`, which holds a
column that has no type yet. What a step leaves out or changes goes into the `ImportLog`.
`open_grids` spares the first two steps for a large file of applicants that is already open.

The steps are imported late, since they bring pandas and the libraries of each format with them.
"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scoring.core.progress import SILENT, Progress
from scoring.data.dataset import Column, Dataset, Kind
from scoring.data.source import ReadOptions, Source

if TYPE_CHECKING:
    from scoring.data.reading.reader import SourceReader

AS_FOUND = ReadOptions()


def read_source(path: Path, options: ReadOptions = AS_FOUND, progress: Progress = SILENT) -> Source:
    """The table in a file, with a kind and a role for each column."""
    return _read(path, options, progress)[0]


def read_with_cells(
    path: Path, options: ReadOptions = AS_FOUND, progress: Progress = SILENT
) -> tuple[Source, Dataset]:
    """The table in a file, and a copy to write back, as text where typing loses something."""
    source, reader = _read(path, options, progress)
    return source, reader.cells(source)


def options_for_newer_file(source: Source) -> ReadOptions:
    """The options that read a newer file into the same kinds, roles and units."""
    columns = source.table.columns
    # A column with nothing in it proved no kind.
    kinds = {column.name: column.kind for column in columns if not column.missing.all()}
    units = {c.name: c.unit for c in columns if c.name in kinds and not c.kind.is_text}
    roles = {column.name: column.role for column in columns}
    return replace(source.options, kinds=kinds, roles=roles, units=units)


def retype(column: Column, kind: Kind, options: ReadOptions = AS_FOUND) -> Column:
    """The column as it would have been read with that kind."""
    from scoring.data.reading.typing.retype import retype_column

    return column if column.kind is kind else retype_column(column, kind, options)


def _read(path: Path, options: ReadOptions, progress: Progress) -> tuple[Source, "SourceReader"]:
    from scoring.data.reading.reader import SourceReader
    from scoring.data.reading.typing.table import refuse_ambiguity

    reader = SourceReader(path)
    source = reader.read(options, progress)
    refuse_ambiguity(source)
    return source, reader
